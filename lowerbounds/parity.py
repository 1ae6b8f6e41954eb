"""Theorem 8: on parities, a learner that proposes few clusters learns almost nothing.

One of t clusters has density α ≥ 1/t. A parity under which it is pure has correlation ±2α with
it, and by Parseval's identity at most 1/(4α²) parities do. Under the rest, it can be split.
Points and parities are both numbers below 2^n, and a set of either is a bit set.

Claims: verify/claims/statements/parity.py
Proofs: verify/proofs/theorems/parity.py, verify/proofs/theorems/parity_counts.py
"""

from collections.abc import Iterator
from functools import cache

from clusterproof.algorithms import Proposal, Request, Split
from clusterproof.algorithms.classes.parities import parity_clusters
from clusterproof.algorithms.partitions import bits
from clusterproof.lowerbounds.adversary import Keeps


def largest_cluster(proposal: Proposal, keeps: Keeps) -> Request:
    """Theorem 8's user, who splits the largest cluster."""
    return Split(max(range(len(proposal)), key=lambda i: len(proposal[i])))


def spectrum(n: int, points: int) -> tuple[int, ...]:
    """For each parity, 2^n times its correlation with the function that is +1 on the set and −1
    off it. This is the Walsh–Hadamard transform, in integers."""
    if n == 0:
        return (1 if points else -1,)
    high, low = divmod(points, 1 << 2 ** (n - 1))
    pairs = list(zip(_half_spectrum(n - 1, low), _half_spectrum(n - 1, high), strict=True))
    return tuple([a + b for a, b in pairs] + [a - b for a, b in pairs])


_half_spectrum = cache(spectrum)


def pure_parities(n: int, points: int) -> list[int]:
    """The parities that are constant on a set. The constant parity, 0, is always the first."""
    return [c for c, even in enumerate(_even_points(n)) if points & even in (0, points)]


def most_exposed(n: int, t: int) -> Iterator[int]:
    """For q = 1, 2, ...: the most non-constant parities under which some one of q proposals, of
    at most t clusters each, has a pure largest cluster. It ends when that is all of them."""
    exposed = _exposed(n, -(-(2**n) // t))
    unions, most = {0}, 0
    while any(exposed) and most < 2**n - 1:
        unions = {union | parities for union in unions for parities in exposed}
        yield (most := max(map(int.bit_count, unions)))


@cache
def _exposed(n: int, size: int) -> set[int]:
    """A larger set is pure under no more parities than its subsets of this size."""
    sets = (points for points in range(2**2**n) if points.bit_count() == size)
    found = {bits(pure_parities(n, points)[1:]) for points in sets}
    return {a for a in found if not any(a != b and a & b == a for b in found)}


@cache
def _even_points(n: int) -> list[int]:
    return [bits(parity_clusters(variables, 2**n)[0]) for variables in range(2**n)]
