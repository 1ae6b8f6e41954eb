"""The tally of an axiom on the user's own rows, whose counterexample keeps their values."""

from msgspec.structs import replace

from clusterproof.algorithms import Axiom
from clusterproof.reports.changes import what_was_done
from clusterproof.reports.records.violation import WholeFile
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.axioms.data import Data
from clusterproof.verify.axioms.domains import EXACT_UP_TO
from clusterproof.verify.axioms.shrinking import Shrinker
from clusterproof.verify.axioms.tallies.changes import BrokenTrial, ChangeTally
from clusterproof.verify.axioms.witnesses import moved_rows, violation


class DataTally(ChangeTally):
    more_for_ties = 0

    def __init__(self, cell: AxiomsCell, axiom: Axiom, reference: str, data: Data) -> None:
        super().__init__(cell, axiom, reference)
        self.data = data
        self.notes += data.notes

    def _adopt(self, candidate: BrokenTrial) -> None:
        found, ids = candidate.response, self.data.ids
        first = violation(self.subject, self.axiom, self.reference, found, ids)
        moved = moved_rows(found)
        whole = WholeFile(rows=self.n, change=what_was_done(first), moved=[ids[x] for x in moved])
        self._keep(replace(first, whole_file=whole), candidate.oracle)
        shrinker = Shrinker(self.subject, self.axiom, found)
        shrinker.drop_rows(wanted=moved)
        if len(shrinker.rows) > EXACT_UP_TO:
            shrinker.drop_rows()
        if self._repeats(shrinker.best):
            kept = [ids[row] for row in shrinker.rows]
            shrunk = violation(self.subject, self.axiom, self.reference, shrinker.best, kept)
            self._keep(replace(shrunk, whole_file=whole), candidate.oracle)

    def _inputs(self, points: str) -> str:
        return f"the {self.n:,} rows of {self.data.name}"
