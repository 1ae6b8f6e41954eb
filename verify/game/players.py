"""The learner and the user as they are named, built with their `--set` options."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from clusterproof.algorithms import BadInput, Learner
from clusterproof.algorithms.model import Interaction
from clusterproof.algorithms.shapes import RestartRule, SplitRule
from clusterproof.verify.core.catalog import LEARNERS, USERS
from clusterproof.verify.game.saved_strategy import follower, strategy_name
from clusterproof.verify.inputs.code import call, keywords

_METHODS = ("start", "propose", "update")
_RESTART_METHODS = ("start", "base", "after_split")


def learner_name(learner: Any) -> str:
    if name := strategy_name(learner):
        return name
    return LEARNERS.name(learner.rule if isinstance(learner, SplitRule | RestartRule) else learner)


def players(learner: Any, user: Any, settings: Mapping[str, Any]) -> tuple[Learner, Interaction]:
    """Build both. Each setting goes to whichever of the two can take it, and one must."""
    found = follower(learner) if strategy_name(learner) else LEARNERS.resolve(learner)
    built_learner, taken = _learner(found, learner_name(learner), settings)
    built_user, also_taken = build_user(user, settings)
    if unused := settings.keys() - taken - also_taken:
        raise BadInput(f"neither the learner nor the user has a setting {min(unused)}")
    return built_learner, built_user


def build_user(user: Any, settings: Mapping[str, Any]) -> tuple[Interaction, set[str]]:
    """A user, from a function `legal(request, proposal, target)` or a class with that method.

    The class may also have the other parts of an `Interaction`.
    """
    name, user, taken = USERS.name(user), USERS.resolve(user), {}
    if isinstance(user, type):
        user = call(user, name, taken := keywords(user, settings))
    legal = getattr(user, "legal", user)
    if not callable(legal):
        raise BadInput(f"{name} is not a user: it needs legal(request, proposal, target)")
    bound, also_taken = _with_options(legal, name, ("request", "proposal", "target"), settings)
    parts = {
        part: getattr(user, part) for part in ("requests", "must_cover") if hasattr(user, part)
    }
    return Interaction(bound, **parts), {*taken, *also_taken}


def _learner(learner: Any, name: str, settings: Mapping[str, Any]) -> tuple[Learner, set[str]]:
    taken: dict[str, Any] = {}
    if type(learner) is SplitRule:
        rule, used = _with_options(learner.rule, name, ("cluster",), settings)
        return (SplitRule(rule) if used else learner), used
    if isinstance(learner, type) or (callable(learner) and not hasattr(learner, "propose")):
        if inspect.isfunction(learner) and "cluster" in inspect.signature(learner).parameters:
            raise BadInput(f"{name} is a plain function; decorate it with @split_rule")
        learner = call(learner, name, taken := keywords(learner, settings))
    author, methods = learner, _METHODS
    if isinstance(learner, RestartRule):
        author, methods = learner.rule, _RESTART_METHODS
    if missing := [method for method in methods if not callable(getattr(author, method, None))]:
        hint = "; decorate a restart rule with @restart_rule" if hasattr(learner, "base") else ""
        raise BadInput(f"{name} is not a learner: it has no {' or '.join(missing)} method{hint}")
    return learner, set(taken)


def _with_options(
    function: Callable[..., Any], name: str, given: tuple[str, ...], settings: Mapping[str, Any]
) -> tuple[Callable[..., Any], set[str]]:
    """Bind the settings that a function takes after its `given` arguments."""
    taken = keywords(function, settings)
    try:
        inspect.signature(function).bind(*given, **taken)
    except TypeError as error:
        raise BadInput(f"{name} cannot be called on ({', '.join(given)}): {error}") from None
    return (partial(function, **taken) if taken else function), set(taken)
