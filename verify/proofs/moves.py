"""What a step on a machine is about, so that a counterexample can be told in those terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from clusterproof.verify.proofs.logic import Term


@dataclass(frozen=True)
class Move:
    """Each field of its states is a symbol or a term."""

    machine: Any
    states: Mapping[str, Any]
    """By title, in order."""
    request: str = ""
    positions: tuple[Term, ...] = ()
