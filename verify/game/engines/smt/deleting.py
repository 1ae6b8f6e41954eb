"""The learners that delete a variable on a split: disjunctions, and conjunctions by reduction.

A cluster is encoded only by the target clusters that it meets. The columns, which are variables
or terms, come from the learner's own `start`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import z3

from clusterproof.algorithms import Merge, Proposal, Request, Split
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.model import legal_requests
from clusterproof.algorithms.partitions import bits, members
from clusterproof.algorithms.shapes import RestartRule
from clusterproof.verify.core.budget import tick
from clusterproof.verify.core.solver import Model, Term
from clusterproof.verify.game.engines.candidates import Candidate
from clusterproof.verify.game.engines.smt.choice import Encoder
from clusterproof.verify.game.engines.smt.rows import Meets, OnRows, holding
from clusterproof.verify.game.engines.split_rule import splits_first
from clusterproof.verify.game.engines.tally import RunTally
from clusterproof.verify.game.replay import Chooser

MOST_COLUMNS = 256

_COPY = "the class and the learner, a second copy of each; and that"
TRUSTED = {
    "overlapping": f"{_COPY} the cost does not depend on the order of the requests.",
    "disjoint": f"{_COPY} the worst user makes every possible merge before each split.",
}


def encodings(encoder: Encoder, tally: RunTally) -> Iterator[OnRows]:
    cell = tally.cell
    data = "the data" if cell.family.data is not None else "every data set"
    tally.coverage = f"every target on {data}, and every order of legal requests"
    yield (OverlappingEncoding if encoder == "overlapping" else DisjointEncoding)(cell)


class OverlappingEncoding(OnRows):
    """Each impure column is deleted, and each pure one is merged with its fellows."""

    def encode(self) -> None:
        any_of, match = self.session.any_of, self.match
        learner: Any = match.learner
        proposal, has_bucket = learner.start(match.instance)
        columns = _limited(list(map(bits, proposal[:-1] if has_bucket else proposal)))
        self.first = list(map(self.meets, proposal))
        clusters = self.first[: len(columns)]
        self.deleted = list(map(self.several, clusters))
        dropped = [
            self.session.all_of(self.deleted[v] for v in holding(columns, x))
            for x in range(len(self.label))
        ]
        self.bucket = [
            any_of(
                z3.And(gone, labels[c]) for gone, labels in zip(dropped, self.label, strict=True)
            )
            for c in range(self.k)
        ]
        """What the points meet that are in no pure column. With no bucket, they are lost."""
        self.faults.append(self.several(self.bucket) if has_bucket else any_of(self.bucket))
        self.merged = self.merges([*clusters, self.bucket])
        self.stages.append(
            _tolls(self.deleted, match.split_cost) + _tolls(self.merged, match.merge_cost)
        )

    def crowded(self, most: int) -> Term:
        # A split that fills the bucket also deletes a cluster, so the first proposal is largest.
        return self.more_than(most, self.first)

    def candidate(self, model: Model) -> Candidate:
        return splits_first(*self.decoded(model), self.cost(model))


class Round(NamedTuple):
    """From one restart to the next. Once the run has ended, no column is live."""

    live: Sequence[Term]
    clusters: Sequence[Meets]
    merges: Sequence[Term]
    split: Sequence[Term]
    """Which column the user has deleted, if any is impure."""


class DisjointEncoding(OnRows):
    """In each round the user makes every merge, and then z3 chooses the split."""

    def encode(self) -> None:
        any_of, learner = self.session.any_of, self.match.learner
        assert type(learner) is RestartRule
        start: Any = learner.rule.start(self.match.instance)
        columns = _limited(start)
        # Rows that have the same columns before column v go with v in the same rounds.
        alike: list[dict[tuple[int, ...], list[int]]] = [{} for _ in columns]
        patterns: dict[tuple[int, ...], list[Term]] = {}
        for x, present in enumerate(self.present):
            own = tuple(holding(columns, x))
            patterns.setdefault(own, []).append(present)
            for number, v in enumerate(own):
                alike[v].setdefault(own[:number], []).append(x)
        self._groups = [{before: self.meets(rows) for before, rows in g.items()} for g in alike]
        self._patterns = {own: any_of(rows) for own, rows in patterns.items()}
        impure = [self.several(self.meets(members(column))) for column in columns]
        self.rounds: list[Round] = []
        going_on = self.session.constant(True)
        live: Sequence[Term] = [going_on] * len(columns)
        while True:
            split = self._add_round(live, going_on)
            going_on = any_of(split)
            live = [z3.And(going_on, a, z3.Not(b)) for a, b in zip(live, split, strict=True)]
            # Each split has deleted another impure column. Said outright, this spares the solver
            # from trying them in every order.
            deleted = [(z3.And(z3.Not(a), b), 1) for a, b in zip(live, impure, strict=True)]
            self.solver.add(z3.Implies(going_on, self.session.at_least(deleted, len(self.rounds))))
            self.solver.add(
                *(z3.Or(z3.Not(going_on), a, b) for a, b in zip(live, impure, strict=True))
            )
            if self.example(going_on) is None:
                break

    def crowded(self, most: int) -> Term:
        return self.session.any_of(self.more_than(most, each.clusters) for each in self.rounds)

    def candidate(self, model: Model) -> Candidate:
        match, target = self.decoded(model)
        positions = [
            sum(map(model.truth, each.live[:v]))
            for each in self.rounds
            for v, chosen in enumerate(each.split)
            if model.truth(chosen)
        ]

        def chooser() -> Chooser:
            splits = map(Split, positions)

            def choose(proposal: Proposal) -> Request | None:
                merges = (r for r in legal_requests(proposal, target) if isinstance(r, Merge))
                return next(merges, None) or next(splits, None)

            return choose

        return Candidate(match, target, chooser, self.cost(model))

    def _add_round(self, live: Sequence[Term], going_on: Term) -> Sequence[Term]:
        all_of, any_of, match = self.session.all_of, self.session.any_of, self.match
        dead = list(map(z3.Not, live))
        # Whether all of some columns have been deleted.
        gone: dict[tuple[int, ...], Term] = {(): self.session.constant(True)}
        clusters = []
        for v, groups in enumerate(self._groups):
            tick()
            gone |= {(*before, v): all_of([gone[before], dead[v]]) for before in groups}
            reaching = (
                any_of(all_of([gone[before], meets[c]]) for before, meets in groups.items())
                for c in range(self.k)
            )
            clusters.append([all_of([live[v], met]) for met in reaching])
        lost = any_of(all_of([gone[own], rows]) for own, rows in self._patterns.items())
        self.faults.append(all_of([going_on, lost]))
        impure = list(map(self.several, clusters))
        split = [
            self.session.boolean(f"round {len(self.rounds)} splits {v}") for v in range(len(live))
        ]
        self.solver.add(z3.Not(self.several(split)), any_of(split) == any_of(impure))
        self.solver.add(*map(z3.Implies, split, impure))
        merges = self.merges(clusters)
        self.rounds.append(Round(live, clusters, merges, split))
        self.stages.append(
            _tolls(merges, match.merge_cost) + _tolls([any_of(split)], match.split_cost)
        )
        return split


def _tolls(requests: Sequence[Term], cost: int) -> list[tuple[Term, int]]:
    return [(request, cost) for request in requests if cost]


def _limited(columns: Sequence[int]) -> Sequence[int]:
    if len(columns) > MOST_COLUMNS:
        limit = f"the smt oracle's limit of {MOST_COLUMNS}"
        raise PastLimit(f"the learner starts with {len(columns):,} clusters, past {limit}")
    return columns
