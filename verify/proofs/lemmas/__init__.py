"""Facts that a solver cannot find unaided, as most need an induction. Each file has one subject.

Each is used as `proof.use(pigeonhole, n=..., ...)`, with a value for each of its symbols.
"""

from clusterproof.verify.proofs.lemmas.counting import (
    count_at_most_one,
    count_is_positive,
    count_of_union,
    is_first,
    least_member,
    pigeonhole,
    union_bound,
    union_of_small_sets,
    union_over_pairs,
)
from clusterproof.verify.proofs.lemmas.products import product_is_monotone
from clusterproof.verify.proofs.lemmas.sums import (
    sum_at_least,
    sum_at_most,
    sum_is_additive,
    sum_is_monotone,
    sum_is_strictly_monotone,
    sum_with_a_factor,
    sum_with_one_change,
    sums_commute,
    term_at_most_sum,
)

__all__ = [
    "count_at_most_one",
    "count_is_positive",
    "count_of_union",
    "is_first",
    "least_member",
    "pigeonhole",
    "product_is_monotone",
    "sum_at_least",
    "sum_at_most",
    "sum_is_additive",
    "sum_is_monotone",
    "sum_is_strictly_monotone",
    "sum_with_a_factor",
    "sum_with_one_change",
    "sums_commute",
    "term_at_most_sum",
    "union_bound",
    "union_of_small_sets",
    "union_over_pairs",
]
