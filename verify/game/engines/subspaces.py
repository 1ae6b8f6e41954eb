"""The worst case of a version-space learner on every subset of a class at once.

Such a learner's state is its version space, so a run on one subset continues as a run on a
smaller one. One pass from the small subsets to the large settles them all.
"""

from clusterproof.algorithms import Instance
from clusterproof.algorithms.learners.consistent import VersionSpaceLearner
from clusterproof.algorithms.model import all_requests
from clusterproof.algorithms.partitions import bits
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.core.budget import tick


class Stuck(Exception):
    """On this space the learner raises, drops a point, or is not left with fewer targets."""

    def __init__(self, space: int) -> None:
        super().__init__()
        self.space = space


def worst_cases(learner: VersionSpaceLearner, instance: Instance) -> list[int]:
    """The worst case on each subset of the targets, indexed by its bit set."""
    purity, points = Purity(instance.targets), (1 << instance.m) - 1
    learner.start(instance)
    worst = [0]
    for space in range(1, purity.everything + 1):
        tick()
        try:
            proposal = learner.propose(space)
        except Exception:
            raise Stuck(space) from None
        if bits(x for cluster in proposal for x in cluster) != points:
            raise Stuck(space)
        cost = 0
        for request in all_requests(proposal):
            if left := space & purity.allowing(request, proposal):
                if left == space or learner.update(space, request) != left:
                    raise Stuck(space)
                cost = max(cost, 1 + worst[left])
        worst.append(cost)
    return worst
