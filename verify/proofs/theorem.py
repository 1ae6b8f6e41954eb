"""A theorem: a claim's statement as a goal, its proof, and what keeps the two honest."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from traceback import walk_stack
from typing import Any

from clusterproof.verify.inputs.places import is_users, shown
from clusterproof.verify.proofs.argument import Argument, Lemma
from clusterproof.verify.proofs.mistakes import placed

SOLVERS_TRUSTED = (
    "That the formal premises and goal say what the statement does; and z3, unless cvc5 has "
    "confirmed the steps."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Theorem(Lemma):
    """`id` is that of its claim. Another proof may `use` it, as it would a lemma.

    Each of `small` gives numbers to the sizes. At one of them the premises must hold together,
    each foil must fail, and each premise must be needed. With none, small sizes are tried in turn.
    `tie(deep)` compares the model with the code, and says what it compared, or raises `Untied`.
    It is None if the theorem is about no code.
    """

    statement: str
    small: Sequence[Mapping[str, Any]] = ()
    tie: Callable[[bool], str] | None
    trusted: Sequence[str] = (SOLVERS_TRUSTED,)
    line: str | None = field(init=False, default=None, repr=False)
    """Where a user made it."""

    def __post_init__(self) -> None:
        for frame, number in walk_stack(inspect.currentframe()):
            if self.line is None and is_users(file := frame.f_code.co_filename):
                object.__setattr__(self, "line", f"{shown(Path(file))}:{number}")
            if frame.f_code.co_name == "<module>":
                # `recheck` finds it here, even if its name is then reused, as in a loop.
                frame.f_globals.setdefault("__theorems__", []).append(self)
                break

    def written(self) -> Argument:
        proof = Argument()
        with placed(self.line):
            self.argument(proof)
        return proof


class Unproved(Exception):
    """A step does not follow, or a guard shows that the proof would prove too much."""

    def __init__(self, reason: str, notes: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.notes = notes


class Untied(Exception):
    """The code does something that the model does not, so the proof is not about the code."""


class Overrun(Untied):
    """The code and the model agree on a run that is longer than the model's bound."""
