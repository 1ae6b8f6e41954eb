"""The unknowns of a statement and its definitions, here with the values of one real case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from clusterproof.verify.proofs.logic import Function, Sort, Value, arity_of, choose

Named = Mapping[str, Value]
"""Formulas, each under a phrase that says what it means."""


@dataclass(frozen=True)
class Sum:
    """`total(n)` is the sum of `total.term(i)` over 0 ≤ i < n. Further arguments go to both."""

    term: Function
    partial: Function

    def __call__(self, n: Value, *rest: Value) -> Value:
        return self.partial(n, *rest)

    def at(self, *rest: Value) -> "Sum":
        """One sum of a family."""
        return Sum(lambda i: self.term(i, *rest), lambda n: self.partial(n, *rest))


class Symbols:
    """Every unknown is `given`, so formulas are computed. An `Argument` keeps them symbolic."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.given = given

    def constant(self, name: str, *, sort: Sort = "Int") -> Value:
        return self.given[name]

    def function(self, name: str, arity: int = 1, *, sort: Sort = "Int") -> Function:
        function: Function = self.given[name]
        return function

    def define(self, name: str, body: Function, *, arity: int | None = None) -> Function:
        """A name for a function of integers. Solvers match on names far better than on terms."""
        return cache(body)

    def recursive(
        self, name: str, base: Function, step: Function, *, arity: int = 1, sort: Sort = "Int"
    ) -> Function:
        """f(n, *rest) is `base(*rest)` up to 0, and f(j + 1, *rest) is `step(before, j, *rest)`.

        `before(*others)` is f(j, *others).
        """

        @cache
        def function(n: int, *rest: int) -> Value:
            if n <= 0:
                return base(*rest)
            return step(lambda *others: function(n - 1, *others), n - 1, *rest)

        return function

    def sum(self, name: str, term: Function, *, sort: Sort = "Int") -> Sum:
        """The sums of `term(i, *rest)` over i."""
        return Sum(term, self._sums(name, term, arity_of(term), sort))

    def count(self, name: str, holds: Function) -> Sum:
        """The numbers of i for which `holds(i, *rest)`."""

        def term(*arguments: Value) -> Value:
            return choose(holds(*arguments), 1, 0)

        return Sum(term, self._sums(name, term, arity_of(holds), "Int"))

    def _sums(self, name: str, term: Function, arity: int, sort: Sort) -> Function:
        def step(before: Function, j: Value, *rest: Value) -> Value:
            return before(*rest) + term(j, *rest)

        return self.recursive(name, lambda *_: 0, step, arity=arity, sort=sort)


def table(values: Sequence[Value]) -> Function:
    """A list as a function of all integers. Formulas are computed eagerly, so it must answer
    outside the list too, where it is 0."""

    def at(i: Value) -> Value:
        if isinstance(i, int):
            return values[i] if 0 <= i < len(values) else 0
        found = 0
        for position, value in enumerate(values):
            found = choose(i == position, value, found)
        return found

    return at
