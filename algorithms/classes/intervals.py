"""Intervals on a line (Section 3)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from math import comb

from clusterproof.algorithms.errors import flag, whole
from clusterproof.algorithms.instance import MOST_POINTS, Instance
from clusterproof.algorithms.partitions import Cluster, Partition
from clusterproof.algorithms.targets import Pick, Targets, cluster_counts


def intervals(
    m: int, k: int | None = None, kmax: int | None = None, extended: bool = False
) -> Instance:
    """Each cluster is an interval of m points on a line; if extended, all but one are."""
    counts = cluster_counts(k, kmax, whole("m", m, most=MOST_POINTS))
    kind = ExtendedIntervals if flag("extended", extended) else Intervals
    return Instance(m, kind(m, counts), extended=bool(extended))


def is_interval(cluster: Cluster) -> bool:
    return cluster[-1] - cluster[0] == len(cluster) - 1


def cut_at(cuts: Sequence[int], m: int) -> Partition:
    """The intervals that begin at 0 and at each of the increasing `cuts`."""
    return tuple(tuple(range(a, b)) for a, b in pairwise((0, *cuts, m)))


class Intervals(Targets):
    """Partitions of the line into intervals."""

    def __iter__(self) -> Iterator[Partition]:
        for k in self.counts:
            yield from _cuttings(self.m, k)

    def admits(self, partition: Partition) -> bool:
        return all(map(is_interval, partition))

    @cached_property
    def known_size(self) -> int:
        return sum(comb(self.m - 1, k - 1) for k in self.counts)

    def draw(self, pick: Pick) -> Partition:
        return _draw_cutting(self.m, self.counts[-1 - pick(len(self.counts))], pick)


class ExtendedIntervals(Targets):
    """Partitions into intervals and a default cluster, which takes the points left over.

    A default cluster in r ≥ 2 pieces cuts the line into k − 1 + r runs. Its pieces are not
    neighbours, so they fill r of the k gaps around the k − 1 intervals.
    """

    def __iter__(self) -> Iterator[Partition]:
        for k in self.counts:
            yield from _cuttings(self.m, k)
            for r in self._pieces(k)[1:]:
                for runs in _cuttings(self.m, k - 1 + r):
                    yield from (_with_default(runs, gaps) for gaps in combinations(range(k), r))

    def admits(self, partition: Partition) -> bool:
        return sum(map(is_interval, partition)) >= len(partition) - 1

    @cached_property
    def known_size(self) -> int:
        return sum(
            comb(self.m - 1, k - 2 + r) * (comb(k, r) if r > 1 else 1)
            for k in self.counts
            for r in self._pieces(k)
        )

    def draw(self, pick: Pick) -> Partition:
        k = self.counts[-1 - pick(len(self.counts))]
        r = 1 + pick(len(self._pieces(k)))
        return _with_default(_draw_cutting(self.m, k - 1 + r, pick), _draw_subset(k, r, pick))

    def _pieces(self, k: int) -> range:
        return range(1, min(k, self.m - k + 1) + 1)


def _cuttings(m: int, runs: int) -> Iterator[Partition]:
    line = tuple(range(m))
    for cuts in combinations(line[1:], runs - 1):
        yield tuple([line[a:b] for a, b in pairwise((0, *cuts, m))])


def _with_default(runs: Partition, gaps: Sequence[int]) -> Partition:
    pieces = {gap + before for before, gap in enumerate(gaps)}
    default = tuple(x for i in sorted(pieces) for x in runs[i])
    return tuple(sorted([default, *(run for i, run in enumerate(runs) if i not in pieces)]))


def _draw_cutting(m: int, runs: int, pick: Pick) -> Partition:
    return cut_at([1 + x for x in _draw_subset(m - 1, runs - 1, pick)], m)


def _draw_subset(n: int, size: int, pick: Pick) -> list[int]:
    """Floyd's method, which needs one choice an element."""
    chosen: set[int] = set()
    for top in range(n - size, n):
        x = pick(top + 1)
        chosen.add(top if x in chosen else x)
    return sorted(chosen)
