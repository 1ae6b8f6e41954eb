"""Theorem 9, and the comparison with equivalence queries.

Construction: lowerbounds/version_space.py
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

from clusterproof.algorithms import Partition, Proposal
from clusterproof.algorithms.model import all_requests, legal_requests
from clusterproof.algorithms.partitions import all_partitions, members
from clusterproof.algorithms.version_space import Purity
from clusterproof.lowerbounds.adversary import two_cluster_covers
from clusterproof.lowerbounds.version_space import one_against_the_rest, one_sixth
from clusterproof.reports.records import Result
from clusterproof.verify.claims.shape import claim, exactly, exists, for_all
from clusterproof.verify.claims.statements import BALCAN_BLUM
from clusterproof.verify.game.optimal.minimax import Minimax
from clusterproof.verify.questions.optimal import optimal
from clusterproof.verify.questions.sweep import combined

SECTION = "7 Relation to equivalence queries"


@claim(
    "version-space/theorem-9",
    "For ⟦k = 2⟧, some request keeps a sixth of any version space of two or more targets, so "
    "⟦log₆(targets)⟧ requests are needed. The printed proof omits proposals of one cluster.",
    source=BALCAN_BLUM,
    section=SECTION,
)
def theorem_9() -> Iterator[Result]:
    """Put the adversary to every cover by one or two clusters, and to every three clusters with
    which a longer proposal could begin. Then solve the game, with overlaps allowed."""
    spaces = [
        {"m": m, "space": space}
        for m in range(2, 5)
        for space in range(2**2 ** (m - 1))
        if space.bit_count() > 1
    ]
    yield for_all(spaces, sixth_remains, "Every version space and proposal on ⟦m ≤ 4⟧ points.")
    yield for_all(spaces, needs_log_six, "Proposals may overlap.")
    # Four points cannot tell a sixth from a quarter, but six can.
    threes = combinations_with_replacement(map(members, range(1, 2**6)), 3)
    cases = ({"m": 6, "clusters": clusters} for clusters in threes)
    yield for_all(cases, six_requests_cover, "Every three clusters on 6 points.")


def six_requests_cover(m: int, clusters: Proposal) -> bool:
    """Whether each target allows one of the six, so that one keeps a sixth of any space."""
    purity, covered = _two_clusterings(m), 0
    for request in all_requests(clusters):
        covered |= purity.allowing(request, clusters)
    return covered == purity.everything


def sixth_remains(m: int, space: int) -> bool:
    """Bit i of `space` stands for the i-th partition into at most two clusters."""
    for proposal, allowing in _openings(m):
        keeps = {request: (space & left).bit_count() for request, left in allowing}
        if 6 * keeps[one_sixth(proposal, keeps.__getitem__)] < space.bit_count():
            return False
    return True


def needs_log_six(m: int, space: int) -> bool:
    too_few = max(q for q in range(m) if 6**q < space.bit_count())
    return not Minimax(_two_clusterings(m)).overlapping.wins(space, too_few)


@cache
def _two_clusterings(m: int) -> Purity:
    return Purity(all_partitions(m, range(1, 3)))


@cache
def _openings(m: int) -> list[tuple[Proposal, list[Any]]]:
    purity = _two_clusterings(m)
    threes = combinations_with_replacement(map(members, range(1, 2**m)), 3)
    return [
        (proposal, [(r, purity.allowing(r, proposal)) for r in all_requests(proposal)])
        for proposal in (*two_cluster_covers(m), *threes)
    ]


@claim(
    "version-space/one-sixth-is-tight",
    "For ⟦k = 2⟧, some proposal and version space leave no request that keeps more than a sixth.",
    source=BALCAN_BLUM,
    section=SECTION,
)
def one_sixth_is_tight() -> Result:
    """For each partition as the proposal, fewest points first, gather targets of which no two
    allow the same request."""
    cases = (
        {"proposal": proposal, "targets": _unlike_targets(proposal, m)}
        for m in range(2, 7)
        for proposal in all_partitions(m)
    )
    return exists(cases, sixth_at_most, "Partitions of ⟦m ≤ 6⟧ points as the proposal.")


def sixth_at_most(proposal: Proposal, targets: tuple[Partition, ...]) -> bool:
    purity = Purity(dict.fromkeys(target for target in targets if len(target) <= 2))
    kept = max(purity.allowing(r, proposal).bit_count() for r in all_requests(proposal))
    return 0 < 6 * kept <= len(purity.targets)


def _unlike_targets(proposal: Proposal, m: int) -> tuple[Partition, ...]:
    allowed = {t: set(legal_requests(proposal, t)) for t in all_partitions(m, range(1, 3))}
    chosen: list[Partition] = []
    for target in sorted(allowed, key=lambda target: len(allowed[target])):
        if all(allowed[target].isdisjoint(allowed[other]) for other in chosen):
            chosen.append(target)
    return tuple(chosen)


@claim(
    "version-space/equivalence-queries",
    "The class with at most one point against the rest takes one counterexample with equivalence "
    "queries, yet for ⟦m = 3⟧ to 7 the best learner needs 2, 2, 2, 2 and 3 requests. The printed "
    "⟦Ω(log |C|)⟧ must count only concepts that differ on the data.",
    source=BALCAN_BLUM,
    section=SECTION,
)
def equivalence_queries() -> Iterator[Result]:
    """Check that each counterexample to the empty concept leaves one concept, and solve the game on
    the ⟦m + 1⟧ clusterings."""
    values = {3: 2, 4: 2, 5: 2, 6: 2, 7: 3}
    yield for_all(({"m": m} for m in values), one_counterexample, "Every concept for ⟦3 ≤ m ≤ 7⟧.")
    yield combined(
        (exactly(optimal(one_against_the_rest, m=m), value) for m, value in values.items()),
        "Every deterministic learner that proposes partitions.",
    )


def one_counterexample(m: int) -> bool:
    targets = one_against_the_rest(m).targets
    concepts = [min(target, key=len) if len(target) > 1 else () for target in targets]
    return len(concepts) == m + 1 and all(
        sum(x in concept for concept in concepts) == 1 for x in range(m)
    )
