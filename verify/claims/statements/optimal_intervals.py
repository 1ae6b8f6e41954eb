"""The exact number of requests for at most two intervals.

Learner: algorithms/learners/ternary.py
"""

from collections.abc import Iterator
from itertools import count

from clusterproof.reports.records import Result
from clusterproof.verify.claims.shape import claim, exactly
from clusterproof.verify.claims.statements import LATER
from clusterproof.verify.questions.optimal import optimal
from clusterproof.verify.questions.sweep import combined
from clusterproof.verify.questions.worst_case import worst_case


@claim(
    "intervals/optimal-is-ternary",
    "On ⟦m ≥ 3⟧ points with at most two intervals, the best learner needs exactly ⟦⌈log₃(m − 1)⌉⟧ "
    "requests, and ternary-intervals is such a learner. We know of no published source.",
    source=LATER,
    section="Exact values",
)
def optimal_is_ternary(deep: bool) -> Iterator[Result]:
    """Solve the game at each size. Search every state of the learner at each size too, and then
    on both sides of the next steps of the formula."""
    most, powers = (245, range(6, 8)) if deep else (83, range(5, 7))
    sizes, steps = range(3, most + 1), [3**q + more for q in powers for more in (1, 2)]
    yield combined(
        (exactly(optimal("intervals", m=m, kmax=2), _ternary(m)) for m in sizes),
        f"Every deterministic learner that proposes partitions, for ⟦3 ≤ m ≤ {most}⟧.",
    )
    yield combined(
        (
            exactly(worst_case("ternary-intervals", "intervals", m=m, kmax=2), _ternary(m))
            for m in (*sizes, *steps)
        ),
        f"The learner also at ⟦m = {', '.join(map(str, steps))}⟧.",
    )


def _ternary(m: int) -> int:
    return next(q for q in count() if 3**q >= m - 1)
