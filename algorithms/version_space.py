"""Version spaces as bit sets: bit i stands for the i-th target."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from clusterproof.algorithms.model import Merge, Proposal, Request
from clusterproof.algorithms.partitions import Partition, bits, members

_MOST_FOR_PAIRS = 256
"""Among more points, remembering pairs costs more than it saves: each key has a bit a point."""


def packed(flags: NDArray[np.bool_]) -> int:
    """The bit set of the positions that are true."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _label_matrix(targets: Sequence[Partition]) -> NDArray[np.int32]:
    """The position of each point's cluster: one row a point, one column a target."""
    clusters = list(chain.from_iterable(targets))
    sizes = np.fromiter(map(len, clusters), np.intp)
    points = np.fromiter(chain.from_iterable(clusters), np.intp).reshape(len(targets), -1)
    numbers = np.repeat(np.arange(len(clusters), dtype=np.int32), sizes).reshape(points.shape)
    labels = np.empty_like(numbers)
    np.put_along_axis(labels, points, numbers - numbers[:, :1], axis=1)
    return np.ascontiguousarray(labels.T)


class Purity(dict[int, int]):
    """Maps a set of points to the set of targets under which it is pure, both as bit sets."""

    def __init__(self, targets: Iterable[Partition]) -> None:
        super().__init__()
        self.targets = tuple(targets)
        self.everything = (1 << len(self.targets)) - 1
        self.labels = _label_matrix(self.targets)

    def together(self, x: int, y: int) -> int:
        """The targets that put two points in one cluster."""
        if max(x, y) < _MOST_FOR_PAIRS:
            return self[1 << x | 1 << y]
        return packed(self.labels[x] == self.labels[y])

    def __missing__(self, points: int) -> int:
        listed = members(points)
        if len(listed) == 2:
            space = packed(self.labels[listed[0]] == self.labels[listed[1]])
        elif len(listed) > 2 and points.bit_length() > _MOST_FOR_PAIRS:
            space = packed((self.labels[list(listed)] == self.labels[listed[0]]).all(axis=0))
        else:
            space = self.everything
            for x, y in pairwise(listed):
                space &= self[1 << x | 1 << y]
        self[points] = space
        return space

    def allowing(self, request: Request, proposal: Proposal) -> int:
        """The targets under which the paper's user may make this request."""
        pure = self[bits(x for position in request.positions for x in proposal[position])]
        return pure if isinstance(request, Merge) else self.everything ^ pure
