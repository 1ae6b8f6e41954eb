"""The exact engine for split rules.

A merged cluster is pure and is never split, so the splits are those of the impure nodes of one
fixed tree, in any order. The merges then number the leaves less the target's clusters.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import chain, islice
from operator import index

import numpy as np

from clusterproof.algorithms import Cluster, Learner, Partition, Proposal, Request, Split
from clusterproof.algorithms.classes.intervals import Intervals, cut_at
from clusterproof.algorithms.shapes import SplitRule
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.core.budget import tick
from clusterproof.verify.game import contract
from clusterproof.verify.game.cell import Match, WorstCaseCell
from clusterproof.verify.game.engines import exhaustive
from clusterproof.verify.game.engines.batches import batches
from clusterproof.verify.game.engines.candidates import Candidate, LearnerFailed
from clusterproof.verify.game.engines.split_tree import SplitTree
from clusterproof.verify.game.engines.tally import RunTally
from clusterproof.verify.game.replay import Chooser, play
from clusterproof.verify.inputs.code import FAULTS
from clusterproof.verify.purity.breach import Breach

Parts = Callable[[Cluster], list[Cluster]]


class Unsplit(Exception):
    """The premise fails: the rule does not partition this cluster into two or more parts."""

    def __init__(self, cluster: Cluster, target: Partition | None = None) -> None:
        super().__init__()
        self.cluster, self.target = cluster, target


def objection(cell: WorstCaseCell) -> str | None:
    return cell.unless_shaped(SplitRule, "a split rule")


def search(tally: RunTally) -> None:
    for match in tally.matches():
        _search_match(match, tally)


def _search_match(match: Match, tally: RunTally) -> None:
    tally.oracle = "split-rule"
    targets, parts = match.instance.targets, checked_parts(match.learner)
    counted = tally.cases
    try:
        tree = None
        if type(targets) is Intervals and targets.counts[-1] > 1 and not tally.each_target(match):
            tree = SplitTree.grown(match.instance.m, parts)
        if tree is not None:
            _all_at_once(tree, match, tally)
        else:
            remembered = cache(parts)
            for batch in batches(match, tally):
                _target_by_target(batch, remembered, match, tally)
    except Unsplit as broken:
        target = broken.target or _cutting(broken.cluster, match)
        candidate = Candidate(match, target, partial(_down_to, broken.cluster))
        if play(match, target, candidate.chooser()).failure is not None:
            raise LearnerFailed(candidate) from None
        tally.note(
            "The split rule's parts do not partition a cluster, so every state was searched."
        )
        tally.cases = counted
        exhaustive.search_match(match, tally)


def checked_parts(learner: Learner) -> Parts:
    """The rule as a function that raises `Unsplit` where the premise fails."""
    assert type(learner) is SplitRule
    return partial(_checked, contract.twice(learner, learner.parts))


def _checked(split: Parts, cluster: Cluster) -> list[Cluster]:
    try:
        parts = split(cluster)
        points = sorted(map(index, chain.from_iterable(parts)))
    except (MemoryError, Breach):
        raise
    except FAULTS:
        raise Unsplit(cluster) from None
    if len(parts) < 2 or tuple(points) != cluster:
        raise Unsplit(cluster)
    return parts


def _all_at_once(tree: SplitTree, match: Match, tally: RunTally) -> None:
    if match.share[0]:
        return  # the first share covers every target
    m, targets = match.instance.m, match.instance.targets
    gained, cuts = tree.heaviest(targets.counts, lambda parts: parts - 1, 0)
    _hold_clusters(1 + gained, cut_at(cuts, m), match, tally)
    cost, cuts = tree.heaviest(targets.counts, partial(_weight, match), -match.merge_cost)
    tally.offer(splits_first(match, cut_at(cuts, m), cost))
    tally.count(targets.size)


def _target_by_target(batch: Purity, parts_of: Parts, match: Match, tally: RunTally) -> None:
    size = len(batch.targets)
    costs = (1 - np.fromiter(map(len, batch.targets), np.int64)) * match.merge_cost
    leaves = np.ones(size, np.int64)
    stack = [(tuple(range(match.instance.m)), np.arange(size))]
    while stack:
        tick()
        cluster, reaching = stack.pop()
        labels = batch.labels[np.ix_(np.array(cluster), reaching)]
        impure = reaching[(labels != labels[0]).any(axis=0)]
        if len(impure):
            try:
                parts = parts_of(cluster)
            except Unsplit:
                raise Unsplit(cluster, batch.targets[impure[0]]) from None
            costs[impure] += _weight(match, len(parts))
            leaves[impure] += len(parts) - 1
            stack += [(part, impure) for part in parts if len(part) > 1]
    _hold_clusters(int(leaves.max()), batch.targets[leaves.argmax()], match, tally)
    for target in range(size) if tally.each_target(match) else [int(costs.argmax())]:
        tick()
        tally.offer(splits_first(match, batch.targets[target], int(costs[target])))
    tally.count(size)


def splits_first(match: Match, target: Partition, cost: int = 0) -> Candidate:
    """The run that makes every split before any merge, and so proposes the most clusters."""
    return Candidate(match, target, lambda: partial(match.first_legal, target=target), cost)


def _weight(match: Match, parts: int) -> int:
    """A split costs itself, and one merge for each cluster that it adds."""
    return match.split_cost + match.merge_cost * (parts - 1)


def _hold_clusters(most: int, target: Partition, match: Match, tally: RunTally) -> None:
    tally.saw_clusters(most)
    if most > (match.max_clusters or most):
        raise LearnerFailed(splits_first(match, target))


def _cutting(cluster: Cluster, match: Match) -> Partition:
    """Intervals with a cut inside this contiguous cluster."""
    m, k = match.instance.m, match.instance.targets.counts[-1]
    others = islice((cut for cut in range(1, m) if cut != cluster[1]), k - 2)
    return cut_at(sorted([cluster[1], *others]), m)


def _down_to(cluster: Cluster) -> Chooser:
    """Split the ancestors of a cluster, then the cluster, then stop."""
    done = False

    def choose(proposal: Proposal) -> Request | None:
        nonlocal done
        if done:
            return None
        position = next(i for i, ancestor in enumerate(proposal) if cluster[0] in ancestor)
        done = len(proposal[position]) <= len(cluster)
        return Split(position)

    return choose
