"""The targets of an instance, in batches small enough to be searched together as bit sets."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice

from clusterproof.algorithms import Partition, Targets
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.targets import Checked, Listed
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.core.budget import remaining, ticking
from clusterproof.verify.game.cell import Match
from clusterproof.verify.game.engines.tally import RunTally

MOST_TARGETS = 10**7
"""Past this many targets a search starts only under a time limit, for the bound that it reaches."""

_BATCH_TARGETS = 2**15
_BATCH_LABELS = 2**21


def batches(match: Match, tally: RunTally) -> Iterator[Purity]:
    instance = match.instance
    # Until a run has been found, another engine may yet be exact.
    settles = tally.settling or (tally.longest is not None and not math.isinf(remaining()))
    if (instance.targets.known_size or 0) > MOST_TARGETS and not settles:
        raise PastLimit(
            f"the class is past the limit of {MOST_TARGETS:,} targets for this oracle; "
            "set --timeout to get a lower bound"
        )
    size = max(1, min(_BATCH_TARGETS, _BATCH_LABELS // instance.m))
    batch: list[Partition] = []
    for target in _share_of(instance.targets, *match.share):
        if len(batch) == size:
            yield Purity(batch)
            batch = []
        batch.append(target)
    if batch:
        yield Purity(batch)


def _share_of(targets: Targets, number: int, shares: int) -> Iterable[Partition]:
    """Neighbouring targets have states in common, so a share is a run of them if it can be."""
    if shares == 1:
        return ticking(targets)
    if isinstance(targets, Checked) or (targets.known_size or 0) > MOST_TARGETS:
        return (target for target in ticking(targets) if hash(target) % shares == number)
    # A user's class may list its targets in another order in each process.
    ordered: Iterable[Partition] = sorted(targets) if isinstance(targets, Listed) else targets
    total = targets.known_size or sum(1 for _ in ticking(targets))
    return islice(ticking(ordered), total * number // shares, total * (number + 1) // shares)
