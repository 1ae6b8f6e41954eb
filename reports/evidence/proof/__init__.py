"""A proof, obligation by obligation."""

from collections.abc import Iterator

from clusterproof.reports.evidence.view import Printed, Styled, View
from clusterproof.reports.records.proof import Proof
from clusterproof.reports.tables import Entry, Table
from clusterproof.reports.wording import counted


class ProofView(View[Proof]):
    title = "Proof"

    def terminal(self) -> Iterator[Printed]:
        proof = self.evidence
        yield Styled(proof.statement, "bold")
        obligations = [obligation.name for obligation in proof.obligations]
        for heading, items in (
            ("Premises:", proof.premises),
            (f"{counted(len(obligations), 'obligations')}, each discharged:", obligations),
            ("It is not vacuous. Each of these fails on a small instance:", proof.guards),
        ):
            yield heading
            yield from (f"  {item}" for item in items)
        yield proof.tie

    def tables(self) -> list[Table]:
        rows = [[Entry(obligation.name, "prose")] for obligation in self.evidence.obligations]
        return [Table("", ["Obligation"], rows)]

    def subtitle(self, name: str, parameters: str) -> list[str]:
        return []  # it is for all sizes
