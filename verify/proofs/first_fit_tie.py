"""Tying a first-fit model to its learner: both are taken through every run on small classes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, TypeVar

from clusterproof.algorithms import Instance
from clusterproof.algorithms.classes.unrestricted import partitions
from clusterproof.algorithms.learners.consistent import VersionSpaceLearner
from clusterproof.algorithms.learners.generic import HaltedWithFailure
from clusterproof.algorithms.model import all_requests
from clusterproof.algorithms.partitions import canonical, from_labels, labels_of
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.first_fit import FirstFit
from clusterproof.verify.proofs.symbols import Symbols
from clusterproof.verify.proofs.theorem import Untied
from clusterproof.verify.proofs.tie import require
from clusterproof.verify.proofs.version_spaces import class_of

Model = TypeVar("Model", bound=FirstFit)

SMALL_CLASSES = {
    False: "every class of three or more targets on 3 points, and one on 4",
    True: "every class on 3 points, and every class on 4 with ⟦k ≤ 2⟧",
}


def small_classes(deep: bool) -> Iterator[Instance]:
    three, four = list(partitions(3, kmax=3).targets), list(partitions(4, kmax=2).targets)
    for m, targets, least in (3, three, 1 if deep else 3), (4, four, 1 if deep else len(four)):
        for size in range(least, len(targets) + 1):
            yield from (Instance(m, chosen) for chosen in combinations(targets, size))


def every_round(
    kind: type[Model],
    learner: VersionSpaceLearner,
    instance: Instance,
    order: Sequence[int],
    given: Mapping[str, Any],
) -> Iterator[Model]:
    """The model of a run to each version space, once it is seen to agree with the learner.

    The learner takes the points in this `order`, so the model's point x is its `order[x]`.
    """
    targets = [from_labels(map(labels_of(t).__getitem__, order)) for t in instance.targets]
    given = {**given, **class_of(targets)}
    stack: list[tuple[int, list[list[int]], list[list[int]]]] = [(learner.start(instance), [], [])]
    seen = set()
    while stack:
        tick()
        space, homes, requests = stack.pop()
        homes, r = [*homes, []], len(requests)
        model = kind(Symbols(given | _run(homes, requests)))
        where = f"the requests {requests} on the class {targets}"
        model.run.compare(r, space, where)
        require({"the request names clusters": r == 0 or model.names_clusters(r - 1)}, where)
        # The learner and the model each make their clusters from the version space alone.
        if space in seen:
            continue
        seen.add(space)
        for x in range(model.m):
            homes[r].append(next(p for p in range(model.m) if model.takes(r, x, p)))
            require({"each point is placed": model.is_placed(r, x)}, where)
        modelled = () if model.fails(r) else from_labels(homes[r])
        try:
            proposal = learner.propose(space)
        except HaltedWithFailure:
            proposal = ()
        if (made := canonical(map(order.index, cluster) for cluster in proposal)) != modelled:
            raise Untied(f"after {where}, the learner has {made}, the model {modelled}")
        yield model
        for request in all_requests(proposal):
            if after := learner.update(space, request):
                named = sorted(homes[r][order.index(proposal[p][0])] for p in request.positions)
                stack.append((after, homes, [*requests, named]))


def _run(homes: list[list[int]], requests: list[list[int]]) -> dict[str, Any]:
    return {
        "rounds": len(requests),
        "home": lambda r, x: homes[r][x] if x < len(homes[r]) else 0,
        "first": lambda r: requests[r][0],
        "second": lambda r: requests[r][-1],
    }
