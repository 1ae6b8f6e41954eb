"""Putting a clustering function under the purity guard.

The search goes on after a breach, so that it can still show the function giving two answers.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from clusterproof.verify.purity.guard import Guard
from clusterproof.verify.purity.watch import Watch

Value = TypeVar("Value")

FUNCTION = "the function"

_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def guarding(function: Any, parameters: Mapping[str, Any]) -> Iterator[Guard]:
    """Afterwards, the guard has the `breach`, if there was one."""
    guard = Guard({FUNCTION: function, **parameters}, patient=True)
    with guard.running():
        token = _watch.set(Watch(guard, FUNCTION, {}))
        try:
            yield guard
        finally:
            _watch.reset(token)


def recorded(call: Callable[..., Value]) -> Callable[..., Value]:
    """A way of calling the function, which the guard can repeat."""
    watch = _watch.get()
    return call if watch is None else watch.calling(FUNCTION, call)
