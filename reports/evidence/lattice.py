"""A set of partitions, marked in the refinement lattice."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from statistics import fmean
from typing import Any

from clusterproof.reports.evidence.geometry import Point, polygon

Partition = tuple[tuple[int, ...], ...]

MOST_POINTS = 5


@dataclass(frozen=True)
class PlacedPartition:
    partition: Partition
    place: Point
    marked: bool

    @property
    def label(self) -> str:
        return "|".join("".join(map(str, cluster)) for cluster in self.partition)

    def polygons(self, radius: float) -> list[str]:
        n = sum(map(len, self.partition))
        return [polygon(cluster, n, radius) for cluster in self.partition]


@dataclass(frozen=True)
class Lattice:
    """One cluster is at the top. An edge joins a partition to one with two clusters merged."""

    n: int
    partitions: list[PlacedPartition]
    edges: list[tuple[PlacedPartition, PlacedPartition]]
    size: Point
    antichain: bool
    """Whether no marked partition refines another."""


def lattice_of(partitions: Any) -> Lattice | None:
    """None unless these are partitions of the same few points."""
    try:
        marked = set(map(_canonical, partitions))
        (points,) = {tuple(sorted(x for cluster in p for x in cluster)) for p in marked}
    except (TypeError, ValueError):
        return None
    n = len(points)
    if not 2 <= n <= MOST_POINTS or points != tuple(range(n)):
        return None
    levels: list[list[Partition]] = [[tuple((x,) for x in range(n))]]
    while len(levels[-1][0]) > 1:
        # Each partition goes above the middle of those that it covers, so fewer edges cross.
        below: dict[Partition, list[int]] = {}
        for position, finer in enumerate(levels[-1]):
            for coarser in _merges(finer):
                below.setdefault(coarser, []).append(position)
        levels.append(sorted(below, key=lambda p: (fmean(below[p]), p)))
    pitch, rise = (72, 92) if n < 5 else (33, 84)
    width = pitch * max(map(len, levels))
    placed = {
        p: PlacedPartition(
            p, (round(width * (i + 0.5) / len(level)), 26 + rise * depth), p in marked
        )
        for depth, level in enumerate(reversed(levels))
        for i, p in enumerate(level)
    }
    edges = [
        (placed[p], placed[q]) for level, _ in pairwise(levels) for p in level for q in _merges(p)
    ]
    nested = any(_refines(p, q) for p, q in permutations(marked, 2))
    return Lattice(n, list(placed.values()), edges, (width, 70 + rise * (n - 1)), not nested)


def _canonical(clusters: Iterable[Iterable[int]]) -> Partition:
    return tuple(sorted(filter(None, (tuple(sorted(cluster)) for cluster in clusters))))


def _merges(partition: Partition) -> list[Partition]:
    return [
        _canonical([a + b, *(c for c in partition if c not in (a, b))])
        for a, b in combinations(partition, 2)
    ]


def _refines(finer: Partition, coarser: Partition) -> bool:
    return all(any(set(a) <= set(b) for b in coarser) for a in finer)
