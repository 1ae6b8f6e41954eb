"""The grid learner for rectangles, after Awasthi and Zadeh (NIPS 2010). The details are ours.

An impure cell holds a target boundary on some axis, and its split halves the range around that
boundary. Each axis has at most 2k boundaries, so there are O(k log m) splits.

Claims: verify/claims/statements/rectangles.py
"""

from bisect import bisect_right
from functools import lru_cache

from clusterproof.algorithms.classes.rectangles import Axis, axes_of
from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.partitions import Partition, from_labels
from clusterproof.algorithms.shapes import restart_rule

Cuts = tuple[tuple[int, ...], ...]
"""For each axis, its cuts in order, both ends included. Cut c lies between ranks c − 1 and c."""


class Grid:
    """Cuts run across the whole data set, and the non-empty cells are the clusters."""

    def start(self, instance: Instance) -> Cuts:
        self.axes = axes_of(instance.data)
        return tuple((0, max(axis) + 1) for axis in self.axes)

    def base(self, state: Cuts) -> Partition:
        return _cells(self.axes, state)

    def after_split(self, state: Cuts, index: int) -> Cuts:
        x = self.base(state)[index][0]
        return tuple(_halved(cuts, axis[x]) for axis, cuts in zip(self.axes, state, strict=True))


@lru_cache(maxsize=64)  # each split of one proposal asks for its cells again
def _cells(axes: tuple[Axis, ...], state: Cuts) -> Partition:
    slabs = [
        [bisect_right(cuts, rank) for rank in axis] for axis, cuts in zip(axes, state, strict=True)
    ]
    return from_labels(zip(*slabs, strict=True))


def _halved(cuts: tuple[int, ...], rank: int) -> tuple[int, ...]:
    """Cut the range that holds this rank in the middle, unless it has just one value."""
    i = bisect_right(cuts, rank)
    low, high = cuts[i - 1], cuts[i]
    return cuts if high - low == 1 else (*cuts[:i], (low + high + 1) // 2, *cuts[i:])


@restart_rule
class GridRectangles(Grid):
    """Propose the cells of a grid; on a split, halve that cell's range on each axis and restart."""
