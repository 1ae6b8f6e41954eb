"""Comparisons that work on numbers, and split symbolic distances into few cases.

Python's `min` and `sorted` work on symbols too, but each comparison that they make is a case.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")


class SymbolicNumber(Protocol):
    """What a symbolic number offers besides arithmetic."""

    def first_least(self, values: Sequence[Any]) -> int:
        """The position of the first least value, with one case for each answer."""

    def least_of(self, values: Sequence[Any]) -> Any:
        """The least value, with no cases."""


def argmin(values: Iterable[Any]) -> int:
    """The position of the least value. A tie goes to the first."""
    values = list(values)
    if (symbol := _symbol(values)) is not None:
        return symbol.first_least(values)
    return min(range(len(values)), key=values.__getitem__)


def argmax(values: Iterable[Any]) -> int:
    """The position of the greatest value. A tie goes to the first."""
    return argmin(-value for value in values)


def least(values: Iterable[Any]) -> Any:
    """The least value."""
    values = list(values)
    return min(values) if (symbol := _symbol(values)) is None else symbol.least_of(values)


def greatest(values: Iterable[Any]) -> Any:
    """The greatest value."""
    return -least(-value for value in values)


def ascending(
    items: Iterable[Item], key: Callable[[Item], Any], wanted: Callable[[Item], bool]
) -> Iterator[Item]:
    """The items by rising key, ties in their given order, leaving out those no longer wanted.

    An item that is once unwanted must stay so. Symbols are ordered only as far as they are used.
    """
    items = list(items)
    if _symbol(map(key, items)) is None:
        yield from filter(wanted, sorted(items, key=key))
    else:
        while items := list(filter(wanted, items)):
            yield items.pop(argmin(map(key, items)))


def same_ranking(first: Sequence[Any], second: Sequence[Any]) -> Iterator[Any]:
    """Conditions that all hold just when two lists are ordered alike, ties included."""
    both = list(zip(first, second, strict=True))
    # Numbers can be sorted, and then neighbours suffice.
    rivals = pairwise(sorted(both)) if _symbol(first) is None else combinations(both, 2)
    for (a, x), (b, y) in rivals:
        yield (a < b) == (x < y)
        yield (b < a) == (y < x)


def _symbol(values: Iterable[Any]) -> SymbolicNumber | None:
    values = list(values)
    kinds = [kind for kind in set(map(type, values)) if hasattr(kind, "first_least")]
    return next(value for value in values if type(value) in kinds) if kinds else None
