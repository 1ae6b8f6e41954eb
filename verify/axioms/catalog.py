"""The built-in functions and axioms. To add one, write it and give it a line here."""

from clusterproof.verify.catalog import Catalog

FUNCTIONS = Catalog(
    "function",
    {
        "single-linkage": "algorithms.functions.linkage:single_linkage",
        "average-linkage": "algorithms.functions.linkage:average_linkage",
        "complete-linkage": "algorithms.functions.linkage:complete_linkage",
        "k-median": "algorithms.functions.objectives:k_median",
        "k-means": "algorithms.functions.objectives:k_means",
        "min-sum": "algorithms.functions.objectives:min_sum",
        "ratio-cut": "algorithms.functions.objectives:ratio_cut",
        "normalized-cut": "algorithms.functions.objectives:normalized_cut",
        "antichain": "lowerbounds.antichain:antichain",
        "near-linkage": "algorithms.functions.linkage:near_linkage",
        "single-linkage-by-clusters": "algorithms.functions.linkage:single_linkage_by_clusters",
    },
)

AXIOMS = Catalog(
    "axiom",
    {
        name: f"algorithms.axioms.standard:{name.replace('-', '_')}"
        for name in (
            "scale-invariance",
            "richness",
            "k-richness",
            "consistency",
            "inner-consistency",
            "outer-consistency",
            "refinement-consistency",
            "order-invariance",
            "locality",
            "refinement-confined",
            "permutation-invariance",
            "duplicates-together",
            "determinism",
        )
    },
)
