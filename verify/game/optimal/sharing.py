"""From a cover to a partition: deciding which block gets each point that several hold.

An atom of r points can serve r blocks at once, which is why gluing its points would be unsound.
"""

from collections.abc import Sequence
from itertools import combinations

from clusterproof.algorithms.partitions import members
from clusterproof.verify.core.budget import tick
from clusterproof.verify.game.optimal.spaces import Atoms, Block, Spaces, maximal
from clusterproof.verify.game.optimal.turn import Turn


def dealt(blocks: Sequence[int], atoms: Atoms) -> list[list[int]]:
    """Deal out the points of each atom to the blocks that hold it, at least one to each."""
    clusters: list[list[int]] = [[] for _ in blocks]
    for atom in atoms:
        first, *others = (i for i, block in enumerate(blocks) if block >> atom[0] & 1)
        clusters[first] += atom[: len(atom) - len(others)]
        for i, x in zip(others, atom[len(atom) - len(others) :], strict=True):
            clusters[i].append(x)
    return clusters


class Sharing:
    """Shrinks the blocks of a cover until no atom serves more blocks than it has points."""

    def __init__(self, spaces: Spaces, turn: Turn, atoms: Atoms) -> None:
        self.spaces, self.turn = spaces, turn
        self.sizes = {atom[0]: len(atom) for atom in atoms}
        self.blocks: list[int] = []
        """The atoms of each block, after a success."""

    def settle(self, cover: list[Block]) -> bool:
        """Whether the merges can stay good. Each block keeps its seed."""
        return self._branch([1 << b.seed for b in cover], [b.points for b in cover])

    def _branch(self, must: list[int], may: list[int]) -> bool:
        tick()
        may, trial = list(may), list(must)
        for x, size in self.sizes.items():
            bit = 1 << x
            spare = size - sum(1 for block in must if block & bit)
            others = [i for i, block in enumerate(may) if block & ~must[i] & bit]
            if spare == size and not others:
                return False
            for i in others[:spare]:
                trial[i] |= bit
            for i in () if spare else others:
                may[i] ^= bit
        merges = {
            self._merged(trial[i] | trial[j]): (i, j) for i, j in combinations(range(len(may)), 2)
        }
        left = next((left for left in maximal(list(merges)) if not self.turn.good(left)), None)
        if left is None:
            self.blocks = trial
            return True
        i, j = merges[left]
        if not self.turn.good(self._merged(may[i] | may[j])):
            return False
        # The two blocks need a point that the trial gave away. Branch on the most useful.
        row = self.spaces.together[members(must[i])[0]]
        wanted = ((y, side) for side in (i, j) for y in members(may[side] & ~trial[side]))
        y, side = min(wanted, key=lambda choice: (left & row[choice[0]]).bit_count())
        return self._branch(_flipped(must, side, y), may) or self._branch(
            must, _flipped(may, side, y)
        )

    def _merged(self, points: int) -> int:
        return self.spaces.pure(members(points), self.turn.space)


def _flipped(blocks: list[int], position: int, x: int) -> list[int]:
    return [block ^ 1 << x if i == position else block for i, block in enumerate(blocks)]
