"""Formulas that are written once and read three ways.

On symbols a formula is a term, which the kernel turns into SMT-LIB. On plain numbers it is simply
computed, which is how a model is run beside the code. With its sizes fixed, its quantifiers unfold,
so that a solver can reliably find a counterexample.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product, starmap
from textwrap import shorten
from typing import Any, Literal

Sort = Literal["Bool", "Int", "Real"]

Value = Any
"""A `Term`, or a plain truth value, integer or fraction."""

Function = Callable[..., Value]

_OPERANDS: dict[str, tuple[Sort, ...]] = {"/": ("Real",), "div": ("Int",), "mod": ("Int",)}
_OPERANDS |= dict.fromkeys(("+", "-", "*", "<", "<=", ">", ">="), ("Int", "Real"))

_depth = ContextVar("quantifiers", default=0)


@dataclass(frozen=True)
class Symbol:
    """A constant, or a function of integers."""

    name: str
    arity: int
    sort: Sort

    def __call__(self, *arguments: Value) -> "Term":
        if len(arguments) != self.arity:
            wanted = f"{self.arity} argument{'s' * (self.arity != 1)}"
            raise TypeError(f"{self.name} takes {wanted}, not {len(arguments)}")
        return Term(self, self.sort, tuple(lifted(each, "Int") for each in arguments))

    def __str__(self) -> str:
        return f"${self.name}"


def _operator(sign: str, sort: Sort | None = None, flip: bool = False) -> Function:
    def apply(a: "Term", b: Value) -> "Term":
        if a.sort not in _OPERANDS.get(sign, (a.sort,)):
            hint = "; use // or real(...)" if (sign, a.sort) == ("/", "Int") else ""
            raise TypeError(f"{_shown(a)} is of sort {a.sort}, so {sign} does not apply{hint}")
        b = lifted(b, a.sort)
        return Term(sign, sort or a.sort, (b, a) if flip else (a, b))

    return apply


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """A symbol, operator, variable or literal, applied to its parts.

    A quantifier has `variables`, and its parts are their sizes and then its body.
    """

    head: Symbol | str
    sort: Sort
    parts: tuple["Term", ...] = ()
    variables: tuple[str, ...] = ()

    __add__, __radd__ = _operator("+"), _operator("+", flip=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", flip=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", flip=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", flip=True)
    # These two are as in Python when the divisor is positive.
    __floordiv__, __mod__ = _operator("div"), _operator("mod")
    __lt__, __le__ = _operator("<", "Bool"), _operator("<=", "Bool")
    __gt__, __ge__ = _operator(">", "Bool"), _operator(">=", "Bool")
    __eq__ = _operator("=", "Bool")
    __ne__ = _operator("distinct", "Bool")

    def __bool__(self) -> bool:
        raise TypeError(
            "a formula has no truth value in Python; for `and`, `or`, `not`, `if` and `a < b < c`, "
            "use both, either, negation and choose"
        )

    def __index__(self) -> int:
        raise TypeError(f"{_shown(self)} is no number in Python; range over it with every or some")

    def __neg__(self) -> "Term":
        negated: Term = 0 - self
        return negated

    def __repr__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        if self.variables:
            *sizes, body = self.parts
            ranges = zip(self.variables, sizes, strict=True)
            within = both(*(below(Term(name, "Int"), size) for name, size in ranges))
            guarded = Term("=>" if self.head == "forall" else "and", "Bool", (within, body))
            return f"({self.head} ({' '.join(self.variables)}) {guarded.text})"
        text = " ".join([str(self.head), *(part.text for part in self.parts)])
        return f"({text})" if self.parts else text

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        own = frozenset([self.head] if isinstance(self.head, Symbol) else [])
        return own.union(*(part.symbols for part in self.parts))


def both(*parts: Value) -> Value:
    return connected("and", True, parts)


def either(*parts: Value) -> Value:
    return connected("or", False, parts)


def negation(part: Value) -> Value:
    return Term("not", "Bool", (part,)) if isinstance(part, Term) else not part


def implies(premise: Value, conclusion: Value) -> Value:
    if premise is False:
        return True
    if isinstance(premise, Term) and isinstance(conclusion, Term):
        return Term("=>", "Bool", (premise, conclusion))
    return either(negation(premise), conclusion)


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    if not isinstance(condition, Term):
        return then if condition else otherwise
    sorts = [lifted(value).sort for value in (then, otherwise)]
    sort = "Real" if "Real" in sorts else sorts[0]
    return Term("ite", sort, (condition, lifted(then, sort), lifted(otherwise, sort)))


def real(integer: Value) -> Value:
    return Term("to_real", "Real", (integer,)) if isinstance(integer, Term) else Fraction(integer)


def below(index: Value, size: Value) -> Value:
    """Whether 0 ≤ index < size."""
    if type(index) is type(size) is int:
        return 0 <= index < size
    return both(index >= 0, index < size)


def every(*sizes_and_body: Any) -> Value:
    """`every(m, k, lambda x, c: ...)` says it of all 0 ≤ x < m and 0 ≤ c < k."""
    return quantified("forall", sizes_and_body[:-1], sizes_and_body[-1])


def some(*sizes_and_body: Any) -> Value:
    return quantified("exists", sizes_and_body[:-1], sizes_and_body[-1])


def quantified(head: str, sizes: Sequence[Value], body: Function) -> Value:
    if Term not in map(type, sizes):
        cases = starmap(body, product(*map(range, sizes)))
        return connected("and" if head == "forall" else "or", head == "forall", cases)
    variables, formula = opened(body, len(sizes))
    parts = *(lifted(size, "Int") for size in sizes), lifted(formula, "Bool")
    return Term(head, "Bool", parts, variables)


def arity_of(function: Function) -> int:
    """The number of arguments that it needs."""
    if isinstance(function, Symbol):
        return function.arity
    parameters = inspect.signature(function).parameters.values()
    return sum(p.default is p.empty and p.kind is not p.VAR_POSITIONAL for p in parameters)


def opened(body: Function, arity: int) -> tuple[tuple[str, ...], Value]:
    """Call `body` on new variables. Their names hold their depth, so none is captured."""
    depth = _depth.get() + 1
    signature = inspect.signature(body)
    try:
        signature.bind(*range(arity))
    except TypeError:
        given = f"{arity_of(body)} argument{'s' * (arity_of(body) != 1)}"
        raise TypeError(f"this function takes {given}, but is given {arity}") from None
    letters = list(signature.parameters)
    if len(letters) != arity or not all(re.fullmatch("[a-z]{1,2}", each) for each in letters):
        letters = [f"x{i}" for i in range(arity)]
    names = tuple(f"?{letter}.{depth}" for letter in letters)
    token = _depth.set(depth)
    try:
        return names, body(*(Term(name, "Int") for name in names))
    finally:
        _depth.reset(token)


def lifted(value: Value, sort: Sort | None = None) -> Term:
    """A plain value as a term."""
    term = value if isinstance(value, Term) else _literal(value, real=sort == "Real")
    if sort not in (None, term.sort):
        raise TypeError(f"{_shown(term)} is not of sort {sort}, but {term.sort}")
    return term


def _shown(term: Term) -> str:
    return shorten(re.sub(r"[$?]", "", term.text), 60, placeholder=" …")


def _literal(value: bool | int | Fraction, real: bool) -> Term:
    if type(value) is int and not real:
        return _integer(value)
    if isinstance(value, bool):
        return Term(str(value).lower(), "Bool")
    if isinstance(value, float):
        raise TypeError(f"{value!r} is not exact; use an integer or a Fraction")
    if not isinstance(value, int | Fraction):
        raise TypeError(f"{value!r:.60} is not a formula or an exact number")
    real = real or isinstance(value, Fraction)
    size = Term(f"{abs(value.numerator)}{'.0' if real else ''}", "Real" if real else "Int")
    size = size if value.denominator == 1 else size / value.denominator
    signed: Term = size if value >= 0 else 0 - size
    return signed


@lru_cache(256)
def _integer(value: int) -> Term:
    size = Term(str(abs(value)), "Int")
    return size if value >= 0 else -size


def connected(head: str, unit: bool, parts: Iterable[Value]) -> Value:
    """A conjunction or a disjunction. It reads no further than a part that decides it."""
    terms = []
    for part in parts:
        if part is unit:
            continue
        if type(part) is bool:
            return part
        terms.append(lifted(part, "Bool"))
    return Term(head, "Bool", tuple(terms)) if len(terms) > 1 else terms[0] if terms else unit
