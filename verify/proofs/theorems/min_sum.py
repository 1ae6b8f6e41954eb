"""Minimising the sum of the distances inside clusters, over any fixed list, is consistent.

Take the chosen partition's sum, less a rival's. The pairs that are inside both cancel. What is left
adds pairs inside the chosen clusters and subtracts pairs between them, so a consistent change can
only lower it. The choice thus still beats each earlier rival, and loses to no later one.

Claims: verify/claims/statements/objectives.py
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from clusterproof.algorithms.functions import objectives
from clusterproof.algorithms.partitions import Partition, all_partitions, labels_of
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas import sum_is_additive, sum_is_monotone
from clusterproof.verify.proofs.lemmas.least import argmin, first_least
from clusterproof.verify.proofs.logic import Function, Value, below, both, choose, implies, negation
from clusterproof.verify.proofs.pairs import (
    TRUSTED,
    Pairs,
    matrix,
    points,
    require_output,
    small_distances,
)
from clusterproof.verify.proofs.symbols import Named, Symbols, table
from clusterproof.verify.proofs.theorem import Theorem
from clusterproof.verify.proofs.tie import require


class Candidates(Pairs):
    """A list of `size` partitions, which does not depend on the distances."""

    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.size, self._label = new.constant("size"), new.function("candidate", 2)
        self.f = partial(Choice, new, self)

    def candidate(self, c: Value) -> Function:
        return partial(self._label, c)

    def premises(self) -> Named:
        return {"there is a partition to choose": self.size >= 1}


class Choice:
    """The function on the distances d. It takes the first candidate of the least cost."""

    def __init__(self, new: Symbols, s: Candidates, name: str, d: Function) -> None:
        self.s, self.d = s, d
        self.sums = new.sum(
            f"{name}.cost", lambda p, c: choose(s.inside(s.candidate(c), p), d(p), 0), sort="Real"
        )
        self._best = argmin(new, f"f.{name}", self.cost)
        self.chosen = self._best(s.size)
        self.label = s.candidate(self.chosen)

    def cost(self, c: Value) -> Value:
        return self.sums(self.s.m, c)

    def is_best(self, proof: Argument) -> Fact:
        return proof.use(first_least, n=self.s.size, value=self.cost, best=self._best)


def listing(n: int, partitions: Sequence[Partition]) -> dict[str, Any]:
    """The values of `Candidates` for a real list."""
    labels = table([label for partition in partitions for label in labels_of(partition)])
    return {**points(n), "size": len(partitions), "candidate": lambda c, x: labels(c * n + x)}


def _argument(proof: Argument) -> None:
    s = Candidates(proof)
    f, changed = (s.f(d, proof.function(d, 1, sort="Real")) for d in ("d", "changed"))
    for name, premise in s.premises().items():
        proof.premise(name, premise)
    change, stays = s.is_consistent_change(changed.d, f.d, f.label), changed.chosen == f.chosen
    proof.goal(
        "the choice is from the list, and a consistent change keeps it",
        both(below(f.chosen, s.size), implies(change, stays)),
    )
    proof.foil("no change matters", stays)
    proof.foil("no consistent change is possible", negation(change))

    def excess(name: str, choice: Choice) -> tuple[Any, Fact]:
        """The cost of the old choice less that of the new one, summed pair by pair."""
        old, new = choice.sums.at(f.chosen), choice.sums.at(changed.chosen)
        total = proof.sum(name, lambda p: old.term(p) - new.term(p), sort="Real")
        return total, proof.use(sum_is_additive["Real"], n=s.m, whole=old, left=new, right=total)

    (before, of_before), (after, of_after) = excess("before", f), excess("after", changed)
    with proof.suppose("the change is consistent", change):
        falls = proof.step(
            "the excess of the old choice over the new does not grow",
            changed.cost(f.chosen) - changed.cost(changed.chosen)
            <= f.cost(f.chosen) - f.cost(changed.chosen),
            by=[
                *(of_before, of_after),
                proof.use(sum_is_monotone["Real"], n=s.m, small=after, large=before),
            ],
        )
    proof.conclude(by=[falls, f.is_best(proof), changed.is_best(proof)])


def _tie(deep: bool) -> str:
    most, cases = 5 if deep else 4, 0
    for n in range(1, most + 1):
        for k in range(1, n + 1):
            s = Candidates(Symbols(listing(n, [p for p in all_partitions(n) if len(p) == k])))
            require(s.premises())
            for d in small_distances(n):
                cases, rows = cases + 1, matrix(n, d)
                require_output(objectives.min_sum(rows, k), s.f("d", d).label, rows)
    return (
        f"Choosing among the partitions into ⟦k⟧ clusters, the model gives the function's own "
        f"output on all {cases:,} inputs with a few values, ⟦n ≤ {most}⟧ and any ⟦k⟧."
    )


MIN_SUM = Theorem(
    "min-sum/consistent",
    _argument,
    statement="For all ⟦n⟧ and any fixed list of partitions, such as those into ⟦k⟧ clusters, "
    "taking the first with the least sum of distances inside clusters is consistent.",
    small=[{"n": 2, "m": 1, "size": 0}, {"n": 2, "m": 1, "size": 2}],
    tie=_tie,
    trusted=TRUSTED,
)
