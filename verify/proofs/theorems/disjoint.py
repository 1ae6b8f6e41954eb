"""Theorem 3: Disjoint-Disjunction proposes partitions, and takes at most n(n + 1)/2 requests.

With V variables left, a merge closes one of V open positions, and a split restarts with V − 1.
So the open positions plus V(V − 1)/2 fall with each request. Only an impure variable is ever
deleted, so each point keeps a variable, and goes with the first.

Learner: algorithms/learners/disjunctions.py
Claims: verify/claims/statements/disjunctions.py
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from clusterproof.algorithms.learners.disjunctions import DisjointDisjunction
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas import is_first, least_member
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    every,
    implies,
    some,
)
from clusterproof.verify.proofs.machine import closing_up, skipping
from clusterproof.verify.proofs.runs import prove_bound
from clusterproof.verify.proofs.symbols import Named
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.theorems.disjunctions import OnDisjunctions, small_data
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, follow


class DisjointState(NamedTuple):
    size: Value
    """The number of variables left."""
    has: Function
    joined: Function
    """The position that each variable's cluster has been merged into. If its own, it is open."""
    home: Function
    """A ghost: a pure variable that the point has."""
    opened: Value
    place: Function
    """Ghosts: the open positions are numbered in order, below `opened`."""


class DisjointMachine(OnDisjunctions[DisjointState]):
    shape = DisjointState

    def premises(self) -> Named:
        """The number of target clusters plays no part."""
        return self.explained()

    def arbitrary(self) -> DisjointState:
        constant, function = self.new.constant, self.new.function
        return DisjointState(
            size=constant("size"),
            has=function("left", 2, sort="Bool"),
            joined=function("joined"),
            home=function("home"),
            opened=constant("opened"),
            place=function("place"),
        )

    def holds(self, state: DisjointState, p: Value, x: Value) -> Value:
        return some(state.size, lambda v: both(state.joined(v) == p, goes_with(state, v, x)))

    def start(self) -> DisjointState:
        return self._restarted("start", self.n, self.has, self.relevant)

    def split(self, state: DisjointState, p: Value) -> DisjointState:
        return self._restarted(
            "split",
            state.size - 1,
            lambda v, x: state.has(skipping(p, v), x),
            lambda x: closing_up(p, state.home(x)),
        )

    def merge(self, state: DisjointState, p: Value, q: Value) -> DisjointState:
        size, has, joined, home, opened, place = state
        return self.state(
            "merge",
            size=size,
            has=has,
            joined=lambda v: choose(joined(v) == q, p, joined(v)),
            home=home,
            opened=opened - 1,
            place=lambda v: choose(v > q, place(v) - 1, place(v)),
        )

    def invariant(self, state: DisjointState) -> Named:
        size, has, joined, home, _, _ = state
        m = self.m

        def pure_once_merged(u: Value, v: Value, w: Value, x: Value, y: Value) -> Value:
            merged = both(joined(u) != u, joined(v) == joined(u), joined(w) == joined(u))
            inside = both(goes_with(state, v, x), goes_with(state, w, y))
            return implies(both(merged, inside), self.label(x) == self.label(y))

        return {
            "each point has a pure variable": every(m, lambda x: self.at_home(x, home, has, size)),
            "a merged cluster is pure": every(size, size, size, m, m, pure_once_merged),
            **self.open_positions(state),
        }

    def open_positions(self, state: DisjointState) -> Named:
        size, _, joined, _, opened, place = state

        def in_order(v: Value, w: Value) -> Value:
            return implies(both(v < w, joined(v) == v, joined(w) == w), place(v) < place(w))

        return {
            "each variable is at an open position": every(
                size, lambda v: both(below(joined(v), size), joined(joined(v)) == joined(v))
            ),
            "the open positions are counted": both(
                opened >= 0,
                every(size, lambda v: implies(joined(v) == v, below(place(v), opened))),
                every(size, size, in_order),
            ),
        }

    def rank(self, state: DisjointState) -> Value:
        return state.opened + state.size * (state.size - 1) // 2

    def bound(self) -> Value:
        return self.n * (self.n + 1) // 2

    def promises(self, state: DisjointState) -> Named:
        def apart(p: Value, q: Value, x: Value) -> Value:
            return implies(both(self.holds(state, p, x), self.holds(state, q, x)), p == q)

        disjoint = every(state.size, state.size, self.m, apart)
        return {**super().promises(state), "the proposal's clusters are disjoint": disjoint}

    def on_any_state(self, proof: Argument, state: DisjointState) -> Sequence[Fact]:
        x, v = self.point, proof.constant("v")
        least = proof.use(least_member, n=state.size, member=lambda u: state.has(u, x))
        has_one = some(state.size, lambda u: state.has(u, x))
        housed = proof.step("each point has a variable", implies(below(x, self.m), has_one))
        first = some(state.size, lambda u: goes_with(state, u, x))
        goes = proof.step(
            "each point goes with a variable",
            implies(below(x, self.m), first),
            by=[housed, least],
            only=True,
        )
        with proof.suppose("it goes with ⟦v⟧", both(below(v, state.size), goes_with(state, v, x))):
            there = both(below(state.joined(v), state.size), self.holds(state, state.joined(v), x))
            held = proof.step("it is in the cluster that ⟦v⟧ has joined", there)
            covered = some(state.size, lambda p: self.holds(state, p, x))
            held = proof.step("so it is in the proposal", covered, by=[held], only=True)
        each = implies(below(x, self.m), covered)
        return [
            proof.step("each point is in the proposal", each, by=[goes, held.for_all(v)], only=True)
        ]

    def _restarted(self, step: str, size: Value, has: Function, home: Function) -> DisjointState:
        return self.state(
            step, size=size, has=has, joined=lambda v: v, home=home, opened=size, place=lambda v: v
        )


def goes_with(state: DisjointState, v: Value, x: Value) -> Value:
    """Whether v is the first of the variables that x has left."""
    return is_first(lambda u: state.has(u, x), v)


_LEARNER: Any = DisjointDisjunction()  # mypy does not see what a class decorator returns

THEOREM_3 = Theorem(
    "disjunctions/theorem-3",
    lambda proof: prove_bound(proof, DisjointMachine(proof)),
    statement="For all ⟦n⟧, ⟦k⟧ and data, Disjoint-Disjunction proposes partitions, and takes "
    "at most ⟦n(n + 1)/2⟧ requests.",
    small=[{"m": 3, "k": 2, "n": 3, "size": 3}],
    tie=lambda deep: follow(DisjointMachine, _LEARNER, *small_data(deep)),
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)
