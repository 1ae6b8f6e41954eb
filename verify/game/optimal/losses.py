"""Writing out why a budget does not suffice, as positions that the kernel can check."""

from collections.abc import Hashable, Sequence

from clusterproof.algorithms.partitions import members
from clusterproof.reports.records.optimum import Copy, Position
from clusterproof.verify.core.budget import tick
from clusterproof.verify.game.optimal.minimax import Minimax
from clusterproof.verify.game.optimal.sharing import Sharing
from clusterproof.verify.game.optimal.turn import Turn


class Losses:
    """Adds the lost spaces of one instance to `positions`. Spaces that are alike share one."""

    def __init__(self, solver: Minimax, positions: list[Position]) -> None:
        self.solver, self.spaces, self.positions = solver, solver.spaces, positions
        self._numbers: dict[tuple[Hashable, int], int] = {}

    def copy(self, space: int, budget: int, points: Sequence[int]) -> Copy:
        """A position that forces more than the budget, and where the points of a space go in it."""
        tick()
        overlap = not self.solver.overlapping.wins(space, budget)
        kind: Hashable
        if overlap:
            kind, order = self.solver.overlapping.view(space)
            atoms = self.spaces.atoms(space)
            groups = [atoms[position] for position in order]
        else:
            kind, groups = space, [[x] for x in range(self.spaces.m)]
        if (kind, budget) not in self._numbers:
            position = self._position(space, budget, [group[0] for group in groups], overlap)
            self._numbers[kind, budget] = len(self.positions)
            self.positions.append(position)
        image = {x: rank for rank, group in enumerate(groups) for x in group}
        return Copy(position=self._numbers[kind, budget], points=[image[x] for x in points])

    def _position(self, space: int, budget: int, points: list[int], overlap: bool) -> Position:
        # The kernel knows that two targets force one request.
        lost = self._answers(space, budget, overlap) if budget > 1 else []
        return Position(
            requests=budget + 1,
            overlap=overlap,
            targets=[self.spaces.spelled(target, points) for target in members(space)],
            children=[self.copy(left, budget - 1, points) for left in lost],
        )

    def _answers(self, space: int, budget: int, overlap: bool) -> list[int]:
        """Lost spaces, such that each proposal has a request that leaves one of them or all."""
        if overlap:
            return self.solver.overlapping.answers(space, budget)
        atoms, wins = self.spaces.atoms(space), self.solver.wins
        seeds = [atom[0] for atom in atoms]
        turn = Turn(self.spaces, space, seeds, self.solver.cap, lambda left: wins(left, budget - 1))
        turn.cover(Sharing(self.spaces, turn, atoms).settle)
        return turn.bad
