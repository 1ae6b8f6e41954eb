"""Theorem 2: Cluster-Disjunction takes at most n − k requests.

Each request removes a cluster. Each point keeps a home, a pure cluster that holds it, and points
of different target clusters have different homes. So at least k clusters remain.

Learner: algorithms/learners/disjunctions.py
Claims: verify/claims/statements/disjunctions.py
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.classes.disjunctions import disjunctions
from clusterproof.algorithms.learners.disjunctions import ClusterDisjunction
from clusterproof.verify.proofs.argument import Argument, Fact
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
from clusterproof.verify.proofs.machine import Machine, State, closing_up, skipping
from clusterproof.verify.proofs.runs import prove_bound
from clusterproof.verify.proofs.symbols import Named, Symbols, table
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, follow


class OnDisjunctions(Machine[State]):
    """`has(v, x)` says that point x has variable v, and `relevant(x)` is one that explains it."""

    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.n, self.has = new.constant("n"), new.function("has", 2, sort="Bool")
        self.relevant = new.function("relevant")

    @classmethod
    def case(cls, instance: Instance, target: Partition) -> dict[str, Any]:
        rows, n = instance.data, len(instance.data[0])
        values = super().case(instance, target)
        label = values["label"]
        met = [{label(x) for x, row in enumerate(rows) if row[v]} for v in range(n)]
        relevant = [next((v for v in range(n) if row[v] and len(met[v]) == 1), -1) for row in rows]
        unexplained = (label(x) for x, v in enumerate(relevant) if v < 0)
        return values | {
            "n": n,
            "has": lambda v, x: 0 <= v < n and rows[x][v] == 1,
            "relevant": table(relevant),
            "default": next(unexplained, 0),
        }

    def premises(self) -> Named:
        return {**super().premises(), **self.explained()}

    def explained(self) -> Named:
        each = every(self.m, lambda x: self.at_home(x, self.relevant, self.has, self.n))
        return {"each target cluster is a disjunction": both(self.n >= 0, each)}

    def explained_but_for(self, default: Value) -> Named:
        def has_reason(x: Value) -> Value:
            explained = self.at_home(x, self.relevant, self.has, self.n)
            return either(self.label(x) == default, explained)

        each = both(self.n >= 0, every(self.m, has_reason))
        return {"each target cluster but one is a disjunction": each}

    def at_home(self, x: Value, home: Function, holds: Function, size: Value) -> Value:
        """Whether `home(x)` is one of the sets, and a pure one that holds x."""
        pure = every(self.m, lambda y: implies(holds(home(x), y), self.label(y) == self.label(x)))
        return both(below(home(x), size), holds(home(x), x), pure)

    def at_least_k(self, proof: Argument, size: Value, position: Function) -> Fact:
        """If the target's clusters have different positions below `size`, that is at least k."""
        return proof.use(
            pigeonhole, n=self.k, holes=size, hole=position, excuse=lambda c: 0, total=lambda c: 0
        )


class Clusters(NamedTuple):
    size: Value
    holds: Function
    home: Function
    """A ghost: the position of a pure cluster that holds the point."""


class OverlappingMachine(OnDisjunctions[Clusters]):
    shape = Clusters

    def arbitrary(self) -> Clusters:
        new = self.new
        return Clusters(
            new.constant("size"), new.function("holds", 2, sort="Bool"), new.function("home")
        )

    def holds(self, state: Clusters, p: Value, x: Value) -> Value:
        return state.holds(p, x)

    def start(self) -> Clusters:
        return Clusters(self.n, self.has, self.relevant)

    def split(self, state: Clusters, p: Value) -> Clusters:
        size, holds, home = state
        return self.state(
            "split",
            size=size - 1,
            holds=lambda i, x: holds(skipping(p, i), x),
            home=lambda x: closing_up(p, home(x)),
        )

    def merge(self, state: Clusters, p: Value, q: Value) -> Clusters:
        return self._joined(state, p, q)

    def invariant(self, state: Clusters) -> Named:
        size, holds, home = state
        return {
            "each point has a home": every(self.m, lambda x: self.at_home(x, home, holds, size))
        }

    def rank(self, state: Clusters) -> Value:
        return state.size - self.k

    def bound(self) -> Value:
        return self.n - self.k

    def on_any_state(self, proof: Argument, state: Clusters) -> Sequence[Fact]:
        return [self.at_least_k(proof, state.size, lambda c: state.home(self.member(c)))]

    def _joined(self, state: Clusters, kept: Value, gone: Value) -> Clusters:
        size, holds, home = state
        return self.state(
            "merge",
            size=size - 1,
            holds=lambda i, x: either(
                holds(skipping(gone, i), x), both(skipping(gone, i) == kept, holds(gone, x))
            ),
            home=lambda x: closing_up(gone, choose(home(x) == gone, kept, home(x))),
        )


def small_data(deep: bool, extended: bool = False) -> tuple[Iterator[Instance], str]:
    """Instances for a tie, and what they are in words."""

    most = 2 if extended and not deep else 3

    def instances() -> Iterator[Instance]:
        for n in range(1, most + 1):
            for k in range(1, n + extended + 1):
                yield from disjunctions(k, n, extended=extended)
        for k in (2, 3) if deep or not extended else (2,):
            yield from disjunctions(k, data=_RESTARTS, extended=extended)

    return instances(), f"every data set with ⟦n ≤ {most}⟧, and one with ⟦n = 5⟧"


_RESTARTS = tuple(
    tuple(map(int, row)) for row in ("00100", "00010", "00001", "10100", "10001", "01100", "01001")
)
"""Rows on which the first two variables can be impure, with merges to make before each goes."""

THEOREM_2 = Theorem(
    "disjunctions/theorem-2",
    lambda proof: prove_bound(proof, OverlappingMachine(proof)),
    statement="For all ⟦n⟧, ⟦k⟧ and data, Cluster-Disjunction takes at most ⟦n − k⟧ requests.",
    small=[{"m": 2, "k": 2, "n": 3, "size": 3}, {"m": 2, "k": 2, "n": 1, "size": 1}],
    tie=lambda deep: follow(OverlappingMachine, ClusterDisjunction(), *small_data(deep)),
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)
