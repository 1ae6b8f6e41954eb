"""What a learner must be for a search over its states to mean anything: pure and repeatable."""

import pickle
import random
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from types import BuiltinFunctionType, FunctionType
from typing import Any, TypeVar

import numpy as np

from clusterproof.algorithms import BadInput, Instance, Targets
from clusterproof.algorithms.shapes import RestartRule, SplitRule
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.inputs.code import definition_line
from clusterproof.verify.running.budget import OutOfBudget

Answer = TypeVar("Answer")

_BY_IDENTITY = (type, FunctionType, BuiltinFunctionType, Instance, Purity, Targets)


class Breach(BadInput):
    """The learner is not a pure function of its state, so no verdict on it would be sound."""


class Image(bytes):
    """All that an object holds, in the order that it would iterate."""

    __slots__ = ()

    def __hash__(self) -> int:
        return bytes.__hash__(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Image) and bytes.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class Camera(pickle.Pickler):
    """Tells states apart by content, and so notices mutation. No image is ever unpickled.

    A state's own `==` is not enough: it may ignore a field, and equal frozensets may iterate
    in different orders.
    """

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self.write = self._chunks.append
        self._plain = self._identities = True
        # Protocol 3 sends frozensets through `reducer_override`.
        super().__init__(self, protocol=3)
        self.fast = True  # with no memo, sharing between parts leaves no trace

    def key(self, state: Any) -> Hashable:
        """The state itself if it is only tuples, numbers and text, and otherwise its image."""
        self._plain = True
        chunks = self._chunks
        try:
            self.dump(state)
        except (ValueError, RecursionError):
            self._dump_with_cycles(state)
        key = state if self._plain else Image(b"".join(chunks))
        chunks.clear()
        return key

    def image(self, thing: Any) -> Image:
        image = self.key((id, thing))  # with a function in it, nothing is plain
        assert isinstance(image, Image)
        return image

    def alike(self, first: Any, second: Any) -> bool:
        """Whether two answers to one question agree. Each may hold its own copy of a helper."""
        return self.outline(first) == self.outline(second)

    def outline(self, thing: Any) -> Image:
        """An image in which an object that is known only by identity shows just its type."""
        self._identities = False
        try:
            return self.image(thing)
        finally:
            self._identities = True

    def reducer_override(self, thing: Any) -> Any:
        self._plain = False
        if thing is id:
            return NotImplemented
        if not isinstance(thing, _BY_IDENTITY):
            try:
                if not isinstance(recipe := thing.__reduce_ex__(3), str):
                    return _content(thing, *recipe)
            except Exception:
                pass  # a module, a lock or the like, with no content to compare
        return id, (id(thing if self._identities else type(thing)),)

    def _dump_with_cycles(self, thing: Any) -> None:
        self._chunks.clear()
        self.fast = False
        try:
            self.dump(thing)
        except RecursionError:
            raise OutOfBudget("the learner's state is nested too deeply to compare") from None
        finally:
            self.fast = True
            self.clear_memo()


def _content(thing: Any, _maker: Any, arguments: Any, *rest: Any) -> Any:
    """A pickle recipe that lists an object's parts after the object, which a cycle needs."""
    parts = [list(part) if isinstance(part, Iterator) else part for part in rest]
    return id, (id(type(thing)),), (arguments, parts)


def where(learner: Any, method: str) -> str | None:
    """The line of the user's file that does the work of `start`, `propose` or `update`."""
    if type(learner) is SplitRule:
        return definition_line(learner.rule)
    if type(learner) is RestartRule:
        learner = learner.rule
        method = {"propose": "base", "update": "after_split"}.get(method, method)
    return definition_line(getattr(learner, method))


def breach(learner: Any, method: str, what: str) -> Breach:
    line = where(learner, method)
    return Breach(f"the learner's {what}{f' (see {line})' if line else ''}")


def nondeterministic(learner: Any, method: str) -> Breach:
    what = "gave two answers to the same question; it must depend on its arguments alone"
    return breach(learner, method, f"code is nondeterministic: it {what}")


def mutated(learner: Any, method: str) -> Breach:
    return breach(learner, method, "state was mutated; build a new state and leave the old one")


def require_hashable(learner: Any, method: str, state: Any) -> None:
    try:
        hash(state)
    except TypeError as error:
        advice = "use tuples, frozensets or frozen dataclasses"
        raise breach(learner, method, f"state is not hashable ({error}); {advice}") from None


def twice(learner: Any, function: Callable[..., Answer]) -> Callable[..., Answer]:
    """Wrap the author's way of updating, so that each call is made twice and compared."""
    camera = Camera()

    def checked(*arguments: Any) -> Answer:
        first, second = function(*arguments), function(*arguments)
        if first != second and not camera.alike(first, second):
            raise nondeterministic(learner, "update")
        return first

    return checked


@contextmanager
def nothing_hidden(learner: Any) -> Iterator[None]:
    """Refuse a learner that, within the block, changes itself or draws on global randomness."""
    camera = Camera()
    before, dice = camera.outline(learner), _dice()
    yield
    if camera.outline(learner) != before:
        advice = "keep all that changes in the state, and memos in functools.cache"
        raise breach(learner, "update", f"own attributes were mutated during a run; {advice}")
    if _dice() != dice:
        advice = "draw from a random.Random(seed) made inside the call"
        raise breach(
            learner, "update", f"code is nondeterministic: it uses global randomness; {advice}"
        )


def _dice() -> tuple[Any, ...]:
    numpy_state: Any = np.random.get_state()
    return random.getstate(), numpy_state[1].tobytes(), numpy_state[2]
