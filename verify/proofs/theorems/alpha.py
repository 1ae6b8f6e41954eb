"""The inequality behind Theorem 6: when is 1 − kα − C(k, 2)α at least kα?

k ranges over the reals, less the gaps between 1, 2 and 3, which is more than the integers.

Learner: algorithms/learners/generic.py
Claims: verify/claims/statements/alpha.py
"""

from collections.abc import Iterator
from fractions import Fraction

from clusterproof.algorithms.learners.generic import default_alpha
from clusterproof.verify.proofs.harness import (
    SOLVERS_TRUSTED,
    Named,
    Obligation,
    Symbols,
    Theorem,
    Untied,
)
from clusterproof.verify.proofs.logic import Value, choose, either

_FIFTH = Fraction(1, 5)


def enough_remain(k: Value, alpha: Value) -> Value:
    """Of the version space, what keeps the buckets pure and apart is at least kα."""
    return 1 - k * alpha - k * (k - 1) / 2 * alpha >= k * alpha


def repaired(printed: Value, cap: Fraction = _FIFTH) -> Value:
    return choose(printed < cap, printed, cap)


def _setting(new: Symbols) -> tuple[Value, Value, Named]:
    k, alpha = new.constant("k", "Real"), new.constant("alpha", "Real")
    whole = either(k == 1, k == 2, k >= 3)
    return k, alpha, {"⟦k⟧ is 1, 2 or at least 3": whole, "⟦α = 1/k²⟧": alpha * k * k == 1}


def _argument(new: Symbols) -> Iterator[Obligation]:
    k, alpha, premises = _setting(new)
    exactly = enough_remain(k, alpha) == (k >= 3)
    yield Obligation("with ⟦1/k²⟧, it holds exactly when ⟦k ≥ 3⟧", exactly, {}, premises)
    holds = enough_remain(k, repaired(alpha))
    yield Obligation(
        "with ⟦min(1/k², 1/5)⟧, it holds when ⟦k ≥ 2⟧", holds, {"⟦k ≥ 2⟧": k >= 2}, premises
    )


def _overreach(new: Symbols) -> Iterator[Obligation]:
    k, alpha, premises = _setting(new)
    for name, larger in (
        ("⟦1/k²⟧", alpha),
        ("⟦min(1/k², 0.201)⟧", repaired(alpha, Fraction("0.201"))),
    ):
        holds = enough_remain(k, larger)
        yield Obligation(
            f"with {name}, it holds when ⟦k ≥ 2⟧", holds, {"⟦k ≥ 2⟧": k >= 2}, premises
        )


def _tie(deep: bool) -> str:
    most = 2**16 if deep else 2**10
    for k in range(2, most + 1):
        if default_alpha(k) != repaired(Fraction(1, k * k)):
            raise Untied(f"the learner's default α at k = {k} is {default_alpha(k)}")
    return f"The learner's default ⟦α⟧ is ⟦min(1/k², 1/5)⟧ for each ⟦k⟧ from 2 to {most:,}."


ALPHA_INEQUALITY = Theorem(
    "generic/alpha-inequality",
    "⟦1 − kα − C(k, 2)α ≥ kα⟧ holds for ⟦α = 1/k²⟧ exactly when ⟦k ≥ 3⟧, and for "
    "⟦α = min(1/k², 1/5)⟧ when ⟦k ≥ 2⟧.",
    _argument,
    _overreach,
    small=[{}],
    tie=_tie,
    trusted=(SOLVERS_TRUSTED,),
)
