"""A strategy as a learner, from a result or from a saved file."""

from pathlib import Path
from typing import Any

from clusterproof.algorithms import BadInput
from clusterproof.algorithms.learners.strategy import Follower
from clusterproof.reports.records import Result
from clusterproof.reports.records.strategy import Strategy
from clusterproof.verify.inputs.class_file import is_class_file
from clusterproof.verify.running.saved import open_saved

LIVE_STRATEGY = "a strategy"


def strategy_name(learner: Any) -> str | None:
    """What to call a learner that is given as a strategy, and None for any other."""
    if isinstance(learner, Strategy | Result):
        return LIVE_STRATEGY
    return str(learner) if is_class_file(learner) else None


def follower(source: Strategy | Result | str | Path) -> Follower:
    """The learner that plays a strategy. A result or a saved file must hold just one."""
    strategy = source if isinstance(source, Strategy) else _only_strategy(source)
    replies = {
        (number, tuple(reply.positions)): reply.next
        for number, node in enumerate(strategy.nodes)
        for reply in node.replies
    }
    if not all(0 <= number < len(strategy.nodes) for number in (0, *replies.values())):
        raise BadInput("the strategy leads to a node that it does not have")
    proposals = [tuple(map(tuple, node.proposal)) for node in strategy.nodes]
    return Follower(strategy.instance.m, proposals, replies)


def _only_strategy(source: Result | str | Path) -> Strategy:
    results = [source] if isinstance(source, Result) else open_saved(Path(source))
    found = [part.strategy for whole in results for part in whole.walk() if part.strategy]
    if len(found) != 1:
        name = "the result" if isinstance(source, Result) else source
        raise BadInput(
            f"{name} holds {len(found)} strategies, and a learner is one cell's result of `optimal`"
        )
    return found[0]
