"""A lower bound under a cap on the clusters, from the user who splits the largest one.

One of t clusters holds at least m/t points, and its split rules out only the targets under which
it is pure. So q requests suffice only if q such sets are pure for all the targets but one.
"""

from collections import defaultdict

from clusterproof.algorithms.partitions import bits
from clusterproof.verify.core.budget import tick
from clusterproof.verify.game.optimal.spaces import Spaces, maximal

_MOST_WORK = 2**25
"""If listing the sets takes more intersections than this, the bound is not worth its cost."""


class HeavyBlocks:
    def __init__(self, spaces: Spaces, cap: int) -> None:
        self.losses = maximal(_pure_sets(spaces, -(-spaces.m // cap)))
        self.most = self.losses[0].bit_count()
        self._holding: dict[int, list[int]] = {}
        self._known: dict[tuple[int, int, bool], bool] = {}

    def after_split(self, space: int) -> list[int]:
        """What a split of the largest cluster may leave, at best. The smallest come first."""
        return sorted({space & ~loss for loss in self.losses}, key=int.bit_count)

    def suffice(self, space: int, requests: int, spare: bool = True) -> bool:
        """Whether so many splits can rule out every target, or with `spare`, all but one."""
        size = space.bit_count() - spare
        if size <= 0 or size > requests * self.most:
            return size <= 0
        key = space, requests, spare
        if key not in self._known:
            tick()
            target = space & -space
            if target not in self._holding:
                self._holding[target] = [loss for loss in self.losses if loss & target]
            room = (requests - 1) * self.most + spare
            lefts = [space & ~loss for loss in self._holding[target]]
            options = sorted({x for x in lefts if x.bit_count() <= room}, key=int.bit_count)
            self._known[key] = any(self.suffice(left, requests - 1, spare) for left in options) or (
                spare and self.suffice(space ^ target, requests, False)
            )
        return self._known[key]


def _pure_sets(spaces: Spaces, size: int) -> list[int]:
    """Sets of targets, such that each block of `size` points is pure only within one of them.

    It is enough to take the least intersections of target clusters that have so many points.
    """
    owners: defaultdict[int, int] = defaultdict(int)
    for i, target in enumerate(spaces.targets):
        tick()
        for cluster in target:
            if len(cluster) >= size:
                owners[bits(cluster)] |= 1 << i
        if len(owners) ** 2 > _MOST_WORK:
            return [spaces.everything]
    found, seen, stack = [0], set(owners), list(owners)
    while stack:
        tick()
        if len(seen) * len(owners) > _MOST_WORK:
            return [spaces.everything]
        block = stack.pop()
        parts = {part for cluster in owners if (part := block & cluster).bit_count() >= size}
        if len(parts) == 1:
            found.append(sum(pure for cluster, pure in owners.items() if block & cluster == block))
        stack += parts - seen
        seen |= parts
    return found
