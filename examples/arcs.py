"""A paper that clusterproof has never seen: a class, a learner, a bound and a claim.

clusterproof check --claims examples/arcs.py
clusterproof worst-case examples/arcs.py:thirds examples/arcs.py:arcs m=4..12 k=2
"""

from itertools import combinations

from clusterproof.algorithms import Instance, split_rule
from clusterproof.verify import claim, worst_case


def arcs(m, k):
    """Cut a circle of m points into k ≥ 2 arcs."""
    targets = [
        [[x % m for x in range(a, b)] for a, b in zip(cuts, [*cuts[1:], cuts[0] + m], strict=True)]
        for cuts in combinations(range(m), k)
    ]
    # `wraps` is a measure of a target, which a bound can name.
    wraps = {"wraps": lambda target: int(m - 1 in target[0])}
    yield Instance(m, targets, measures=wraps)


@split_rule
def thirds(cluster):
    """Start with one cluster, cut a cluster in three on a split, and merge as asked."""
    third = -(-len(cluster) // 3)
    return cluster[:third], cluster[third : 2 * third], cluster[2 * third :]


@claim(
    "arcs/thirds",
    "Cutting in thirds takes at most 3⌈log₃ m⌉ requests for each cut of the circle, and the cut "
    "between the last point and the first is free.",
)
def thirds_bound(deep):
    """Search every target, with a bound that depends on it."""
    return worst_case(
        thirds,
        arcs,
        m=range(2, 31 if deep else 13),
        k=range(2, 5),
        bound="3*(k - 1 + wraps)*ceil(log(m, 3))",
    )
