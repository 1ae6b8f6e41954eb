"""What a learner must be for a search over its states to mean anything: pure and repeatable."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from clusterproof.algorithms import BadInput
from clusterproof.algorithms.shapes import RestartRule, SplitRule
from clusterproof.verify.inputs.code import definition_line
from clusterproof.verify.recheck.images import alike, image

Answer = TypeVar("Answer")

_MEMO: Any = type(cache(id))


class Breach(BadInput):
    """The learner is not a pure function of its state, so no verdict on it would be sound."""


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

    def checked(*arguments: Any) -> Answer:
        first, second = function(*arguments), function(*arguments)
        if not alike(first, second):
            raise nondeterministic(learner, "update")
        return first

    return checked


def forget(learner: Any) -> None:
    """Empty the memos on a learner's methods, which may hold answers for another instance."""
    for author in (learner, learner.rule) if type(learner) is RestartRule else (learner,):
        for home in (author, *type(author).__mro__[:-1]):
            for member in getattr(home, "__dict__", {}).values():
                if isinstance(member, _MEMO):
                    member.cache_clear()


@contextmanager
def nothing_hidden(learner: Any) -> Iterator[None]:
    """Refuse a learner that, within the block, changes itself or draws on global randomness."""
    before, dice = image(learner, outline=True), global_randomness()
    yield
    if image(learner, outline=True) != before:
        advice = "keep all that changes in the state, and memos in functools.cache"
        raise breach(learner, "update", f"own attributes were mutated during a run; {advice}")
    if global_randomness() != dice:
        advice = "draw from a random.Random(seed) made inside the call"
        raise breach(
            learner, "update", f"code is nondeterministic: it uses global randomness; {advice}"
        )


def global_randomness() -> tuple[Any, ...]:
    """The state of Python's and NumPy's shared generators."""
    numpy_state: Any = np.random.get_state()
    return random.getstate(), numpy_state[1].tobytes(), numpy_state[2]
