"""Whether a version space can be learned within a budget of requests.

The search is made in an easier game, where clusters may overlap. There the points of an atom act
as one, so all spaces of one shape have one value. A loss there is a loss with partitions too. A
win is only a guide: it counts once partitions have been found for the whole strategy.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from clusterproof.algorithms import Partition
from clusterproof.algorithms.partitions import canonical, least
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.oracles.optimal.arena import Arena, Atoms, maximal
from clusterproof.verify.oracles.optimal.heavy import HeavyBlocks
from clusterproof.verify.oracles.optimal.sharing import Sharing, dealt
from clusterproof.verify.oracles.optimal.turn import Turn


@dataclass(slots=True)
class _Range:
    """What is known of a value when clusters may overlap."""

    lower: int
    upper: int


class Solver:
    """The game on one class. `cap` is the most clusters in a proposal, and must fit each target."""

    def __init__(self, purity: Purity, cap: int | None = None) -> None:
        self.arena = Arena(purity)
        self.cap = cap if cap is not None and cap < self.arena.m else None
        self._heavy = None if self.cap is None else HeavyBlocks(self.arena, self.cap)
        self._by_space: dict[int, _Range] = {}
        self._by_shape: dict[Hashable, _Range] = {}
        self._won: dict[int, tuple[int, Partition]] = {}
        self._lost: defaultdict[int, list[int]] = defaultdict(list)

    def ceiling(self, space: int) -> int:
        """A budget that needs no search: halve the space, or under a cap, try each target."""
        size = space.bit_count()
        return (size if self.cap else size.bit_length()) - 1

    def wins_overlapping(self, space: int, budget: int) -> bool:
        """Whether the budget suffices if clusters may overlap."""
        ceiling = self.ceiling(space)
        if budget >= ceiling or budget == 0:
            return budget >= ceiling
        known = self._by_space.get(space)
        if known is None:
            known = self._by_shape.setdefault(self.arena.shape(space), _Range(1, ceiling))
            self._by_space[space] = known
        if known.lower <= budget < known.upper:
            if self._search(space, budget):
                known.upper = budget
            else:
                known.lower = budget + 1
        return budget >= known.upper

    def _search(self, space: int, budget: int) -> bool:
        if self._heavy is not None and not self._heavy.suffice(space, budget):
            return False
        seeds = [atom[0] for atom in self.arena.atoms(space)]
        turn = Turn(
            self.arena, space, seeds, self.cap, lambda left: self.wins_overlapping(left, budget - 1)
        )
        return turn.first_fit() is not None or turn.cover()

    def wins(self, space: int, budget: int) -> bool:
        """Whether the budget suffices with partitions."""
        if budget >= self.ceiling(space) or (space in self._won and budget >= self._won[space][0]):
            return True
        if not self._promising(space, budget):
            return False
        atoms = self.arena.atoms(space)
        # Each failure is recorded, so no proposal comes twice.
        while (blocks := self._promising_partition(space, atoms, budget)) is not None:
            spaces = maximal([left for _, left in self.arena.outcomes(blocks, space)])
            if all(self.wins(left, budget - 1) for left in spaces):
                self._won[space] = budget, canonical(blocks)
                return True
        self._lost[budget].append(space)
        return False

    def proposal(self, space: int) -> Partition:
        """What to propose on a space, to keep within the least budget known to win it."""
        if space in self._won:
            return self._won[space][1]
        size = space.bit_count()
        if self.cap or size == 1:
            return self.arena.targets[least(space)]
        atoms = self.arena.atoms(space)
        seeds = [atom[0] for atom in atoms]
        # Two blocks that most targets join would have been grown into one.
        turn = Turn(self.arena, space, seeds, None, lambda left: 2 * left.bit_count() <= size)
        blocks = turn.first_fit()
        assert blocks is not None
        return canonical(dealt([block.points for block in blocks], atoms))

    def _promising(self, space: int, budget: int) -> bool:
        refuted = any(lost & space == lost for lost in self._lost[budget])
        return not refuted and self.wins_overlapping(space, budget)

    def _promising_partition(
        self, space: int, atoms: Atoms, budget: int
    ) -> Sequence[Sequence[int]] | None:
        seeds = [atom[0] for atom in atoms]
        turn = Turn(
            self.arena, space, seeds, self.cap, lambda left: self._promising(left, budget - 1)
        )
        if (blocks := turn.first_fit()) is not None:
            return dealt([block.points for block in blocks], atoms)
        sharing = Sharing(self.arena, turn, atoms)
        return dealt(sharing.blocks, atoms) if turn.cover(sharing.settle) else None
