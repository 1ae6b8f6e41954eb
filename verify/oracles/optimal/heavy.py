"""A lower bound under a cap on the clusters, from the user who splits the largest one.

One of t clusters holds at least m/t points, and its split rules out only the targets under which
it is pure. So q requests suffice only if q such sets are pure for all the targets but one.
"""

from clusterproof.verify.oracles.optimal.arena import Arena, maximal
from clusterproof.verify.running.budget import tick

_MOST_BLOCKS = 20_000
"""With more blocks than this to list, the bound is not worth its cost."""


class HeavyBlocks:
    def __init__(self, arena: Arena, cap: int) -> None:
        self.losses = maximal(_pure_sets(arena, -(-arena.m // cap)))
        self.most = self.losses[0].bit_count()
        self._holding: dict[int, list[int]] = {}
        self._known: dict[tuple[int, int, bool], bool] = {}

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
            options = sorted({space & ~loss for loss in self._holding[target]}, key=int.bit_count)
            self._known[key] = any(self.suffice(left, requests - 1, spare) for left in options) or (
                spare and self.suffice(space ^ target, requests, False)
            )
        return self._known[key]


def _pure_sets(arena: Arena, size: int) -> list[int]:
    """Sets of targets, such that each block of `size` points is pure only within one of them."""
    found, visits = [0], 0
    for x in range(arena.m - size + 1):
        row = arena.together[x][x:]
        seen, stack = {arena.everything}, [arena.everything]
        while stack:
            tick()
            if (visits := visits + 1) > _MOST_BLOCKS:
                return [arena.everything]
            pure = stack.pop()
            steps = [pure & step for step in row]
            if steps.count(pure) >= size:
                found.append(pure)
            elif len(steps) - steps.count(0) >= size:
                stack += (fresh := set(steps) - seen - {0})
                seen |= fresh
    return found
