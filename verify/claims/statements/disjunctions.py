"""Theorems 2 and 3, on the learners for disjunctions."""

from typing import Any

from clusterproof.algorithms import Transition
from clusterproof.algorithms.partitions import is_partition
from clusterproof.reports.records import Result
from clusterproof.verify.claims.shape import claim, exactly
from clusterproof.verify.claims.statements import BALCAN_BLUM
from clusterproof.verify.questions.sweep import combined
from clusterproof.verify.questions.worst_case import worst_case

SECTION = "4 Conjunctions and disjunctions"


@claim(
    "disjunctions/theorem-2",
    "Cluster-Disjunction takes at most n − k requests, and some data set needs them all.",
    source=BALCAN_BLUM,
    section=SECTION,
)
def theorem_2(deep: bool) -> Result:
    """Search every state, on every set of distinct rows that has a target."""
    most = 4 if deep else 3
    return combined(
        (exactly(_search("cluster-disjunction", n, k, "n - k"), n - k) for n, k in _sizes(most)),
        f"Every data set with k ≤ n ≤ {most}.",
    )


@claim(
    "disjunctions/theorem-3",
    "Disjoint-Disjunction proposes partitions and takes at most n(n + 1)/2 requests, which is "
    "the O(n²) of Theorem 3.",
    source=BALCAN_BLUM,
    section=SECTION,
)
def theorem_3(deep: bool) -> Result:
    """Search every state, on every set of distinct rows that has a target, and check each
    proposal for overlaps."""
    most = 4 if deep else 3
    return combined(
        (
            _search("disjoint-disjunction", n, k, "n*(n + 1)/2", invariant=proposes_partitions)
            for n, k in _sizes(most)
        ),
        f"Every data set with k ≤ n ≤ {most}.",
    )


def proposes_partitions(step: Transition) -> bool:
    """An invariant. It misses only a first proposal that is accepted, and so is the target."""
    return all(is_partition(p, step.instance.m) for p in (step.proposal, step.next_proposal))


def _sizes(most: int) -> list[tuple[int, int]]:
    return [(n, k) for n in range(1, most + 1) for k in range(1, n + 1)]


def _search(learner: str, n: int, k: int, bound: str, **options: Any) -> Result:
    return worst_case(
        learner, "disjunctions", n=n, k=k, bound=bound, oracle="exhaustive", **options
    )
