"""Telling states apart by their content.

A state's own `==` is not enough. It may ignore a field, it cannot see mutation, and equal
frozensets may iterate in different orders.
"""

import marshal
from collections.abc import Iterator
from functools import cached_property
from types import BuiltinFunctionType, FunctionType
from typing import Any

from clusterproof.algorithms import Instance, Targets
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.running.budget import OutOfBudget

_ATOMS = {int, float, complex, bool, str, bytes, type(None)}
_BY_IDENTITY = (type, FunctionType, BuiltinFunctionType, Instance, Purity, Targets)
_FROZENSET = b">"  # marshal's tag


def key_of(state: Any) -> Any:
    """The state itself if it is only tuples, numbers and text, and otherwise its image."""
    try:
        if _FROZENSET not in marshal.dumps(state, 2):
            return state
    except ValueError:
        pass
    return image(state)


def hashable_key(state: Any) -> Any:
    """The key of a state, or a TypeError if the state cannot be hashed."""
    key = key_of(state)
    if key is not state:
        hash(state)
    return key


def alike(first: Any, second: Any) -> bool:
    """Whether two answers to one question agree. Each may hold its own copy of a helper."""
    try:
        if first == second:
            return True
    except Exception:
        pass  # an array has no truth value
    return bool(image(first, outline=True) == image(second, outline=True))


def image(thing: Any, *, outline: bool = False) -> Any:
    """All that an object holds, in the order that it would iterate, as nested tuples.

    Functions, classes, locks and the like have no content to compare. They show their identity,
    or in an outline just their type.
    """
    visited: dict[int, tuple[int, Any]] = {}

    def of(x: Any) -> Any:
        kind = type(x)
        if kind in _ATOMS:
            return x
        if kind is tuple:
            return x if _ATOMS.issuperset(map(type, x)) else tuple(map(of, x))
        if kind is frozenset or kind is set:
            return kind, of(tuple(x))
        if id(x) in visited:
            return id, visited[id(x)][0]
        content = _content(x)
        if content is None:
            return kind, None if outline else id(x)
        visited[id(x)] = len(visited), x
        return kind, of(content)

    try:
        return of(thing)
    except RecursionError:
        raise OutOfBudget("the learner's state is nested too deeply to compare") from None


def _content(x: Any) -> tuple[Any, ...] | None:
    """What a copy of the object would be made from."""
    if type(x) is list or type(x) is dict:
        return tuple(x.items() if type(x) is dict else x)
    try:
        recipe = "" if isinstance(x, _BY_IDENTITY) else x.__reduce_ex__(4)
    except Exception:
        return None
    if isinstance(recipe, str):
        return None
    parts = [tuple(part) if isinstance(part, Iterator) else part for part in recipe[1:]]
    if parts[1:] and type(parts[1]) is dict:
        # A cached property appears when it is first read, which changes nothing.
        fields = parts[1].items()
        parts[1] = (
            tuple(
                (name, value)
                for name, value in fields
                if not isinstance(getattr(type(x), str(name), None), cached_property)
            )
            or None
        )
    return tuple(parts)
