"""Theorem 7: on half-circles, a learner that proposes two clusters must guess the target.

A cluster of more than m/2 points is impure under every target, and one of exactly m/2 under all
but one. So a split of the larger cluster rules out at most one of the m/2 targets.

Claims: verify/claims/statements/circle.py
Proof: verify/proofs/theorems/circle.py
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from clusterproof.algorithms import Proposal, Request, Split
from clusterproof.algorithms.classes.half_circles import half_circles
from clusterproof.algorithms.model import all_requests
from clusterproof.algorithms.version_space import Purity
from clusterproof.lowerbounds.adversary import Keeps


def largest_impure(proposal: Proposal, keeps: Keeps) -> Request | None:
    """Theorem 7's user, who splits the largest cluster that can still be impure."""
    return next(filter(keeps, _splits_largest_first(proposal)), None)


def best_average(m: int, proposals: Iterable[Proposal]) -> Fraction:
    """The least expected number of requests of a learner that has these proposals to choose from.

    The target is uniform and fixed. The user splits the largest impure cluster, and if there is
    none, makes the first legal merge.
    """
    purity = Purity(half_circles(m).targets)
    divisions = {_by_request(proposal, purity) for proposal in proposals}

    @cache
    def total(space: int) -> int:
        """The requests, summed over the targets of a version space."""
        options = ([space & part for part in division if space & part] for division in divisions)
        return min(
            sum(left.bit_count() + total(left) for left in parts)
            for parts in options
            if space not in parts
        )

    return Fraction(total(purity.everything), len(purity.targets))


def _splits_largest_first(proposal: Proposal) -> list[Split]:
    occupied = (i for i, cluster in enumerate(proposal) if cluster)
    return [Split(i) for i in sorted(occupied, key=lambda i: -len(proposal[i]))]


def _by_request(proposal: Proposal, purity: Purity) -> frozenset[int]:
    """The targets, grouped by the request that they bring. One that accepts is left out."""
    parts, silent = [], purity.everything
    for request in (*_splits_largest_first(proposal), *all_requests(proposal)):
        parts.append(silent & purity.allowing(request, proposal))
        silent ^= parts[-1]
    return frozenset(filter(None, parts))
