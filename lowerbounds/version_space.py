"""Theorem 9: with targets of at most two clusters, some request keeps a sixth of them.

Of any three clusters, a target splits one or puts two together, so it allows one of six requests.

Claims: verify/claims/statements/version_space.py
Proof: verify/proofs/theorems/one_sixth.py
"""

from collections.abc import Iterator
from itertools import combinations, islice

from clusterproof.algorithms import Instance, Merge, Proposal, Request, Split
from clusterproof.algorithms.partitions import from_labels
from clusterproof.lowerbounds.adversary import Keeps


def one_sixth(proposal: Proposal, keeps: Keeps) -> Request:
    """Theorem 9's user, who makes the request on the first three clusters that keeps the most."""
    return max(_six_requests(proposal), key=keeps)


def one_against_the_rest(m: int) -> Instance:
    """Section 7's class of concepts with at most one positive point."""
    return Instance(m, (from_labels(x == odd for x in range(m)) for odd in (None, *range(m))))


def _six_requests(proposal: Proposal) -> Iterator[Request]:
    first = list(islice((i for i, cluster in enumerate(proposal) if cluster), 3))
    yield from map(Split, first)
    yield from (Merge(i, j) for i, j in combinations(first, 2))
