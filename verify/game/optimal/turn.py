"""One turn of the learner: finding a proposal on which every request leaves a good space.

Any subset of a good space must be good. A block is then good, in that its split leaves a good
space, whenever a larger block is; and a merge only gets better as its two blocks grow. So it is
enough to cover the points with maximal good blocks whose merges are good.
"""

from collections.abc import Callable
from functools import reduce
from operator import and_

from clusterproof.algorithms.partitions import bits
from clusterproof.verify.core.budget import tick
from clusterproof.verify.game.optimal.spaces import Block, Spaces


class Turn:
    """The search for one proposal. `judge` says whether a smaller version space is good."""

    def __init__(
        self,
        spaces: Spaces,
        space: int,
        seeds: list[int],
        cap: int | None,
        judge: Callable[[int], bool],
    ) -> None:
        self.together, self.space, self.seeds, self.judge = spaces.together, space, seeds, judge
        self.cap = cap or len(seeds)
        # A request that rules out no target is a wasted one.
        self._verdicts = {0: True, space: False}
        self._good: list[int] = []
        self.bad: list[int] = []
        """The smallest spaces that the judge has rejected."""
        self._maximal: list[Block] = []
        self._around: dict[int, list[Block]] = {}
        self._dead: set[int] = set()

    def good(self, left: int) -> bool:
        verdict = self._verdicts.get(left)
        if verdict is None:
            verdict = self._verdicts[left] = self._decide(left)
        return verdict

    def _decide(self, left: int) -> bool:
        for bad in reversed(self.bad):
            if bad & left == bad:
                return False
        for good in reversed(self._good):
            if good & left == left:
                return True
        verdict = self.judge(left)
        # Keep only the largest good spaces and the smallest bad ones.
        if verdict:
            self._good = [*(good for good in self._good if good & left != good), left]
        else:
            self.bad = [*(bad for bad in self.bad if bad & left != left), left]
        return verdict

    def merged(self, a: Block, b: Block) -> int:
        """The targets that allow a merge of two blocks."""
        return a.pure & b.pure & self.together[a.seed][b.seed]

    def cover(self, accept: Callable[[list[Block]], bool] = lambda _: True) -> list[Block] | None:
        """A cover by maximal good blocks that has good merges, and is accepted."""
        chosen: list[Block] = []
        return chosen if self._extend(chosen, bits(self.seeds), accept) is None else None

    def _extend(
        self, chosen: list[Block], uncovered: int, accept: Callable[[list[Block]], bool]
    ) -> int | None:
        """None on success. Otherwise the positions of chosen blocks that no cover has together."""
        tick()
        depth = len(chosen)
        if not uncovered and accept(chosen):
            return None
        if not uncovered or depth == self.cap:
            return (1 << depth) - 1
        x, culprits = (uncovered & -uncovered).bit_length() - 1, 0
        if depth and x not in self._around:
            # Before listing the blocks around x, try the union of them all.
            union = Block(0, x, reduce(and_, self._steps(x)))
            for position in reversed(range(depth)):
                if not self.good(self.merged(union, chosen[position])):
                    return 1 << position
        blocks = sorted(self._blocks_around(x), key=lambda b: -(b.points & uncovered).bit_count())
        for points, _, pure in blocks:
            if points in self._dead:
                continue
            block = Block(points, x, pure)
            for position in reversed(range(depth)):
                if not self.good(self.merged(block, chosen[position])):
                    culprits |= 1 << position
                    break
            else:
                chosen.append(block)
                blamed = self._extend(chosen, uncovered & ~points, accept)
                if blamed is None:
                    return None
                chosen.pop()
                if not blamed >> depth:
                    return blamed
                if blamed == 1 << depth and depth:
                    self._dead.add(points)
                culprits |= blamed ^ 1 << depth
        return culprits

    def _blocks_around(self, x: int) -> list[Block]:
        """Every maximal good block that holds x."""
        if x not in self._around:
            found = [block for block in self._maximal if block.points >> x & 1]
            self._grow(x, self.space, self._steps(x), found)
            self._around[x] = found
        return self._around[x]

    def _steps(self, x: int) -> list[int]:
        """For each atom that makes a good block with x, the targets that keep the two together."""
        row, space = self.together[x], self.space
        steps = sorted({row[y] & space for y in self.seeds}, key=int.bit_count, reverse=True)
        return [step for step in steps if self.good(space ^ step)]

    def _grow(self, x: int, pure: int, steps: list[int], found: list[Block]) -> None:
        """Add to `found` the maximal blocks that some of the steps lead to.

        A block around x is known by the targets under which it is pure.
        """
        tick()
        space, good = self.space, self.good
        steps = [step for step in steps if pure & step != pure and good(space ^ (pure & step))]
        reaches = [pure]
        for step in steps:
            reaches.append(reaches[-1] & step)
        while True:
            reach = reaches.pop()
            if any(block.pure & reach == block.pure for block in found):
                return
            if not steps:
                break
            self._grow(x, pure & steps.pop(), steps, found)
        row = self.together[x]
        block = Block(sum(1 << y for y in self.seeds if row[y] & pure == pure), x, pure)
        found.append(block)
        self._maximal.append(block)
