"""The targets of an instance, in batches small enough to be searched together as bit sets."""

import math
from collections.abc import Iterator

from clusterproof.algorithms import Impossible, Instance, Partition
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.running.budget import remaining, tick

MOST_TARGETS = 10**7
"""Past this many targets a search starts only under a time limit, for the bound that it reaches."""

_BATCH_TARGETS = 2**15
_BATCH_LABELS = 2**21


def batches(instance: Instance) -> Iterator[Purity]:
    if (instance.targets.known_size or 0) > MOST_TARGETS and math.isinf(remaining()):
        raise PastLimit(
            f"the class is past the limit of {MOST_TARGETS:,} targets for this oracle; "
            "set --timeout to get a lower bound"
        )
    size = max(1, min(_BATCH_TARGETS, _BATCH_LABELS // instance.m))
    batch: list[Partition] = []
    for target in instance.targets:
        tick()
        if len(batch) == size:
            yield Purity(batch)
            batch = []
        batch.append(target)
    if not batch:
        raise Impossible("the class has no target")
    yield Purity(batch)
