"""Flat clustering: a function or an estimator that gives a partition of its points."""

from clusterproof.algorithms.axioms.standard import HYGIENE, KLEINBERG
from clusterproof.verify.axioms.kinds.flat.calling import caller
from clusterproof.verify.axioms.kinds.flat.outputs import is_trivial, partition_of
from clusterproof.verify.axioms.kinds.kind import Kind
from clusterproof.verify.core.catalog import AXIOMS

FLAT = Kind(
    caller=caller,
    read=partition_of,
    is_trivial=is_trivial,
    properties=AXIOMS,
    usual=KLEINBERG,
    hygiene=HYGIENE,
)
