"""Formulas that are written once and read three ways.

On symbols a formula is SMT-LIB 2 text, the same for z3 and for cvc5. On plain numbers it is
simply computed, which is how a model is run beside the code. With its sizes fixed, its
quantifiers unfold, so that a solver can reliably find a counterexample.
"""

import inspect
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, Literal

from clusterproof.reports.mathematics import unmarked

Sort = Literal["Bool", "Int", "Real"]

Value = Any
"""A `Term`, or a plain truth value, integer or fraction."""

Function = Callable[..., Value]

_depth = ContextVar("quantifiers", default=0)


@dataclass(frozen=True)
class Symbol:
    """A constant or a function of integers: uninterpreted, or defined from those it `needs`."""

    name: str
    arity: int
    sort: Sort
    definition: str = ""
    needs: frozenset["Symbol"] = frozenset()

    def __call__(self, *arguments: Value) -> "Term":
        if len(arguments) != self.arity:
            raise TypeError(f"{self.name} takes {self.arity} arguments")
        term = _applied(self.name, self.sort, arguments)
        symbols = term.symbols | self.needs | {self}
        return Term(term.text if arguments else self.name, self.sort, symbols)


def _operator(sign: str, sort: Sort | None = None, flip: bool = False) -> Function:
    def apply(a: "Term", b: Value) -> "Term":
        b = _lifted(b, a.sort)
        return _applied(sign, sort or a.sort, (b, a) if flip else (a, b))

    return apply


@dataclass(frozen=True, eq=False)
class Term:
    """SMT-LIB 2 text, and the symbols that it needs."""

    text: str
    sort: Sort
    symbols: frozenset[Symbol] = frozenset()

    __add__, __radd__ = _operator("+"), _operator("+", flip=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", flip=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", flip=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", flip=True)
    __floordiv__ = _operator("div")  # as in Python, when the divisor is positive
    __lt__, __le__ = _operator("<", "Bool"), _operator("<=", "Bool")
    __gt__, __ge__ = _operator(">", "Bool"), _operator(">=", "Bool")
    __eq__ = _operator("=", "Bool")
    __ne__ = _operator("distinct", "Bool")

    def __bool__(self) -> bool:
        raise TypeError("a formula has no truth value in Python; use both, either or choose")


def both(*parts: Value) -> Value:
    return _connected("and", True, parts)


def either(*parts: Value) -> Value:
    return _connected("or", False, parts)


def negation(part: Value) -> Value:
    return _applied("not", "Bool", [part]) if isinstance(part, Term) else not part


def implies(premise: Value, conclusion: Value) -> Value:
    if isinstance(premise, Term) and isinstance(conclusion, Term):
        return _applied("=>", "Bool", [premise, conclusion])
    return either(negation(premise), conclusion)


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    if not isinstance(condition, Term):
        return then if condition else otherwise
    sort = _lifted(otherwise if isinstance(otherwise, Term) else then).sort
    return _applied("ite", sort, [condition, _lifted(then, sort), _lifted(otherwise, sort)])


def below(index: Value, size: Value) -> Value:
    """Whether 0 ≤ index < size."""
    return both(index >= 0, index < size)


def every(*sizes_and_body: Any) -> Value:
    """`every(m, k, lambda x, c: ...)` says it of all 0 ≤ x < m and 0 ≤ c < k."""
    return _quantified(True, sizes_and_body[:-1], sizes_and_body[-1])


def some(*sizes_and_body: Any) -> Value:
    return _quantified(False, sizes_and_body[:-1], sizes_and_body[-1])


def defined(name: str, body: Function) -> Symbol:
    """A new symbol that equals a function. Solvers match on names far better than on terms."""
    binders, arguments, value = _opened(body, body)
    term = _lifted(value)
    head = Symbol(name, len(arguments), term.sort)(*arguments).text
    axiom = f"(forall {binders} (! (= {head} {term.text}) :pattern ({head})))"
    return Symbol(name, len(arguments), term.sort, axiom, term.symbols)


def script(assertions: Iterable[tuple[str, Value]]) -> str:
    """SMT-LIB 2 that asks whether some formulas, each under a comment, can hold together."""
    terms = [(comment, _lifted(formula)) for comment, formula in assertions]
    symbols = sorted({s for _, term in terms for s in term.symbols}, key=lambda s: s.name)
    # Two definitions of one name, or a circular one, could prove anything.
    if len({symbol.name for symbol in symbols}) < len(symbols):
        raise ValueError("two different symbols share a name")
    lines = ["(set-logic ALL)"]
    lines += [f"(declare-fun {s.name} ({' '.join(['Int'] * s.arity)}) {s.sort})" for s in symbols]
    lines += [f"(assert {symbol.definition})" for symbol in symbols if symbol.definition]
    lines += [f"; {unmarked(comment)}\n(assert {term.text})" for comment, term in terms]
    return "\n".join([*lines, "(check-sat)", ""])


def _lifted(value: Value, sort: Sort | None = None) -> Term:
    term = value if isinstance(value, Term) else _literal(value, real=sort == "Real")
    if sort not in (None, term.sort):
        raise TypeError(f"{term.text} is not of sort {sort}")
    return term


def _literal(value: bool | int | Fraction, real: bool) -> Term:
    if isinstance(value, bool):
        return Term(str(value).lower(), "Bool")
    if not isinstance(value, int | Fraction):
        raise TypeError(f"{value!r} is not exact")
    sort: Sort = "Real" if real or isinstance(value, Fraction) else "Int"
    size = f"{abs(value.numerator)}{'.0' if sort == 'Real' else ''}"
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return Term(size if value >= 0 else f"(- {size})", sort)


def _applied(head: str, sort: Sort, arguments: Sequence[Value]) -> Term:
    terms = list(map(_lifted, arguments))
    text = " ".join([head, *(term.text for term in terms)])
    return Term(f"({text})", sort, frozenset().union(*(term.symbols for term in terms)))


def _connected(head: str, unit: bool, parts: Iterable[Value]) -> Value:
    terms = []
    for part in parts:
        if part is unit:
            continue
        if isinstance(part, bool):
            return part
        terms.append(_lifted(part, "Bool"))
    return _applied(head, "Bool", terms) if len(terms) > 1 else terms[0] if terms else unit


def _quantified(universal: bool, sizes: Sequence[Value], body: Function) -> Value:
    if not any(isinstance(size, Term) for size in sizes):
        cases = (body(*indices) for indices in product(*map(range, sizes)))
        return _connected("and" if universal else "or", universal, cases)

    def guarded(*indices: Term) -> Value:
        within = both(*(below(index, size) for index, size in zip(indices, sizes, strict=True)))
        return (implies if universal else both)(within, body(*indices))

    binders, _, formula = _opened(body, guarded)
    return _applied(f"{'forall' if universal else 'exists'} {binders}", "Bool", [formula])


def _opened(signature: Function, body: Function) -> tuple[str, list[Term], Value]:
    """Call `body` on bound variables. Their names hold their depth, so none is captured."""
    depth = _depth.get() + 1
    names = [f"{name}.{depth}" for name in inspect.signature(signature).parameters]
    variables = [Term(name, "Int") for name in names]
    token = _depth.set(depth)
    try:
        return f"({' '.join(f'({name} Int)' for name in names)})", variables, body(*variables)
    finally:
        _depth.reset(token)
