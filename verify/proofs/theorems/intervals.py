"""Theorem 1: Cluster-Intervals takes at most (k − 1)(2L − 1) requests on m ≤ 2^L points.

Each boundary of the target starts with L halvings to go, and each split uses one up. A split
also adds a cluster, which a merge must remove. So twice the halvings to go, plus the clusters,
less k, falls by one with each request.

Learner: algorithms/learners/intervals.py
Claims: verify/claims/statements/intervals.py
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.algorithms.learners.intervals import cluster_intervals
from clusterproof.verify.proofs.argument import Argument, Fact, Reason
from clusterproof.verify.proofs.lemmas import pigeonhole
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
)
from clusterproof.verify.proofs.machine import Machine, closing_up, skipping
from clusterproof.verify.proofs.runs import prove_bound
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, follow


class IntervalsState(NamedTuple):
    size: Value
    at: Function
    """The position of each point's cluster."""
    first: Function
    last: Function
    """The ends of the cluster at each position."""
    to_go: Function
    """A ghost: the halvings left for the boundary before each target interval."""
    total: Function
    """A ghost: the sum of `to_go` over the intervals before this one."""


class ClusterIntervals(Machine[IntervalsState]):
    """The member that stands for each target interval is its first point."""

    shape = IntervalsState

    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.L = new.constant("L")
        self.power = new.recursive("power", lambda: 1, lambda before, _: 2 * before())

    @classmethod
    def case(cls, instance: Instance, target: Partition) -> dict[str, Any]:
        return super().case(instance, target) | {"L": (instance.m - 1).bit_length()}

    def premises(self) -> Named:
        m, label = self.m, self.label
        return {
            **super().premises(),
            "the target's clusters are intervals": both(
                every(m, m, lambda x, y: implies(x <= y, label(x) <= label(y))),
                every(m, lambda x: self.member(label(x)) <= x),
            ),
            "⟦m ≤ 2^L⟧": both(self.L >= 0, m <= self.power(self.L)),
        }

    def arbitrary(self) -> IntervalsState:
        return IntervalsState(
            self.new.constant("size"), *map(self.new.function, IntervalsState._fields[1:])
        )

    def holds(self, state: IntervalsState, p: Value, x: Value) -> Value:
        return state.at(x) == p

    def start(self) -> IntervalsState:
        return self.state(
            "start",
            size=1,
            at=lambda x: 0,
            first=lambda i: 0,
            last=lambda i: self.m - 1,
            to_go=lambda c: choose(c == 0, 0, self.L),
            total=lambda c: choose(c == 0, 0, (c - 1) * self.L),
        )

    def split(self, state: IntervalsState, p: Value) -> IntervalsState:
        """Halve a block. That nothing else is ever split is proved in `on_split`."""
        size, at, first, last, to_go, total = state
        middle, hit = first(p) + (_length(state, p) + 1) // 2, self.label(last(p))
        return self.state(
            "split",
            size=size + 1,
            at=lambda x: choose(either(at(x) > p, both(at(x) == p, x >= middle)), at(x) + 1, at(x)),
            first=lambda i: choose(i == p + 1, middle, first(closing_up(p, i))),
            last=lambda i: choose(i == p, middle - 1, last(closing_up(p, i))),
            to_go=lambda c: choose(c == hit, to_go(c) - 1, to_go(c)),
            total=lambda c: choose(c > hit, total(c) - 1, total(c)),
        )

    def merge(self, state: IntervalsState, p: Value, q: Value) -> IntervalsState:
        size, at, first, last, to_go, total = state
        return self.state(
            "merge",
            size=size - 1,
            at=lambda x: choose(at(x) == q, p, closing_up(q, at(x))),
            first=lambda i: first(choose(both(i == p, first(q) < first(p)), q, skipping(q, i))),
            last=lambda i: last(choose(both(i == p, last(q) > last(p)), q, skipping(q, i))),
            to_go=to_go,
            total=total,
        )

    def invariant(self, state: IntervalsState) -> Named:
        size, at, first, last, to_go, total = state
        m, k, label, member = self.m, self.k, self.label, self.member

        def placed(x: Value) -> Value:
            ends = first(at(x)) >= 0, first(at(x)) <= x, x <= last(at(x)), last(at(x)) < m
            return both(below(at(x), size), *ends)

        def block(x: Value, y: Value, z: Value) -> Value:
            impure = both(at(x) == at(y), label(x) != label(y))
            return implies(both(impure, first(at(x)) <= z, z <= last(at(x))), at(z) == at(x))

        def narrow(c: Value, x: Value) -> Value:
            hidden = both(x < member(c), at(x) == at(member(c)))
            return implies(hidden, _length(state, at(x)) <= self.power(to_go(c)))

        def summed(c: Value) -> Value:
            return both(below(to_go(c), self.L + 1), total(c + 1) == total(c) + to_go(c))

        return {
            "each point lies between the ends of its cluster": every(m, placed),
            "an impure cluster is a block": every(m, m, m, block),
            "a cluster across a boundary has at most 2^to_go points": every(k, m, narrow),
            "the halvings to go add up": both(total(0) == 0, every(k, summed)),
        }

    def on_split(self, state: IntervalsState, p: Value) -> Named:
        _, at, first, last, to_go, _ = state
        hit = self.label(last(p))
        between = every(self.m, lambda x: (at(x) == p) == both(first(p) <= x, x <= last(p)))
        return {
            "the cluster is a block": both(first(p) >= 0, last(p) < self.m, between),
            "its ends are in different intervals": both(
                first(p) < last(p), self.label(first(p)) < hit, below(hit, self.k)
            ),
            "the boundary before its last interval has a halving to go": both(
                at(first(p)) == p, at(self.member(hit)) == p, to_go(hit) >= 1
            ),
            "that halves what the cluster may hold": (
                self.power(to_go(hit)) == 2 * self.power(to_go(hit) - 1)
            ),
        }

    def recursions(self) -> Sequence[Reason]:
        return [self.power]

    def rank(self, state: IntervalsState) -> Value:
        return 2 * state.total(self.k) + state.size - self.k

    def bound(self) -> Value:
        return (self.k - 1) * (2 * self.L - 1)

    def on_any_state(self, proof: Argument, state: IntervalsState) -> Sequence[Fact]:
        """Intervals with no halving to go begin in different clusters."""
        _, at, _, _, to_go, total = state
        return [
            proof.step("⟦2^0 = 1⟧", self.power(0) == 1, by=[self.power], only=True),
            proof.use(
                pigeonhole,
                n=self.k,
                holes=state.size,
                hole=lambda c: at(self.member(c)),
                excuse=to_go,
                total=total,
            ),
        ]


def _length(state: IntervalsState, p: Value) -> Value:
    return state.last(p) - state.first(p) + 1


def _tie(deep: bool) -> str:
    most = 7 if deep else 6
    lines = (intervals(m, kmax=m) for m in range(1, most + 1))
    return follow(ClusterIntervals, cluster_intervals, lines, f"every target with ⟦m ≤ {most}⟧")


THEOREM_1 = Theorem(
    "intervals/theorem-1",
    lambda proof: prove_bound(proof, ClusterIntervals(proof)),
    statement="For all ⟦1 ≤ k ≤ m ≤ 2^L⟧, Cluster-Intervals takes at most "
    "⟦(k − 1)(2L − 1)⟧ requests.",
    small=[{"m": 3, "k": 2, "L": L, "size": size} for L, size in ((2, 2), (2, 3), (1, 2))],
    tie=_tie,
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)
