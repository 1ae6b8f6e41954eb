"""What sets one kind of subject apart from another."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from clusterproof.algorithms.axioms.shape import Property
from clusterproof.reports.records.violation import Form
from clusterproof.verify.core.catalog import Catalog


class NotOfItsKind(Exception):
    """An output is not of its kind. The message says what was returned instead."""


class FixedForm(NamedTuple):
    """The form of input that a function must have, and the parameter that says so."""

    form: Form
    parameter: str = ""


class Caller(NamedTuple):
    """How to call one function. `call` takes an input and the options."""

    call: Callable[[Any, Mapping[str, Any]], Any]
    settings: Mapping[str, Any]
    """The options over the defaults."""
    k_name: str | None
    fixed_form: FixedForm | None = None
    is_estimator: bool = False


@dataclass(frozen=True, kw_only=True)
class Kind:
    caller: Callable[[Any, str, Mapping[str, Any]], Caller]
    """Takes the function, its name and its options."""
    read: Callable[[Any, int, Callable[[int], Hashable], set[Hashable]], Any]
    """Puts what was returned on n points in a form that `==` compares, as `partition_of` does."""
    is_trivial: Callable[[Any], bool]
    """Whether an output shows no real work, so that a pass cannot rest on it."""
    properties: Catalog
    usual: Sequence[Property]
    """Those that are checked unless the user chooses."""
    hygiene: Sequence[Property]
    """Those that are added to them for the user's own code."""
