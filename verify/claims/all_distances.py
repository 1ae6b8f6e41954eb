"""Deciding any property of a distance matrix, for all positive distances."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from msgspec.structs import replace

from clusterproof.reports.records import Result
from clusterproof.verify.axioms.engines.symbolic.behaviour import Unknowns
from clusterproof.verify.axioms.engines.symbolic.paths import Explorer
from clusterproof.verify.axioms.engines.symbolic.space import Escape, Space
from clusterproof.verify.claims.shape import for_all
from clusterproof.verify.core.results import undecided
from clusterproof.verify.inputs.parameters import plain, restored


def for_all_distances(holds: Callable[..., bool], sizes: Iterable[int], scope: str) -> Result:
    """Verified if `holds(d)` on every path, and else refuted by a matrix that is replayed."""
    paths = 0
    for n in sizes:
        count, failing = _explored(holds, n)
        paths += count
        if failing:
            replay = for_all(({"d": d} for d in failing), holds, scope)
            if replay.verdict != "refuted":
                raise Escape("the solver's counterexample does not replay")
            return replace(replay, oracle="symbolic", cases=paths)
    result = undecided("", scope, oracle="symbolic", cases=paths)
    return replace(result, verdict="verified") if paths else result


def _explored(holds: Callable[..., bool], n: int) -> tuple[int, list[Any]]:
    """The number of paths, and matrices on which the property may fail, simplest first."""
    space = Space(1)
    unknowns = Unknowns(space, "d", range(n))
    explorer = Explorer(space, space.session.solver(*unknowns.within("any")))
    d = unknowns.symbols(explorer).tolist()
    tree = explorer.explore(lambda: bool(holds(d)))
    if False not in tree.outputs:
        return explorer.paths, []
    models = (explorer.solver.model(tree.formula(space, [False], ties)) for ties in (False, True))
    if (model := next(filter(None, models), None)) is None:
        raise Escape("a failing path has no input")
    values = unknowns.values(model)
    ranks = np.searchsorted(np.unique(values), values)
    return explorer.paths, [restored(plain(x)) for x in (ranks, values)]
