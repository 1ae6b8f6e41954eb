"""Symbolic reals. Arithmetic is exact, a comparison forks the path, and all else is an escape."""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

import numpy as np

from clusterproof.verify.axioms.engines.symbolic.frames import asker, at, is_watched
from clusterproof.verify.axioms.engines.symbolic.paths import Explorer
from clusterproof.verify.axioms.engines.symbolic.polynomials import (
    ONE,
    add,
    constant,
    multiply,
    negate,
)
from clusterproof.verify.axioms.engines.symbolic.space import Case, Ratio, Relation
from clusterproof.verify.core.solver import Term

MOST_EXPONENT = 8
_OPPOSITES: dict[Relation, Relation] = {"<": "<=", "<=": "<", "==": "!=", "!=": "=="}


def _escaping(doing: str) -> Callable[..., NoReturn]:
    return lambda self, *_: self.escape(doing)


class Real:
    """A ratio of polynomials in the distances."""

    __slots__ = ("_explorer", "ratio")

    def __init__(self, explorer: Explorer, ratio: Ratio) -> None:
        self._explorer, self.ratio = explorer, ratio

    def __add__(self, other: Any) -> Any:
        if (ratio := self._lift(other)) is None:
            return other if _is_infinite(other) else self._foreign(other)
        (a, b), (c, d) = self.ratio, ratio
        if b == d:
            return Real(self._explorer, (add(a, c), b))
        return Real(self._explorer, (add(multiply(a, d), multiply(c, b)), multiply(b, d)))

    def __mul__(self, other: Any) -> Any:
        if (ratio := self._lift(other)) is None:
            return self._foreign(other)
        (a, b), (c, d) = self.ratio, ratio
        return Real(self._explorer, (multiply(a, c), multiply(b, d)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Real":
        return Real(self._explorer, (negate(self.ratio[0]), self.ratio[1]))

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> Any:
        return -(-self + other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        if (ratio := self._lift(other)) is None:
            return self._foreign(other)
        return self * Real(self._explorer, ratio)._inverse()

    def __rtruediv__(self, other: Any) -> Any:
        return self._inverse() * other

    def __pow__(self, exponent: Any) -> Any:
        if type(exponent) is Real or exponent not in range(-MOST_EXPONENT, MOST_EXPONENT + 1):
            self.escape("takes a root or a high power of a distance")
        base = self if exponent > 0 else self._inverse()
        return reduce(operator.mul, [base] * abs(int(exponent)), 1)

    def __lt__(self, other: Any) -> Any:
        return self._compare("<", other)

    def __le__(self, other: Any) -> Any:
        return self._compare("<=", other)

    def __gt__(self, other: Any) -> Any:
        return self._compare("<", other, swap=True)

    def __ge__(self, other: Any) -> Any:
        return self._compare("<=", other, swap=True)

    def __eq__(self, other: Any) -> Any:
        return other is not None and self._compare("==", other)

    def __ne__(self, other: Any) -> Any:
        return other is None or self._compare("!=", other)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __deepcopy__(self, memo: Any = None) -> "Real":
        return self

    __copy__ = __deepcopy__

    __float__ = __complex__ = _escaping("converts a distance to a float")
    __int__ = __index__ = __round__ = _escaping("rounds a distance")
    __trunc__ = __floor__ = __ceil__ = __int__
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = __int__
    __rpow__ = _escaping("uses a distance as an exponent")
    __hash__ = _escaping("hashes a distance")
    __repr__ = __str__ = __format__ = _escaping("formats a distance")
    __reduce__ = __reduce_ex__ = _escaping("pickles a distance")

    def __getattr__(self, name: str) -> NoReturn:
        # NumPy asks after its protocols, and `mean` after a dtype that it can do without.
        if name.startswith("__") or (name == "dtype" and not is_watched(sys._getframe(1))):
            raise AttributeError(name)
        self.escape(f"needs `{name}` of a distance")

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        if is_watched(asker(sys._getframe(1))):
            self.escape("asks for the type of a distance")
        return Real

    def first_least(self, values: Sequence[Any]) -> int:
        if not (finite := self._finite(values)):
            return next(i for i, value in enumerate(values) if _is_infinite(value) and value < 0)
        ratios = tuple(finite)

        def case(i: int) -> Case:
            a = ratios[i]
            facts: list[tuple[Ratio, Relation, Ratio]]
            facts = [(a, "<" if j < i else "<=", b) for j, b in enumerate(ratios) if j != i]
            return Case(self._explorer.space, facts)

        return finite[
            ratios[self._explorer.choose(ratios, lambda: [*map(case, range(len(ratios)))])]
        ]

    def least_of(self, values: Sequence[Any]) -> Any:
        finite = self._finite(values)
        if len(finite) < 2 or any(bottom != ONE for _, bottom in finite):
            return values[self.first_least(values)]
        tops = tuple(sorted(top for top, _ in finite))
        return Real(self._explorer, (self._explorer.space.minimum(tops), ONE))

    def escape(self, doing: str) -> NoReturn:
        self._explorer.escape(f"it {doing}{at(sys._getframe())}")

    def _finite(self, values: Sequence[Any]) -> dict[Ratio, int]:
        """The first position of each value that could be the least; none if one is -infinity."""
        firsts: dict[Ratio, int] = {}
        for i, value in enumerate(values):
            if (ratio := self._lift(value)) is not None:
                firsts.setdefault(ratio, i)
            elif not _is_infinite(value):
                self.escape("compares a distance with what is not a number")
            elif value < 0:
                return {}
        return firsts

    def _inverse(self) -> "Real":
        top, bottom = self.ratio
        if len(top) == 1 and not top[0][0]:
            return Real(self._explorer, (multiply(bottom, constant(1 / Fraction(top[0][1]))), ONE))
        if self > 0:
            return Real(self._explorer, (bottom, top))
        if not self < 0:
            self.escape("can divide by zero")
        return Real(self._explorer, (negate(bottom), negate(top)))

    def _compare(self, relation: Relation, other: Any, swap: bool = False) -> Any:
        if (ratio := self._lift(other)) is None:
            if not _is_infinite(other):
                return self._foreign(other)
            return relation == "!=" or (relation != "==" and bool(other > 0) != swap)
        a, b = (ratio, self.ratio) if swap else (self.ratio, ratio)
        if a == b:
            return relation in ("<=", "==")
        explorer, space = self._explorer, self._explorer.space

        def decide() -> bool:
            facts = (a, relation, b), (b, _OPPOSITES[relation], a)
            return not explorer.choose(facts[0], lambda: [Case(space, [f]) for f in facts])

        return Condition(space.relation(a, relation, b), decide) if explorer.lazy else decide()

    def _lift(self, value: Any) -> Ratio | None:
        kind = type(value)
        if kind is Real:
            if value._explorer is not self._explorer:
                self.escape("keeps distances from one call to the next")
            return value.ratio  # type: ignore[no-any-return]
        if issubclass(kind, int | np.integer | np.bool_):
            return constant(int(value)), ONE
        if kind is Fraction or (issubclass(kind, float | np.floating) and math.isfinite(value)):
            return constant(Fraction(*value.as_integer_ratio())), ONE
        return None

    def _foreign(self, other: Any) -> Any:
        if not isinstance(other, np.ndarray):
            self.escape("combines a distance with what is not a finite number")
        return NotImplemented


class Condition:
    """A comparison in an axiom. It forks the path only if Python needs its truth."""

    def __init__(self, term: Term, decide: Callable[[], bool]) -> None:
        self.term, self._decide = term, decide

    def __bool__(self) -> bool:
        return self._decide()

    def __eq__(self, other: Any) -> Any:
        return self._with(operator.eq, other)

    def __ne__(self, other: Any) -> Any:
        return self._with(operator.ne, other)

    def __and__(self, other: Any) -> Any:
        return self._with(operator.and_, other)

    def __or__(self, other: Any) -> Any:
        return self._with(operator.or_, other)

    __rand__, __ror__ = __and__, __or__

    def _with(self, connective: Callable[[Any, Any], Any], other: Any) -> Any:
        if not isinstance(other, Condition):
            return connective(bool(self), other)
        term = connective(self.term, other.term)
        return Condition(term, lambda: bool(connective(bool(self), bool(other))))


def _is_infinite(value: Any) -> bool:
    return issubclass(type(value), float | np.floating) and math.isinf(value)
