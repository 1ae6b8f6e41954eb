"""What the version-space learners share: the wrapper Generic-Clustering of Section 5."""

from abc import ABC, abstractmethod
from functools import cache

from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.model import Proposal, Request
from clusterproof.algorithms.version_space import Purity


class VersionSpaceLearner(ABC):
    """The state is the bit set of the targets that agree with every request so far."""

    @abstractmethod
    def clustering(self, space: int) -> Proposal:
        """What to propose on a version space."""

    def start(self, instance: Instance) -> int:
        self.instance, self.purity = instance, Purity(instance.targets.listed)
        self._clustering = cache(self.clustering)
        return self.purity.everything

    def propose(self, space: int) -> Proposal:
        return self._clustering(space)

    def update(self, space: int, request: Request) -> int:
        return space & self.purity.allowing(request, self._clustering(space))
