"""Putting values for the symbols of a term."""

import operator
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from clusterproof.verify.proofs import logic
from clusterproof.verify.proofs.logic import Function, Symbol, Term, Value, lifted, opened

_COMPUTED: dict[str, Any] = {
    "not": logic.negation,
    "to_real": logic.real,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "distinct": operator.ne,
}
_DIVIDING = {"/": operator.truediv, "div": operator.floordiv, "mod": operator.mod}

Values = Mapping[Symbol, Function]


def substituted(term: Term, values: Values, bound: Mapping[str, Value]) -> Term:
    """The term keeps its shape, so a solver sees at once that it is the kernel's instance."""
    if term.variables:

        def body(*indices: Term) -> Term:
            inner = {**bound, **dict(zip(term.variables, indices, strict=True))}
            return substituted(term.parts[-1], values, inner)

        sizes = (substituted(size, values, bound) for size in term.parts[:-1])
        variables, formula = opened(body, len(term.variables))
        return Term(term.head, "Bool", (*sizes, formula), variables)
    parts = tuple(substituted(part, values, bound) for part in term.parts)
    if isinstance(term.head, Symbol) and term.head in values:
        return lifted(values[term.head](*parts), term.sort)
    if isinstance(term.head, str) and term.head in bound:
        return lifted(bound[term.head])
    return replace(term, parts=parts)


def computed(term: Term, values: Values, bound: Mapping[str, Value]) -> Value:
    """Whatever becomes a number is worked out, and quantifiers over fixed sizes unfold."""
    head = term.head
    if not term.parts and isinstance(head, str):
        return bound[head] if head in bound else _number(head)
    if term.variables:

        def body(*indices: Value) -> Value:
            inner = {**bound, **dict(zip(term.variables, indices, strict=True))}
            return computed(term.parts[-1], values, inner)

        sizes = [computed(size, values, bound) for size in term.parts[:-1]]
        return logic.quantified(str(head), sizes, body)
    if head == "ite":  # a recursion ends only if the other branch is left alone
        condition, then, otherwise = computed(term.parts[0], values, bound), *term.parts[1:]
        if not isinstance(condition, Term):
            return computed(then if condition else otherwise, values, bound)
        return logic.choose(condition, *(computed(x, values, bound) for x in (then, otherwise)))
    if isinstance(head, Symbol):
        return values.get(head, head)(*[computed(part, values, bound) for part in term.parts])
    if head in ("and", "or"):
        operands = (computed(part, values, bound) for part in term.parts)
        return logic.connected(head, head == "and", operands)
    if head == "=>":
        premise = computed(term.parts[0], values, bound)
        return premise is False or logic.implies(premise, computed(term.parts[1], values, bound))
    parts = [computed(part, values, bound) for part in term.parts]
    if head in _COMPUTED:
        return _COMPUTED[head](*parts)
    if not any(isinstance(part, Term) for part in parts) and parts[1] > 0:
        return _DIVIDING[head](*parts)
    return replace(term, parts=tuple(lifted(part, term.sort) for part in parts))


@cache
def _number(text: str) -> Value:
    if text in ("true", "false"):
        return text == "true"
    return Fraction(text) if "." in text else int(text)
