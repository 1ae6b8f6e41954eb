"""Theorem 4, disjoint: with a default bucket, at most (n − k + 1)(n − k + 4)/2 requests.

The bucket is the cluster of one last variable, which every point has. It is the home of the
default cluster. Homes of different target clusters are never merged, so k positions stay open.
With k + d variables left, the open positions beyond k, plus d(d + 1)/2, fall with each request.

Learner: algorithms/learners/disjunctions.py
Claims: verify/claims/statements/disjunction_variants.py
"""

from collections.abc import Sequence
from typing import Any

from clusterproof.algorithms.learners.disjunctions import DisjointDisjunction
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.logic import Value, below, both, choose, either, every, implies
from clusterproof.verify.proofs.machine import Machine
from clusterproof.verify.proofs.runs import prove_bound
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.theorems.disjoint import DisjointMachine, DisjointState, goes_with
from clusterproof.verify.proofs.theorems.disjunctions import small_data
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, follow


class DisjointWithBucket(DisjointMachine):
    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.default = new.constant("default")

    def premises(self) -> Named:
        return {**Machine.premises(self), **self.explained()}

    def explained(self) -> Named:
        return self.explained_but_for(self.default)

    def start(self) -> DisjointState:
        return self._restarted(
            "start",
            self.n + 1,
            lambda v, x: either(v == self.n, self.has(v, x)),
            lambda x: choose(self.label(x) == self.default, self.n, self.relevant(x)),
        )

    def invariant(self, state: DisjointState) -> Named:
        size, has, joined, home, _, _ = state
        m, label, default = self.m, self.label, self.default

        def housed(x: Value) -> Value:
            in_bucket = both(label(x) == default, below(home(x), size), has(home(x), x))
            return either(in_bucket, self.at_home(x, home, has, size))

        def bucket_last(x: Value, y: Value) -> Value:
            return implies(both(label(x) != default, label(y) == default), home(x) < home(y))

        def pure(v: Value, x: Value, y: Value) -> Value:
            inside = both(joined(v) == joined(home(x)), goes_with(state, v, y))
            return implies(inside, label(y) == label(x))

        def apart(x: Value, y: Value) -> Value:
            return implies(joined(home(x)) == joined(home(y)), label(x) == label(y))

        return {
            "each point has a home, which is a pure variable or the bucket": every(m, housed),
            "the bucket comes after the other homes": every(m, m, bucket_last),
            "the cluster that a home has joined is pure": every(size, m, m, pure),
            "homes of different target clusters are not merged": every(m, m, apart),
            **self.open_positions(state),
        }

    def rank(self, state: DisjointState) -> Value:
        spare = state.size - self.k
        return state.opened - self.k + spare * (spare + 1) // 2

    def bound(self) -> Value:
        return (self.n - self.k + 1) * (self.n - self.k + 4) // 2

    def on_split(self, state: DisjointState, p: Value) -> Named:
        after = self.split(state, p)

        def in_time(v: Value, x: Value) -> Value:
            return implies(goes_with(after, v, x), v <= after.home(x))

        return {
            "the variable is no home": every(self.m, lambda x: state.home(x) != p),
            "each point keeps its home": every(
                self.m, lambda x: both(after.home(x) >= 0, after.has(after.home(x), x))
            ),
            "no point goes with a later variable": every(after.size, self.m, in_time),
        }

    def before_split(self, proof: Argument, state: DisjointState) -> Sequence[Fact]:
        return [self._k_are_open(proof, state)]

    def on_any_state(self, proof: Argument, state: DisjointState) -> Sequence[Fact]:
        enough, d = self._k_are_open(proof, state), proof.constant("d")
        triangle = proof.step("⟦d(d + 1)/2 ≥ 0⟧", d * (d + 1) // 2 >= 0, only=True)
        owed = proof.instance(
            "so the restarts to come cost at least 0", triangle, {"d": state.size - self.k}
        )
        return [*super().on_any_state(proof, state), enough, owed]

    def _k_are_open(self, proof: Argument, state: DisjointState) -> Fact:
        k, opened = self.k, state.opened
        at = proof.define("position", lambda c: state.joined(state.home(self.member(c))))
        number = proof.define("number", lambda c: state.place(at(c)))
        c, e = proof.constant("c"), proof.constant("e")
        with proof.suppose("⟦c⟧ is a target cluster", below(c, k)):
            is_open = both(below(at(c), state.size), state.joined(at(c)) == at(c))
            housed = proof.step("its home is at an open position", is_open)
            numbered = proof.step("which has a number", below(number(c), opened), by=[housed])
            with proof.suppose("⟦e⟧ is a later one", both(c < e, e < k)):
                other = proof.instance("so is the home of ⟦e⟧", housed, {"c": e})
                apart = proof.step("the positions differ", at(c) != at(e))
                differ = proof.step(
                    "so do their numbers", number(c) != number(e), by=[housed, other, apart]
                )
        sizes = proof.step("neither count is negative", both(k >= 0, opened >= 0))
        counted = self.at_least_k(proof, opened, number)
        reasons = [sizes, numbered.for_all(c), differ.for_all(c, e), counted]
        return proof.step("at least ⟦k⟧ positions are open", opened >= k, by=reasons, only=True)


_LEARNER: Any = DisjointDisjunction()  # mypy does not see what a class decorator returns

THEOREM_4_DISJOINT = Theorem(
    "disjunctions/theorem-4-disjoint",
    lambda proof: prove_bound(proof, DisjointWithBucket(proof)),
    statement="For all ⟦n⟧, ⟦k⟧ and data in the extended model, Disjoint-Disjunction with a "
    "default bucket proposes partitions, and takes at most ⟦(n − k + 1)(n − k + 4)/2⟧ requests.",
    small=[{"m": 2, "k": 2, "n": 2, "size": 3}, {"m": 3, "k": 2, "n": 2, "size": 3}],
    tie=lambda deep: follow(DisjointWithBucket, _LEARNER, *small_data(deep, extended=True)),
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)
