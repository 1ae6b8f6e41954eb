"""Facts that a solver cannot find unaided, as most need an induction. Each file has one subject.

Each is used as `proof.use(pigeonhole, n=..., ...)`, with a value for each of its symbols.
"""

from clusterproof.verify.proofs.lemmas.components import (
    finest,
    joins_remove_clusters,
    refinement_with_no_more_clusters,
)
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
from clusterproof.verify.proofs.lemmas.least import first_least
from clusterproof.verify.proofs.lemmas.products import product_is_monotone
from clusterproof.verify.proofs.lemmas.ranges import (
    count_in_range,
    count_passes,
    range_at_most_sum,
    sum_in_halves,
)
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
from clusterproof.verify.proofs.lemmas.terms import (
    a_term_avoids,
    pascals_rule,
    power_of_sum,
    terms_are_few,
)

__all__ = [
    "a_term_avoids",
    "count_at_most_one",
    "count_in_range",
    "count_is_positive",
    "count_of_union",
    "count_passes",
    "finest",
    "first_least",
    "is_first",
    "joins_remove_clusters",
    "least_member",
    "pascals_rule",
    "pigeonhole",
    "power_of_sum",
    "product_is_monotone",
    "range_at_most_sum",
    "refinement_with_no_more_clusters",
    "sum_at_least",
    "sum_at_most",
    "sum_in_halves",
    "sum_is_additive",
    "sum_is_monotone",
    "sum_is_strictly_monotone",
    "sum_with_a_factor",
    "sum_with_one_change",
    "sums_commute",
    "term_at_most_sum",
    "terms_are_few",
    "union_bound",
    "union_of_small_sets",
    "union_over_pairs",
]
