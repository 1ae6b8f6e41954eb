"""The certificate of one cell of `optimal`: a strategy for each instance, and lower bounds."""

from collections.abc import Iterable, Sequence

from clusterproof.algorithms import Partition
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.version_space import Purity
from clusterproof.reports.records.optimum import Bounds, Optimum, Position
from clusterproof.verify.game.optimal.losses import Losses
from clusterproof.verify.game.optimal.minimax import Minimax
from clusterproof.verify.game.optimal.plan import plan


def certificate_for(
    instances: Iterable[Sequence[Partition]],
    shown: Sequence[Partition],
    cap: int | None,
    on_data: bool,
) -> Optimum:
    """Each instance is given by its sorted targets. `shown` is that of the result's strategy.

    The shown instance gets a lower bound, since it is the one that breaks a bound if any does. So
    does each instance that is harder than all before it.
    """
    entries, positions, hardest = dict[tuple[Partition, ...], Bounds](), list[Position](), 0
    for targets in map(tuple, instances):
        if targets in entries:
            continue
        solver, is_shown = Minimax(Purity(targets), cap), targets == tuple(shown)
        space, value, lower = solver.spaces.everything, 0, None
        try:
            while not solver.wins(space, value):
                value += 1
            if value > (0 if is_shown else hardest):
                lower = Losses(solver, positions).copy(space, value - 1, range(solver.spaces.m))
        except RecursionError:
            raise PastLimit("the lower bound is too deep for Python's stack") from None
        hardest = max(hardest, value)
        entries[targets] = Bounds(strategy=None if is_shown else plan(solver), lower=lower)
    return Optimum(instances=list(entries.values()), positions=positions, on_data=on_data)
