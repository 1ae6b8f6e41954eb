"""The longest run on each target of one instance, by whichever of the kernel's ways applies."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from clusterproof.algorithms import Partition
from clusterproof.algorithms.classes.intervals import cut_at
from clusterproof.algorithms.model import PAPER
from clusterproof.algorithms.shapes import SplitRule
from clusterproof.reports.records import Run
from clusterproof.verify.core.budget import tick
from clusterproof.verify.purity.images import key_of
from clusterproof.verify.recheck.callables import Game
from clusterproof.verify.recheck.kernel import split_rules
from clusterproof.verify.recheck.kernel.classes import cluster_counts
from clusterproof.verify.recheck.kernel.runs import Clusters, Failed, Request, called
from clusterproof.verify.recheck.kernel.split_rules import NoTree, Rule, Weight
from clusterproof.verify.recheck.kernel.walk import walk

ALWAYS_WALKED = 8
"""On so few points, even a split rule is walked, so that nothing about it is trusted."""

_AT_ONCE = 4096
"""How many targets to walk together. More would make each state's bit set large."""


class Longest(NamedTuple):
    targets: Sequence[Partition]
    costs: list[int]
    most_clusters: int
    by_split_tree: bool


def on_all_intervals(game: Game, run: Run) -> Longest | None:
    """By the split tree, if the learner has one. A target stands for all of its size."""
    m, given, rule = game.instance.m, run.instance.parameters, _rule_of(game)
    if rule is None or given.get("extended"):
        return None
    counts = cluster_counts(given, m)

    def weights(weight: Weight) -> list[int]:
        table = split_rules.on_intervals(rule, m, counts[-1] - 1, weight)
        return [table[k - 1] for k in counts]

    with suppress(NoTree, Failed):
        return _from_weights(run, [cut_at(range(1, k), m) for k in counts], weights)
    return None


def on_each_target(
    game: Game, run: Run, targets: Sequence[Partition], step: Callable[[], None]
) -> Longest:
    """`step` is called at each state that is walked."""
    if (rule := _rule_of(game)) is not None:
        on_target = partial(split_rules.on_target, cache(rule))
        with suppress(NoTree, Failed):
            return _from_weights(run, targets, lambda w: [on_target(t, w) for t in targets])
    # States that Python tells apart stay apart, whatever the engines' key makes of them.
    learner = game.plain_learner._replace(key=lambda state: (state, key_of(state)))
    costs: list[int] = []
    most_clusters = 0
    for first in range(0, len(targets), _AT_ONCE):
        some = targets[first : first + _AT_ONCE]
        allowing = partial(_stepping, step, game.allowing(some))
        cost_of = partial(_cost, run.count)
        walked = walk(learner, game.rules(run.max_clusters), some, allowing, cost_of)
        costs += walked.longest
        most_clusters = max(most_clusters, walked.most_clusters)
    return Longest(targets, costs, most_clusters, by_split_tree=False)


def _from_weights(
    run: Run, targets: Sequence[Partition], weights: Callable[[Weight], list[int]]
) -> Longest:
    """A split costs itself, and a merge for each cluster that it adds, but for the k that stay."""
    split, merge = (_cost(run.count, Request(kind, ())) for kind in ("split", "merge"))
    totals = weights(lambda parts: split + merge * (parts - 1))
    costs = [total - merge * (len(t) - 1) for total, t in zip(totals, targets, strict=True)]
    return Longest(targets, costs, 1 + max(weights(lambda parts: parts - 1)), by_split_tree=True)


def _rule_of(game: Game) -> Rule | None:
    learner = game.learner
    unwatched = game.interaction == PAPER and game.invariant is None
    if type(learner) is not SplitRule or not unwatched or game.instance.m <= ALWAYS_WALKED:
        return None

    def rule(cluster: tuple[int, ...]) -> list[tuple[int, ...]]:
        tick()
        parts: list[tuple[int, ...]] = called(lambda: list(map(tuple, learner.rule(cluster))))
        return parts

    return rule


def _stepping(
    step: Callable[[], None],
    allowing: Callable[[Clusters, int], Iterable[tuple[Request, int]]],
    proposal: Clusters,
    space: int,
) -> Iterable[tuple[Request, int]]:
    step()
    return allowing(proposal, space)


def _cost(count: str, request: Request) -> int:
    return int(count in ("requests", f"{request.kind}s"))
