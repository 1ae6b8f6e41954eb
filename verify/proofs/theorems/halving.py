"""The halving learner takes at most ⌊lg n⌋ requests on any class of n targets.

Each of its clusters is pure for more than half of the version space, and no union of two is. So
either kind of request keeps at most half.

Learner: algorithms/learners/halving.py
Claims: verify/claims/statements/generic.py
"""

from fractions import Fraction

from clusterproof.algorithms.learners.halving import Halving
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.first_fit import (
    FirstFit,
    is_short,
    prove_clusters,
    prove_request,
    prove_short,
)
from clusterproof.verify.proofs.first_fit_tie import SMALL_CLASSES, every_round, small_classes
from clusterproof.verify.proofs.logic import Value, below, implies
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.tie import MODEL_TRUSTED

_HALF = Fraction(1, 2)


class Majority(FirstFit):
    def is_enough(self, r: Value, targets: Value) -> Value:
        return 2 * targets > self.run.size(r)

    def stays_open(self, r: Value, targets: Value) -> Value:
        return True


def _argument(proof: Argument) -> None:
    model, r = Majority(proof), proof.constant("r")
    size = model.run.size
    placed, named = (proof.premise(*each) for each in model.premises().items())
    proof.goal("a run of legal requests has ⟦n/2^(rounds) ≥ 1⟧", is_short(proof, model, _HALF))
    proof.foil("a request keeps less than half", 2 * size(1) < size(0))

    known = prove_request(proof, model, prove_clusters(proof, model, placed), named)
    halved = implies(below(r, model.rounds), 2 * size(r + 1) <= size(r))
    shrinks = proof.step("each request keeps at most half", halved, by=known, only=True)
    prove_short(proof, model, _HALF, shrinks)


def _tie(deep: bool) -> str:
    rounds = sum(
        1
        for instance in small_classes(deep)
        for _ in every_round(Majority, Halving(), instance, range(instance.m), {})
    )
    return (
        f"The model makes the learner's own clusters on all {rounds:,} version spaces of "
        f"{SMALL_CLASSES[deep]}."
    )


LOG_TARGETS = Theorem(
    "halving/log-targets",
    _argument,
    statement="On any class of ⟦n⟧ targets, the halving learner takes at most ⟦⌊lg(n)⌋⟧ requests.",
    small=[{"n": 2, "m": 2, "rounds": 1, "r": 0, "x": 2}],
    tie=_tie,
    trusted=(
        "That the goal, ⟦n/2^(rounds) ≥ 1⟧ on ⟦n⟧ targets, is the bound once logarithms are taken. "
        "It is the open question's ⟦O(k log |C|)⟧ as ⟦n ≤ |C|^k⟧, which no solver checks.",
        MODEL_TRUSTED,
        SOLVERS_TRUSTED,
    ),
)
