"""The class with no structure: any partition may be the target."""

from functools import cached_property

from clusterproof.algorithms.errors import whole
from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.targets import Viable, cluster_counts

MOST_POINTS = 1024


def partitions(m: int, k: int | None = None, kmax: int | None = None) -> Instance:
    """Every partition of m points."""
    counts = cluster_counts(k, kmax, whole("m", m, most=MOST_POINTS))
    return Instance(m, _Partitions(m, counts, lambda _: True))


class _Partitions(Viable):
    @cached_property
    def known_size(self) -> int:
        stirling = [1] + [0] * self.counts[-1]
        for _ in range(self.m):
            stirling = [0] + [k * stirling[k] + stirling[k - 1] for k in range(1, len(stirling))]
        return sum(stirling[k] for k in self.counts)
