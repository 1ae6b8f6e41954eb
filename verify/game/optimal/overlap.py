"""An easier game, in which clusters may overlap. A loss here is a loss with partitions too.

With overlaps the points of an atom act as one, so all spaces of one shape have one value.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from clusterproof.algorithms.partitions import bits
from clusterproof.verify.game.optimal.greedy import Greedy
from clusterproof.verify.game.optimal.heavy import HeavyBlocks
from clusterproof.verify.game.optimal.spaces import Block, Shape, Spaces, maximal
from clusterproof.verify.game.optimal.symmetry import normal_form
from clusterproof.verify.game.optimal.turn import Turn


@dataclass(slots=True, eq=False)
class _Game:
    """What is known of the value of some spaces that are alike."""

    lower: int
    upper: int
    cover: tuple[tuple[int, ...], ...] = ()
    """Blocks that win within `upper`, as the ranks of their atoms, each with its seed first."""


_View = tuple[_Game, Sequence[int]]
"""A game, and for each rank in it, the position of the atom that has that rank in one space."""


class OverlappingGame:
    def __init__(self, spaces: Spaces, cap: int | None) -> None:
        self.spaces, self.cap = spaces, cap
        self._heavy = None if cap is None else HeavyBlocks(spaces, cap)
        self._by_space: dict[int, _View] = {}
        self._by_shape: dict[Shape, _View] = {}
        self._by_form: dict[Hashable, _Game] = {}

    def ceiling(self, space: int) -> int:
        """A budget that needs no search: halve the space, or under a cap, try each target."""
        size = space.bit_count()
        return (size if self.cap else size.bit_length()) - 1

    def wins(self, space: int, budget: int) -> bool:
        """Whether so many requests suffice."""
        ceiling = self.ceiling(space)
        if budget >= ceiling or budget == 0:
            return budget >= ceiling
        if self._heavy is not None and not self._heavy.suffice(space, budget):
            return False
        game, order = self.view(space)
        if game.lower <= budget < game.upper:
            seeds = self.spaces.seeds(space)
            blocks = self._search(space, seeds, budget)
            if blocks is None:
                game.lower = budget + 1
            else:
                ranked = [seeds[position] for position in order]
                game.upper = budget
                game.cover = tuple(
                    (ranked.index(seed), *(r for r, x in enumerate(ranked) if points >> x & 1))
                    for points, seed, _ in blocks
                )
        return budget >= game.upper

    def upper(self, space: int) -> int:
        """The least budget known to suffice. Before any search, it suffices with partitions too."""
        return self.view(space)[0].upper

    def cover(self, space: int, seeds: list[int]) -> list[Block]:
        """The blocks with which this space has been won."""
        game, order = self._by_space[space]
        blocks = ([seeds[order[rank]] for rank in block] for block in game.cover)
        return [Block(bits(block), block[0], self.spaces.pure(block, space)) for block in blocks]

    def answers(self, space: int, budget: int) -> list[int]:
        """Why a space is lost: each proposal has a request that leaves one of these, or all."""
        turn = self._turn(space, self.spaces.seeds(space), budget)
        if self._heavy is None or any(map(turn.good, self._heavy.after_split(space))):
            turn.cover()
        return turn.bad

    def view(self, space: int) -> _View:
        return self._by_space.get(space) or self._view(space)

    def _turn(self, space: int, seeds: list[int], budget: int) -> Turn:
        return Turn(self.spaces, space, seeds, self.cap, lambda left: self.wins(left, budget - 1))

    def _view(self, space: int) -> _View:
        shape = self.spaces.shape(space)
        view = self._by_shape.get(shape)
        if view is None:
            game, labels = _Game(1, self.ceiling(space)), self.spaces.matrix(shape)
            atoms = range(len(labels))
            # Proposing each atom alone brings only merges, down to the target's clusters.
            merges = len(atoms) - 1 - int(labels.max(axis=0).min())
            if merges < game.upper and len(atoms) <= (self.cap or len(atoms)):
                game.upper, game.cover = merges, tuple((rank,) for rank in atoms)
            view = game, atoms
            if (renamed := normal_form(labels)) is not None:
                view = self._by_form.setdefault(renamed[0], game), renamed[1]
            self._by_shape[shape] = view
        self._by_space[space] = view
        return view

    def _search(self, space: int, seeds: list[int], budget: int) -> list[Block] | None:
        """Two quick guesses, and then the complete search."""
        turn = self._turn(space, seeds, budget)
        greedy, hopeful = Greedy(self.spaces, space, seeds, self.cap), None
        if self._heavy is not None:
            if not any(map(turn.good, self._heavy.after_split(space))):
                return None
            hopeful = partial(self._heavy.suffice, requests=budget - 1)
        if budget > 2 and (blocks := greedy.balanced(hopeful)):
            splits = [space ^ block.pure for block in blocks]
            merges = [turn.merged(a, b) for a, b in combinations(blocks, 2)]
            if all(map(turn.good, maximal(splits + merges))):
                return blocks
        return greedy.first_fit(space.bit_count(), turn.good) or turn.cover()
