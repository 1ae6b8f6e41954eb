"""The longest run of a version-space learner on each subset of a class, by plain recursion.

Such a learner's state is its version space, so a run on one subset continues as a run on a
smaller one. Each request is put to the paper's user, target by target.
"""

import math

from clusterproof.algorithms import BadInput, Instance, Proposal, Request
from clusterproof.algorithms.learners.consistent import VersionSpaceLearner
from clusterproof.algorithms.model import all_requests, paper_user
from clusterproof.algorithms.partitions import bits


class Subsets:
    """A subset is a bit set: bit i stands for the i-th target of the whole class."""

    def __init__(self, learner: VersionSpaceLearner, whole: Instance) -> None:
        learner.start(whole)
        self.learner, self.whole = learner, whole
        self._longest: dict[int, float] = {}
        self._allowing: dict[Proposal, list[tuple[Request, int]]] = {}

    def longest_run(self, space: int) -> float:
        """It is infinite if the learner can drop a point, or be kept from ending."""
        if space not in self._longest:
            self._longest[space] = math.inf  # so a run that returns to this space never ends
            self._longest[space] = self._from(space)
        return self._longest[space]

    def _from(self, space: int) -> float:
        proposal, longest = self.learner.propose(space), 0.0
        if set().union(*proposal) != set(range(self.whole.m)):
            return math.inf
        for request, targets in self._requests(proposal):
            if left := space & targets:
                if self.learner.update(space, request) != left:
                    raise BadInput("the learner's state is not its version space")
                longest = max(longest, 1 + self.longest_run(left))
        return longest

    def _requests(self, proposal: Proposal) -> list[tuple[Request, int]]:
        """Each request, with the targets that allow it."""
        if proposal not in self._allowing:
            targets = list(enumerate(self.whole.targets))
            self._allowing[proposal] = [
                (request, bits(i for i, target in targets if paper_user(request, proposal, target)))
                for request in all_requests(proposal)
            ]
        return self._allowing[proposal]
