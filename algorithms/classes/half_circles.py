"""Points on a circle, cut into two equal arcs (Theorem 7)."""

from collections.abc import Iterator

from clusterproof.algorithms.errors import Impossible, whole
from clusterproof.algorithms.instance import MOST_POINTS, Instance
from clusterproof.algorithms.partitions import Partition, canonical
from clusterproof.algorithms.targets import Pick, Targets


def half_circles(m: int) -> Instance:
    """The m/2 ways to cut a circle of m points into two equal arcs."""
    if whole("m", m, most=MOST_POINTS) % 2:
        raise Impossible(f"two equal arcs need an even number of points, but m={m}")
    return Instance(m, HalfCircles(m, range(2, 3)))


class HalfCircles(Targets):
    def __iter__(self) -> Iterator[Partition]:
        return map(self._cut_before, range(1, self.known_size + 1))

    def admits(self, partition: Partition) -> bool:
        start = partition[1][0]
        return start <= self.known_size and partition == self._cut_before(start)

    @property
    def known_size(self) -> int:
        return self.m // 2

    def draw(self, pick: Pick) -> Partition:
        return self._cut_before(1 + pick(self.known_size))

    def _cut_before(self, start: int) -> Partition:
        end = start + self.m // 2
        return canonical([range(start, end), [*range(start), *range(end, self.m)]])
