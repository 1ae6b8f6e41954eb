"""The brute-force twin of the optimal solver: every proposal, on every version space."""

from functools import cache
from itertools import combinations

from clusterproof.algorithms import Instance
from clusterproof.algorithms.model import all_requests, paper_user
from clusterproof.algorithms.partitions import all_partitions, from_labels, members


def partitions_of(m, cap=None):
    return list(all_partitions(m, range(1, min(cap or m, m) + 1)))


def covers_of(m, cap=None):
    """Every set of distinct non-empty clusters that covers the points. More than m never help."""
    sets = list(map(members, range(1, 2**m)))
    chosen = (c for size in range(1, min(cap or m, m) + 1) for c in combinations(sets, size))
    return [cover for cover in chosen if len(set().union(*cover)) == m]


def outcomes(proposal, targets):
    """For each request, the bit set of the targets that allow it."""
    return frozenset(
        sum(paper_user(request, proposal, target) << i for i, target in enumerate(targets))
        for request in all_requests(proposal)
    )


def minimax(targets, proposals):
    """The best worst case. Every request on a proposal must rule out a target."""
    targets = list(targets)
    options = {outcomes(proposal, targets) for proposal in proposals}

    @cache
    def value(space):
        return min(
            max((1 + value(left) for left in spaces if left), default=0)
            for spaces in {frozenset(space & allowed for allowed in option) for option in options}
            if space not in spaces
        )

    return value(2 ** len(targets) - 1)


def random_class(dice, points, targets):
    """A class on at most so many points, in which some points often go together throughout."""
    m = dice.randint(2, points)
    distinct = dice.randint(max(2, m - 2), m)
    atom = dice.sample([*range(distinct), *dice.choices(range(distinct), k=m - distinct)], m)
    k = dice.randint(2, 4)
    labellings = (dice.choices(range(k), k=distinct) for _ in range(dice.randint(1, targets)))
    return Instance(m, [from_labels(labels[a] for a in atom) for labels in labellings])
