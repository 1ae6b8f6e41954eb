"""The learners for disjunctions (Section 4)."""

from collections.abc import Sequence

from clusterproof.algorithms.classes.cube import variables
from clusterproof.algorithms.errors import BadInput
from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.model import Merge, Proposal, Request, merged
from clusterproof.algorithms.partitions import Cluster, members
from clusterproof.algorithms.shapes import restart_rule


def columns_of(instance: Instance) -> tuple[int, ...]:
    """For each variable of the instance, the bit set of the points where it is 1."""
    if instance.data is None:
        raise BadInput("this learner needs a class whose points are rows of 0s and 1s")
    return variables(instance.data, instance.literals)


class ClusterDisjunction:
    """One cluster a variable; delete a cluster on a split. Theorem 2: at most n − k requests."""

    def start(self, instance: Instance) -> Proposal:
        return tuple(map(members, columns_of(instance)))

    def propose(self, clusters: Proposal) -> Proposal:
        return clusters

    def update(self, clusters: Proposal, request: Request) -> Proposal:
        if isinstance(request, Merge):
            return merged(clusters, request)
        return clusters[: request.cluster] + clusters[request.cluster + 1 :]


@restart_rule
class DisjointDisjunction:
    """Put each point with its first variable; on a split, delete the variable and restart.

    Theorem 3: the proposals are partitions, and there are at most n(n + 1)/2 requests.
    """

    def start(self, instance: Instance) -> tuple[int, ...]:
        return columns_of(instance)

    def base(self, columns: tuple[int, ...]) -> Sequence[Cluster]:
        clusters, taken = [], 0
        for column in columns:
            clusters.append(members(column & ~taken))
            taken |= column
        return clusters

    def after_split(self, columns: tuple[int, ...], index: int) -> tuple[int, ...]:
        return columns[:index] + columns[index + 1 :]
