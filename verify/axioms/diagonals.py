"""What a change does to the diagonal of similarities, which the built-in axioms do not compare."""

import numpy as np

from clusterproof.algorithms import Axiom, Change
from clusterproof.algorithms.axioms.standard import order_invariance, scale_invariance
from clusterproof.verify.axioms.domains import Array
from clusterproof.verify.core.catalog import AXIOMS


def carries_diagonal(axiom: Axiom, change: Change) -> bool:
    """It is scaled or ranked with the other entries, or else it stays."""
    old, new = change.before, change.after
    if not (old.diagonal().any() or new.diagonal().any()):
        return True
    if axiom is scale_invariance:
        return bool((new * old.max() == old * new.max()).all())
    if axiom is order_invariance:
        return np.array_equal(_ranks(old), _ranks(new))
    is_own = axiom.name not in AXIOMS.homes or AXIOMS.resolve(axiom.name) is not axiom
    return is_own or np.array_equal(old.diagonal(), new.diagonal())


def _ranks(x: Array) -> Array:
    return np.unique(x, return_inverse=True)[1]
