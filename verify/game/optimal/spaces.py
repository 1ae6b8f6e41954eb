"""The targets of one instance, arranged for a search over its version spaces."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterproof.algorithms import Merge, Request, Split
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.core.budget import tick

Atoms = list[list[int]]
"""The points, in groups that no remaining target separates. A group's first point stands for it."""


Shape = tuple[int, bytes]
"""A number of targets, and the label of each atom under each of them."""


class Block(NamedTuple):
    """A set of atoms, one of them, and the targets under which it is pure."""

    points: int
    seed: int
    pure: int


class Together(dict[int, list[int]]):
    """`together[x][y]` is the set of targets that put x and y in one cluster."""

    def __init__(self, purity: Purity) -> None:
        super().__init__()
        self.labels = purity.labels

    def __missing__(self, x: int) -> list[int]:
        tick()
        rows = np.packbits(self.labels == self.labels[x], axis=1, bitorder="little")
        self[x] = [int.from_bytes(row.tobytes(), "little") for row in rows]
        return self[x]


class Spaces:
    """Version spaces are bit sets of targets, and blocks are sequences of points."""

    def __init__(self, purity: Purity) -> None:
        self.targets, self.everything = purity.targets, purity.everything
        self.m = len(purity.labels)
        self.together = Together(purity)
        self._labels = purity.labels.astype(np.min_scalar_type(purity.labels.max()))
        self._bytes = (len(self.targets) + 7) // 8

    def atoms(self, space: int) -> Atoms:
        groups: dict[bytes, list[int]] = {}
        for x, row in enumerate(self._rows(space)):
            groups.setdefault(row, []).append(x)
        return list(groups.values())

    def seeds(self, space: int) -> list[int]:
        """The first point of each atom."""
        rows = self._rows(space)
        return list(map(rows.index, dict.fromkeys(rows)))

    def shape(self, space: int) -> Shape:
        """Spaces of one shape differ only in names, and in how many points each atom holds."""
        return space.bit_count(), b"".join(dict.fromkeys(self._rows(space)))

    def matrix(self, shape: Shape) -> NDArray[Any]:
        """The labels of a shape, with a row for each atom."""
        return np.frombuffer(shape[1], self._labels.dtype).reshape(-1, shape[0])

    def spelled(self, target: int, points: Sequence[int]) -> str:
        """A target on some of the points, with a letter for each cluster."""
        labels = self._labels[points, target].tolist()
        order = list(dict.fromkeys(labels))
        return "".join(chr(ord("a") + order.index(label)) for label in labels)

    def pure(self, block: Sequence[int], space: int) -> int:
        """The targets under which a block lies inside one cluster."""
        row = self.together[block[0]]
        for y in block:
            space &= row[y]
        return space

    def outcomes(
        self, blocks: Sequence[Sequence[int]], space: int
    ) -> Iterator[tuple[Request, int]]:
        """Each request that some target allows, and the targets that allow it."""
        pure = [self.pure(block, space) for block in blocks]
        yield from ((Split(i), space ^ p) for i, p in enumerate(pure) if p != space)
        for i, j in combinations(range(len(blocks)), 2):
            if left := pure[i] & pure[j] & self.together[blocks[i][0]][blocks[j][0]]:
                yield Merge(i, j), left

    def _rows(self, space: int) -> list[bytes]:
        flags = np.frombuffer(space.to_bytes(self._bytes, "little"), np.uint8)
        chosen = np.unpackbits(flags, bitorder="little").nonzero()[0]
        labels = self._labels.take(chosen, axis=1)
        rows: list[bytes] = labels.view(f"V{labels[0].nbytes}").ravel().tolist()
        return rows


def maximal(spaces: Sequence[int]) -> list[int]:
    """Those that lie in no other, largest first."""
    kept: list[int] = []
    for space in sorted(dict.fromkeys(spaces), key=int.bit_count, reverse=True):
        if not any(space & other == space for other in kept):
            kept.append(space)
    return kept
