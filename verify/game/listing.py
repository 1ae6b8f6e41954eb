"""All the targets of an instance at once, for the engines that keep a version space."""

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.core.budget import tick

MOST_LABELS = 2**24
"""The limit on targets × points."""


def purity_of(instance: Instance) -> Purity:
    return Purity(targets_of(instance))


def targets_of(instance: Instance) -> list[Partition]:
    most, targets = MOST_LABELS // instance.m, []
    if (instance.targets.known_size or 0) <= most:
        for target in instance.targets:
            tick()
            targets.append(target)
            if len(targets) > most:
                break
        else:
            return targets
    raise PastLimit(
        f"the class is past the limit of {MOST_LABELS:,} for targets × points in a version space"
    )
