"""Proposals found with no backtracking. They settle most wins, and never a loss."""

from collections.abc import Callable
from dataclasses import dataclass

from clusterproof.verify.core.budget import tick
from clusterproof.verify.game.optimal.spaces import Block, Spaces

Test = Callable[[int], bool]


@dataclass(frozen=True, slots=True)
class Greedy:
    """Partitions of the atoms of one version space, which `seeds` stand for."""

    spaces: Spaces
    space: int
    seeds: list[int]
    cap: int | None

    def first_fit(self, most: int, test: Test | None = None) -> list[Block] | None:
        """Grow each block in turn as far as it can go. A split may leave `most` targets and a
        merge a few more, and what any request leaves must pass the test.

        With no cap and no test, it never fails on half the space, and no merge then leaves more:
        two blocks that more than half of the targets join would have been grown into one.
        """
        space, together, free = self.space, self.spaces.together, self.seeds
        least, blocks = space.bit_count() - most, list[Block]()
        # A merge keeps the targets that cut between the other blocks too.
        most_merged = most + 2 + most // 8
        while free:
            tick()
            if len(blocks) == self.cap:
                return None
            row, points, pure, rest = together[free[0]], 0, space, []
            for y in free:
                grown = pure & row[y]
                if grown.bit_count() >= least and (test is None or test(space ^ grown)):
                    points, pure = points | 1 << y, grown
                else:
                    rest.append(y)
            for _, seed, other in reversed(blocks):
                left = pure & other & row[seed]
                if left.bit_count() > most_merged or not (test is None or test(left)):
                    return None
            blocks.append(Block(points, free[0], pure))
            free = rest
        return blocks

    def balanced(self, test: Test | None) -> list[Block] | None:
        """A first fit whose worst request leaves about as few targets as any first fit can."""
        size, best = self.space.bit_count(), None
        low, most, high = size // 5, size // 2, size
        while high - low > 1 + high // 32:
            if blocks := self.first_fit(most, test):
                best, high = blocks, most
            else:
                low = most
            most = (low + high) // 2
        return best
