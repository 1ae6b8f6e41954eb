"""The inequality behind Theorem 6: when is 1 − kα − C(k, 2)α at least kα?

k ranges over the reals, less the gaps between 1, 2 and 3, which is more than the integers.

Learner: algorithms/learners/generic.py
Claims: verify/claims/statements/alpha.py
"""

from fractions import Fraction

from clusterproof.algorithms.learners.generic import default_alpha
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.logic import Value, both, choose, either, implies
from clusterproof.verify.proofs.theorem import Theorem, Untied

_FIFTH = Fraction(1, 5)


def enough_remain(k: Value, alpha: Value) -> Value:
    """Of the version space, what keeps the buckets pure and apart is at least kα."""
    return 1 - k * alpha - k * (k - 1) / 2 * alpha >= k * alpha


def repaired(printed: Value, cap: Fraction = _FIFTH) -> Value:
    return choose(printed < cap, printed, cap)


def _argument(proof: Argument) -> None:
    k, alpha = proof.constant("k", sort="Real"), proof.constant("alpha", sort="Real")

    def from_two(alpha: Value) -> Value:
        return implies(k >= 2, enough_remain(k, alpha))

    proof.premise("⟦k⟧ is 1, 2 or at least 3", either(k == 1, k == 2, k >= 3))
    proof.premise("⟦α = 1/k²⟧", alpha * k * k == 1)
    exactly = enough_remain(k, alpha) == (k >= 3)
    proof.goal("it holds as stated for each ⟦α⟧", both(exactly, from_two(repaired(alpha))))
    proof.foil("with ⟦1/k²⟧, it holds when ⟦k ≥ 2⟧", from_two(alpha))
    larger = repaired(alpha, Fraction("0.201"))
    proof.foil("with ⟦min(1/k², 0.201)⟧, it holds when ⟦k ≥ 2⟧", from_two(larger))

    printed = proof.step("with ⟦1/k²⟧, it holds exactly when ⟦k ≥ 3⟧", exactly)
    mended = proof.step("with ⟦min(1/k², 1/5)⟧, it holds when ⟦k ≥ 2⟧", from_two(repaired(alpha)))
    proof.conclude(by=[printed, mended], only=True)


def _tie(deep: bool) -> str:
    most = 2**16 if deep else 2**10
    for k in range(2, most + 1):
        if default_alpha(k) != repaired(Fraction(1, k * k)):
            raise Untied(f"the learner's default α at k = {k} is {default_alpha(k)}")
    return f"The learner's default ⟦α⟧ is ⟦min(1/k², 1/5)⟧ for each ⟦k⟧ from 2 to {most:,}."


ALPHA_INEQUALITY = Theorem(
    "generic/alpha-inequality",
    _argument,
    statement="⟦1 − kα − C(k, 2)α ≥ kα⟧ holds for ⟦α = 1/k²⟧ exactly when ⟦k ≥ 3⟧, and for "
    "⟦α = min(1/k², 1/5)⟧ when ⟦k ≥ 2⟧.",
    small=[{}],
    tie=_tie,
)
