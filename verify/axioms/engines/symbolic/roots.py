"""Distances in fractions for a path that was found in squares, as a rounded root misses a tie."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import isqrt, sqrt

import numpy as np

from clusterproof.verify.axioms.domains import Array
from clusterproof.verify.axioms.engines.symbolic.paths import Explorer
from clusterproof.verify.axioms.engines.symbolic.space import Case
from clusterproof.verify.core.solver import Term

_WHOLE = [Fraction(root) for root in range(1, 13)]


def rational_input(
    explorer: Explorer, terms: Mapping[tuple[int, int], Term], squares: Array, path: Sequence[Case]
) -> Array | None:
    """A matrix whose squares take the path: near the roots of these, or else of small numbers."""
    session = explorer.space.session
    for others in ([], _WHOLE):
        choices = [
            session.any_of(
                term == session.constant(root**2) for root in (_root(squares[pair]), *others)
            )
            for pair, term in terms.items()
        ]
        if (model := explorer.solver.model(*(case.term for case in path), *choices)) is not None:
            x = np.zeros(squares.shape, object)
            for pair, term in terms.items():
                x[pair] = _root(model.fraction(term))
            return x
    return None


def _root(square: Fraction) -> Fraction:
    """It is exact if it can be."""
    root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return root if root**2 == square else Fraction(sqrt(square))
