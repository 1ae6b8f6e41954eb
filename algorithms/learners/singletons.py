"""The trivial learner (Section 1), which takes m − k requests on any class.

Claims: verify/claims/statements/model.py
"""

from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.model import Proposal
from clusterproof.algorithms.shapes import restart_rule


@restart_rule
class Singletons:
    """Begin with each point in its own cluster, and merge as asked."""

    def start(self, instance: Instance) -> int:
        return instance.m

    def base(self, m: int) -> Proposal:
        return tuple((x,) for x in range(m))

    def after_split(self, m: int, index: int) -> int:
        # The paper's user never asks: every cluster is pure.
        return m
