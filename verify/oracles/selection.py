"""The oracles by name, and the choice that `auto` makes."""

from collections.abc import Callable
from importlib import import_module

from clusterproof.algorithms.classes.intervals import ExtendedIntervals
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.model import paper_user
from clusterproof.algorithms.shapes import RestartRule, SplitRule
from clusterproof.verify.oracles import exhaustive, restart_rule, split_rule
from clusterproof.verify.oracles.batches import MOST_TARGETS
from clusterproof.verify.oracles.question import Match
from clusterproof.verify.oracles.tally import Tally

Engine = Callable[[Match, Tally], None]

_BY_SHAPE: dict[type, Engine] = {SplitRule: split_rule.search, RestartRule: restart_rule.search}


def consult(tally: Tally) -> None:
    """Put the question to the oracle that it names."""
    question = tally.question
    (_elsewhere("adversary") if question.adversary else ORACLES[question.oracle])(tally)


def _elsewhere(module: str) -> Callable[[Tally], None]:
    """An oracle that is slow to import, and so is loaded when it is asked."""
    return lambda tally: import_module(f"{__package__}.{module}").search(tally)


def auto(tally: Tally) -> None:
    """The fastest exact engine that runs the learner's code; or if none can finish, an encoding."""
    try:
        _by_shape(tally)
    except PastLimit:
        if tally.longest is not None or not _encoded(tally):
            raise
        if not tally.question.share[0]:  # the first share covers everything
            ORACLES["smt"](tally)


def _by_shape(tally: Tally) -> None:
    for match in tally.matches():
        # The shortcuts hold for the paper's user, and skip transitions that an invariant needs.
        shortcut = match.user is paper_user and match.invariant is None
        engine = _BY_SHAPE.get(type(match.learner)) if shortcut else None
        # Under a time limit an engine would settle for a lower bound, where z3 may be exact.
        targets = match.instance.targets
        if type(targets) is ExtendedIntervals and targets.size > MOST_TARGETS and _encoded(tally):
            raise PastLimit
        (engine or exhaustive.search)(match, tally)


def _encoded(tally: Tally) -> bool:
    return bool(import_module(f"{__package__}.smt").stands_in(tally.question))


def unreduced(tally: Tally) -> None:
    for match in tally.matches():
        exhaustive.search(match, tally)


ORACLES: dict[str, Callable[[Tally], None]] = {
    "auto": auto,
    "exhaustive": unreduced,
    "smt": _elsewhere("smt"),
    "random": _elsewhere("sampling"),
}
