"""Finding which method of a machine is at fault, since its formulas are used far from it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from clusterproof.verify.inputs.code import definition_line
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.logic import Sort, Symbol, Term, arity_of, lifted, opened
from clusterproof.verify.proofs.machine import Machine
from clusterproof.verify.proofs.mistakes import placed

_TAKEN = {"m", "k", "label", "member", "point", "p", "q", "t", "length", "legal", "merges"}
"""The names of every machine and of its runs."""


@contextmanager
def diagnosed(proof: Argument, machine: Machine[Any]) -> Iterator[None]:
    """If writing the proof fails, try each of a user's methods alone."""
    try:
        yield
    except (AttributeError, IndexError, TypeError, ValueError):
        if definition_line(machine.start) is not None:
            _try_each_method(proof, machine)
        raise


def require_own_names(proof: Argument, machine: Machine[Any], state: Any) -> None:
    """A field that shares its name with an unknown of the setting would be that unknown."""
    setting = [*(premise.formula for premise in proof.premises), lifted(machine.bound())]
    symbols = {*proof.draft.closure(setting)}
    with placed(definition_line(machine.start)):
        for name, field in zip(state._fields, state, strict=True):
            if (field.head if isinstance(field, Term) else field) in symbols:
                raise ValueError(_used_twice(name))


def _try_each_method(proof: Argument, machine: Machine[Any]) -> None:
    with placed(definition_line(machine.start)):
        fields = getattr(getattr(machine, "shape", None), "_fields", ())
        if "size" not in fields:
            name = type(machine).__name__
            raise TypeError(f"write {name}(Machine[State]), for a NamedTuple State with a size")
        if taken := _TAKEN.intersection(fields):
            raise ValueError(_used_twice(min(taken)))
        if not isinstance(machine.start(), tuple):
            raise TypeError("start must return a state")
        state = machine.arbitrary()
    p, q = proof.constant("p"), proof.constant("q")
    is_state, is_integer = partial(_require_state, state), partial(_require_sort, "Int")
    methods: list[tuple[str, tuple[Any, ...], Callable[[str, Any], None]]] = [
        ("premises", (), _require_named),
        ("holds", (state, p, q), partial(_require_sort, "Bool")),
        ("start", (), is_state),
        ("split", (state, p), is_state),
        ("merge", (state, p, q), is_state),
        ("invariant", (state,), _require_named),
        ("rank", (state,), is_integer),
        ("bound", (), is_integer),
        ("at_start", (), _require_named),
        ("on_split", (state, p), _require_named),
        ("on_merge", (state, p, q), _require_named),
        ("promises", (state,), _require_named),
    ]
    for name, arguments, require in methods:
        method = getattr(machine, name)
        with placed(definition_line(method)):
            require(name, method(*arguments))


def _used_twice(field: str) -> str:
    return f"the name {field} is used twice; give that field of the state another"


def _require_sort(sort: Sort, name: str, value: Any) -> None:
    try:
        lifted(value, sort)
    except TypeError as error:
        raise TypeError(f"in {name}, {error}") from None


def _require_named(name: str, formulas: Any) -> None:
    if not isinstance(formulas, Mapping):
        raise TypeError(f"{name} must return a dictionary of formulas, each under a phrase")
    for phrase, formula in formulas.items():
        _require_sort("Bool", f"“{phrase}”", formula)


def _require_state(like: Any, name: str, state: Any) -> None:
    if not isinstance(state, type(like)):
        raise TypeError(f"{name} must return a {type(like).__name__}")
    for field, unknown, value in zip(like._fields, like, state, strict=True):
        arity = unknown.arity if isinstance(unknown, Symbol) else 0
        if (given := arity_of(value) if callable(value) else 0) != arity:
            raise TypeError(f"in {name}, the arity of {field} is {given}, but at the start {arity}")
        body = opened(value, arity)[1] if arity else value
        _require_sort(unknown.sort, f"the {field} of {name}", body)
