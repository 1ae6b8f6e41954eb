"""The partitions that a function reaches, and those that it misses."""

from collections.abc import Iterator

from clusterproof.reports.evidence.lattice import MOST_POINTS, Lattice, lattice_of
from clusterproof.reports.evidence.view import Printed, View
from clusterproof.reports.records.violation import Reach
from clusterproof.reports.tables import Entry, Table
from clusterproof.reports.wording import clustering, counted

_MOST_SHOWN = 8


class ReachView(View[Reach]):
    title = "Range"

    def terminal(self) -> Iterator[Printed]:
        yield f"{self._found()}; --save keeps them."
        if missing := self.evidence.missing:
            yield "Among those missing:" if len(missing) > _MOST_SHOWN else "Missing:"
            yield from (f"  {clustering(partition)}" for partition in missing[:_MOST_SHOWN])

    def tables(self) -> list[Table]:
        pairs = [(partition, "none found") for partition in self.evidence.missing]
        pairs += [(each.clusters, str(each.input)) for each in self.evidence.reached]
        rows = [[Entry(clustering(p), "text"), Entry(given, "text")] for p, given in pairs]
        return [Table(f"{self._found()}.", ["Partition", "An input that gives it"], rows)]

    def lattice(self) -> Lattice | None:
        return lattice_of([each.clusters for each in self.evidence.reached])

    def subtitle(self, name: str, parameters: str) -> list[str]:
        return [name, parameters, counted(self.evidence.n, "points")]

    def interest(self, refuted: bool) -> int:
        """The largest lattice is too crowded to lead a page."""
        return len(self.evidence.reached) if self.evidence.n < MOST_POINTS else 0

    def _found(self) -> str:
        partitions = counted(self.evidence.required, "partitions")
        return f"Inputs were found for {len(self.evidence.reached):,} of the {partitions}"
