"""The split/merge game by brute force, sharing no code with the engines."""

from functools import cache
from itertools import combinations, product

from clusterproof.algorithms import Merge, Split


def every_partition(m):
    if m == 0:
        return [()]
    grown = []
    for smaller in every_partition(m - 1):
        grown.append((*smaller, (m - 1,)))
        grown += [(*smaller[:i], (*c, m - 1), *smaller[i + 1 :]) for i, c in enumerate(smaller)]
    return grown


def requests_on(proposal, target):
    def pure(points):
        return any(set(points) <= set(cluster) for cluster in target)

    named = [(i, set(cluster)) for i, cluster in enumerate(proposal) if len(cluster)]
    splits = [Split(i) for i, cluster in named if not pure(cluster)]
    return splits + [Merge(i, j) for (i, a), (j, b) in combinations(named, 2) if pure(a | b)]


class Fails(Exception):
    pass


def worst_for(learner, instance, target, count="requests", legal=requests_on):
    """The longest run against one target, and the most clusters in any proposal."""
    on_path, sizes = set(), set()

    @cache
    def longest(state):
        if state in on_path:
            raise Fails("loop")
        proposal = [tuple(sorted(set(cluster))) for cluster in learner.propose(state)]
        if {x for cluster in proposal for x in cluster} != set(range(instance.m)):
            raise Fails("cover")
        sizes.add(sum(map(bool, proposal)))
        requests = legal(tuple(proposal), target)
        if not requests and sorted(filter(None, proposal)) != sorted(target):
            raise Fails("wrong")
        on_path.add(state)
        costs = [
            (count in ("requests", f"{type(request).__name__.lower()}s"))
            + longest(learner.update(state, request))
            for request in requests
        ]
        on_path.remove(state)
        return max(costs, default=0)

    return longest(learner.start(instance)), max(sizes)


def brute_worst_case(learner, instance, **options):
    """The value and the most clusters, or None if the learner can be made to fail."""
    try:
        each = [worst_for(learner, instance, target, **options) for target in instance.targets]
    except (Fails, ZeroDivisionError):
        return None
    return max(cost for cost, _ in each), max(size for _, size in each)


def boolean_targets(rows, k, combine, extended, literals):
    """Targets by trying every formula: `combine` is `any` for disjunctions, or `all`."""
    wanted = (None, 1, 0, "both") if literals else (None, 1)
    concepts = {
        tuple(
            x
            for x, row in enumerate(rows)
            if combine(
                bit == value
                for bit, sign in zip(row, signs, strict=True)
                for value in {None: (), "both": (0, 1)}.get(sign, (sign,))
            )
        )
        for signs in product(wanted, repeat=len(rows[0]))
    }
    return {
        partition
        for partition in every_partition(len(rows))
        if len(partition) == k and sum(c not in concepts for c in partition) <= extended
    }
