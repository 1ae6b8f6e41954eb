"""A set of partitions, marked in the refinement lattice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from statistics import fmean
from typing import Any

from clusterproof.reports.site.layouts import Point, around

Partition = tuple[tuple[int, ...], ...]

MOST_POINTS = 5


@dataclass(frozen=True)
class Node:
    partition: Partition
    place: Point
    marked: bool

    @property
    def label(self) -> str:
        return "|".join("".join(map(str, cluster)) for cluster in self.partition)


@dataclass(frozen=True)
class Lattice:
    """One cluster is at the top. An edge joins a partition to one with two clusters merged."""

    n: int
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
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
    nodes = {
        p: Node(p, (round(width * (i + 0.5) / len(level)), 26 + rise * depth), p in marked)
        for depth, level in enumerate(reversed(levels))
        for i, p in enumerate(level)
    }
    edges = [
        (nodes[p], nodes[q]) for level, _ in pairwise(levels) for p in level for q in _merges(p)
    ]
    nested = any(_refines(p, q) for p, q in permutations(marked, 2))
    return Lattice(n, list(nodes.values()), edges, (width, 70 + rise * (n - 1)), not nested)


def outline(cluster: Sequence[int], n: int, radius: float, centre: float = 0) -> str:
    """Path data through a cluster of points on a circle. Its inside holds no other point."""
    corners = (around(x, n, radius, centre) for x in sorted(cluster))
    return "M" + "L".join(f"{x} {y}" for x, y in corners) + "Z"


def _canonical(clusters: Iterable[Iterable[int]]) -> Partition:
    return tuple(sorted(filter(None, (tuple(sorted(cluster)) for cluster in clusters))))


def _merges(partition: Partition) -> list[Partition]:
    return [
        _canonical([a + b, *(c for c in partition if c not in (a, b))])
        for a, b in combinations(partition, 2)
    ]


def _refines(finer: Partition, coarser: Partition) -> bool:
    return all(any(set(a) <= set(b) for b in coarser) for a in finer)
