"""The construction behind Kleinberg's Theorem 3.1.

If one output of a function strictly refines another, two more calls show that the function is
not scale-invariant or not consistent.

Claims: verify/claims/statements/impossibility.py
Proof: verify/proofs/theorems/kleinberg.py
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from clusterproof.algorithms import BadInput, Partition
from clusterproof.algorithms.partitions import labels_of, refines

Matrix = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class BrokenAxiom:
    """Two inputs that the axiom says must be clustered alike, and that are not."""

    axiom: str
    before: Matrix
    after: Matrix


def stretched(coarse: Matrix, fine: Matrix) -> Matrix:
    """`coarse` times the least power of two that takes it to `fine` or above, at every pair."""
    factor = 1
    for i, j in combinations(range(len(fine)), 2):
        if not coarse[i][j] > 0:
            raise BadInput("Theorem 3.1 needs positive distances")
        while factor * coarse[i][j] < fine[i][j]:
            factor *= 2
    return [[factor * distance for distance in row] for row in coarse]


def spliced(inside: Matrix, between: Matrix, clusters: Partition) -> Matrix:
    """The distances of `inside` within the clusters, and those of `between` elsewhere."""
    labels = labels_of(clusters)
    return [
        [(inside if a == b else between)[i][j] for j, b in enumerate(labels)]
        for i, a in enumerate(labels)
    ]


def breach(f: Callable[[Matrix], Partition], fine: Matrix, coarse: Matrix) -> BrokenAxiom:
    """A broken axiom, given that f(fine) strictly refines f(coarse)."""
    small, large = f(fine), f(coarse)
    if small == large or not refines(small, large):
        raise BadInput("Theorem 3.1 needs one output that strictly refines another")
    far = stretched(coarse, fine)
    if f(far) != large:
        return BrokenAxiom("scale-invariance", coarse, far)
    # This only grows `fine` between its clusters, and only shrinks `far` inside its own.
    both = spliced(fine, far, small)
    return BrokenAxiom("consistency", far if f(both) == small else fine, both)
