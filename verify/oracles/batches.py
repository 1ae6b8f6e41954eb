"""The targets of an instance, in batches small enough to be searched together as bit sets."""

import math
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from clusterproof.algorithms import Partition
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.oracles.question import Match
from clusterproof.verify.running.budget import remaining, tick

MOST_TARGETS = 10**7
"""Past this many targets a search starts only under a time limit, for the bound that it reaches."""

_BATCH_TARGETS = 2**15
_BATCH_LABELS = 2**21


def batches(match: Match) -> Iterator[Purity]:
    instance, (number, shares) = match.instance, match.share
    if (instance.targets.known_size or 0) > MOST_TARGETS and math.isinf(remaining()):
        raise PastLimit(
            f"the class is past the limit of {MOST_TARGETS:,} targets for this oracle; "
            "set --timeout to get a lower bound"
        )
    if (instance.targets.known_size or 0) > sys.maxsize:
        if number:
            return  # no share could even count its way to its first target
        shares = 1
    size = max(1, min(_BATCH_TARGETS, _BATCH_LABELS // instance.m))
    batch: list[Partition] = []
    targets = _ticking(instance.targets)
    if shares > 1:
        total = instance.targets.known_size or sum(1 for _ in _ticking(instance.targets))
        targets = islice(targets, total * number // shares, total * (number + 1) // shares)
    for target in targets:
        if len(batch) == size:
            yield Purity(batch)
            batch = []
        batch.append(target)
    if batch:
        yield Purity(batch)


def _ticking(targets: Iterable[Partition]) -> Iterator[Partition]:
    for target in targets:
        tick()
        yield target
