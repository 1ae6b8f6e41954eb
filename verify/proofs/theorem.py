"""A theorem: a claim's statement as a goal, its proof, and what keeps the two honest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clusterproof.verify.proofs.argument import Argument, Lemma

SOLVERS_TRUSTED = (
    "z3, unless `recheck` has had cvc5 confirm the saved steps, and that the formal premises and "
    "goal say what the statement does."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Theorem(Lemma):
    """`id` is that of its claim. Another proof may `use` it, as it would a lemma.

    Each of `small` gives numbers to the sizes. At one of them the premises must hold together,
    each foil must fail, and each premise must be needed. `tie(deep)` compares the model with the
    code, and says what it compared, or raises `Untied`.
    """

    statement: str
    small: Sequence[Mapping[str, Any]]
    tie: Callable[[bool], str]
    trusted: Sequence[str] = (SOLVERS_TRUSTED,)

    def written(self) -> Argument:
        proof = Argument()
        self.argument(proof)
        return proof


class Unproved(Exception):
    """A step does not follow, or a guard shows that the proof would prove too much."""


class Untied(Exception):
    """The code does something that the model does not, so the proof is not about the code."""
