"""Data on which the disjoint Extended-Cluster-Conjunctions takes n²/4 + n/2 − 1 requests at k = 2.

With s = n/2, the last s terms each hold a piece of the default cluster, which takes s − 1
merges. Each of the first s terms is impure, and its split undoes them all.

Claims: verify/claims/statements/conjunctions.py
"""

from clusterproof.algorithms import Impossible, Merge, Partition, Proposal, Request
from clusterproof.algorithms.classes.cube import Rows
from clusterproof.algorithms.model import legal_requests
from clusterproof.algorithms.partitions import from_labels


def quadratic_family(n: int) -> tuple[Rows, Partition]:
    """The rows, and the target: the conjunction of the last s variables against the rest."""
    if n % 2 or n < 4:
        raise Impossible(f"the family needs an even n of at least 4, not {n}")
    s = n // 2
    zeros = [{j} for j in range(n)] + [{j, n - 1} for j in range(s)]
    rows = tuple(tuple(int(i not in zero) for i in range(n)) for zero in zeros)
    return rows, from_labels(all(row[s:]) for row in rows)


def merges_first(proposal: Proposal, target: Partition) -> Request | None:
    """Make every possible merge, then split the first impure cluster."""
    legal = list(legal_requests(proposal, target))
    return next(
        (request for request in legal if isinstance(request, Merge)), next(iter(legal), None)
    )
