"""A plain example, part by part."""

from collections.abc import Iterator

from clusterproof.reports.evidence.lattice import Lattice, lattice_of
from clusterproof.reports.evidence.view import Printed, View
from clusterproof.reports.records import Example
from clusterproof.reports.tables import Entry, Table


class ExampleView(View[Example]):
    title = "Example"

    def terminal(self) -> Iterator[Printed]:
        for name, part in self.evidence.parts.items():
            yield f"{name} = {part}"

    def tables(self) -> list[Table]:
        parts = self.evidence.parts
        rows = [[Entry(name), Entry(str(part), "text")] for name, part in parts.items()]
        return [Table("", ["Part", "Value"], rows)]

    def lattices(self) -> list[Lattice]:
        """One for each part that is a set of partitions."""
        return list(filter(None, map(lattice_of, self.evidence.parts.values())))
