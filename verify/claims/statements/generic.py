"""Theorem 6 on Generic-Clustering, and the halving learner that improves on it.

Learners: algorithms/learners/generic.py, algorithms/learners/halving.py
"""

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from clusterproof.algorithms import Instance, Partition, Transition
from clusterproof.algorithms.classes.unrestricted import partitions
from clusterproof.algorithms.learners.consistent import VersionSpaceLearner
from clusterproof.algorithms.learners.generic import Generic, default_alpha
from clusterproof.algorithms.learners.halving import Halving
from clusterproof.algorithms.model import all_requests, paper_user
from clusterproof.algorithms.partitions import members
from clusterproof.reports.records import Result
from clusterproof.verify.claims.shape import claim, exactly, for_all
from clusterproof.verify.claims.statements import BALCAN_BLUM, LATER
from clusterproof.verify.game.engines.subspaces import Stuck, worst_cases
from clusterproof.verify.inputs.formula import Formula
from clusterproof.verify.questions.sweep import combined
from clusterproof.verify.questions.worst_case import worst_case

SECTION = "5 A general upper bound"
THEOREM_6 = "ln(targets)/-ln(1 - min(1/k^2, 1/5))"
HALVING = "floor(log2(targets))"


@claim(
    "generic/removes-alpha",
    "Each legal request on the output of Generate-Interesting-Clustering removes at least an ⟦α⟧ "
    "fraction of the version space.",
    source=BALCAN_BLUM,
    section=SECTION,
)
def removes_alpha(deep: bool) -> Result:
    """Count the targets that each request keeps, with ⟦α = min(1/k², 1/5)⟧. On the named classes,
    this is an invariant over every transition."""
    small = "Every version space for ⟦k = 2⟧ on ⟦m ≤ 4⟧ points, in every order of the points"
    return combined(
        [
            for_all(_ordered_spaces(4), each_request_removes_alpha, f"{small}."),
            *_named_classes("generic", deep, invariant=removed_alpha),
        ],
        f"{small}; and {_named(deep)}.",
    )


def each_request_removes_alpha(targets: tuple[Partition, ...], order: tuple[int, ...]) -> bool:
    learner = Generic(order=order)
    proposal = learner.propose(learner.start(Instance(len(order), targets, k=2)))
    kept = (sum(paper_user(r, proposal, t) for t in targets) for r in all_requests(proposal))
    return max(kept) <= (1 - default_alpha(2)) * len(targets)


def removed_alpha(step: Transition) -> bool:
    alpha = default_alpha(step.instance.k)
    before, after = int(step.state.bit_count()), int(step.next_state.bit_count())
    return alpha.denominator * (before - after) >= alpha.numerator * before


@claim(
    "generic/theorem-6",
    "Generic-Clustering takes at most ⟦ln(targets) / −ln(1 − α)⟧ requests, which is the "
    "⟦O(k³ log |C|)⟧ of Theorem 6.",
    source=BALCAN_BLUM,
    section=SECTION,
)
def theorem_6(deep: bool) -> Result:
    """Settle all the sets of partitions in one pass, since a run on one continues as a run on a
    subset. Then search the tightest set again, and the named classes, state by state."""
    return _everywhere("generic", Generic, THEOREM_6, deep)


@claim(
    "halving/log-targets",
    "The halving learner takes at most ⟦⌊lg(targets)⌋⟧ requests, which settles the paper's first "
    "open question.",
    source=LATER,
    section="Halving",
)
def halving(deep: bool) -> Result:
    """As for generic/theorem-6. The learner is Emamjomeh-Zadeh and Kempe's (NIPS 2017), after
    Awasthi and Zadeh (NIPS 2010)."""
    return _everywhere("halving", Halving, HALVING, deep)


def _everywhere(
    name: str, learner: Callable[[], VersionSpaceLearner], bound: str, deep: bool
) -> Result:
    # Generic-Clustering is told k, so each k is a learner of its own.
    sizes = [(m, k) for m in range(1, 5) for k in (range(1, m + 1) if name == "generic" else [m])]
    return combined(
        [
            *(_every_subset(name, learner(), bound, partitions(m, kmax=k)) for m, k in sizes),
            *_named_classes(name, deep, bound=bound),
        ],
        f"Every set of partitions of ⟦m ≤ 4⟧ points; and {_named(deep)}.",
    )


def _every_subset(name: str, learner: VersionSpaceLearner, bound: str, whole: Instance) -> Result:
    def searched(space: int) -> Result:
        targets = [whole.targets[i] for i in members(space)]
        return worst_case(name, Instance(whole.m, targets, k=whole.k), bound=bound)

    try:
        worst = worst_cases(learner, whole)
    except Stuck as stuck:
        result = searched(stuck.space)
        reason = "the learner's state is not its version space"
        return replace(result, verdict="unknown", reason=reason) if result else result
    formula = Formula(bound)
    sizes = range(1, len(whole.targets) + 1)
    allowed = {size: formula.at({"targets": size, "k": whole.k}).most for size in sizes}
    tightest = max(
        range(1, len(worst)), key=lambda s: (worst[s] - allowed[s.bit_count()], worst[s])
    )
    scope = f"The tightest of all sets of partitions of {whole.m} points with ⟦k ≤ {whole.k}⟧."
    return replace(exactly(searched(tightest), worst[tightest]), scope=scope, cases=len(worst) - 1)


def _ordered_spaces(most: int) -> Iterator[dict[str, Any]]:
    for m in range(2, most + 1):
        targets = partitions(m, kmax=2).targets
        for space in range(1, 2 ** len(targets)):
            chosen = tuple(targets[i] for i in members(space))
            yield from ({"targets": chosen, "order": order} for order in permutations(range(m)))


def _named(deep: bool) -> str:
    classes = f"intervals with ⟦m ≤ {_points(deep)}⟧ and disjunctions with ⟦n ≤ 3⟧"
    return f"{classes}, for ⟦k = 2⟧ and 3, standard and extended"


def _points(deep: bool) -> int:
    return 12 if deep else 7


def _named_classes(learner: str, deep: bool, **options: Any) -> Iterator[Result]:
    options |= {"k": [2, 3], "extended": [False, True]}
    yield worst_case(learner, "intervals", m=range(2, _points(deep) + 1), **options)
    yield worst_case(learner, "disjunctions", n=range(1, 4), **options)
