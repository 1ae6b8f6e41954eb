"""Confirming a strategy against every legal request. It certifies "at most", never "at least"."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import Any

from clusterproof.algorithms import BadInput, Merge, Proposal, Request, Split
from clusterproof.algorithms.partitions import bits, is_partition
from clusterproof.algorithms.version_space import Purity
from clusterproof.reports.records import InstanceRecord, Result
from clusterproof.reports.records.strategy import Node, Strategy
from clusterproof.reports.wording import counted
from clusterproof.verify.catalog import CLASSES
from clusterproof.verify.inputs.classes import Family, rebuild
from clusterproof.verify.inputs.listing import purity_of
from clusterproof.verify.inputs.parameters import restored
from clusterproof.verify.inputs.strategies import follower
from clusterproof.verify.recheck.bounds import confirm_bound
from clusterproof.verify.recheck.findings import Code, Finding, Wrong
from clusterproof.verify.running.budget import tick


def recheck(result: Result, strategy: Strategy, code: Code) -> Iterator[Finding]:
    record, cap = strategy.instance, strategy.max_clusters
    if result.parameters != record.parameters:
        raise Wrong("the strategy is for other parameters than the result")
    source = None if record.targets is not None else code.resolve(record.source, CLASSES)
    instance = rebuild(record, source)
    purity = purity_of(instance)
    most, size = longest_play(strategy, purity), len(purity.targets)
    # A class of many instances keeps the strategy of only one.
    alone = source is None or not _has_others(record, source)
    if alone and (result.cases not in (None, size) or (result.lower or 0) > most):
        raise Wrong(f"the figures do not fit a strategy that takes {most} on {size} targets")
    clusters = max(len(node.proposal) for node in strategy.nodes)
    if result.most_clusters not in (None, clusters):
        raise Wrong(f"the strategy proposes up to {clusters} clusters, not {result.most_clusters}")
    for name in ("value", "upper"):
        figure = getattr(result, name)
        if figure is not None and (figure < most or (alone and figure != most)):
            raise Wrong(f"the {name} is given as {figure}, but the strategy takes {most}")
    if result.bound is not None:
        confirm_bound(result.bound, record, instance)
        if (most > result.bound.most) != (result.verdict == "refuted"):
            raise Wrong(
                f"the strategy takes {most} against the bound {result.bound.value}, "
                f"yet the verdict is {result.verdict}"
            )
        constant = result.bound.variables.keys() <= record.parameters.keys()
        if constant and result.verdict != "refuted" and (result.value or 0) > result.bound.most:
            raise Wrong(f"the value is above the bound, yet the verdict is {result.verdict}")
    elif result.verdict == "refuted" and result.expected in (None, result.value):
        raise Wrong("there is no bound to break, yet the verdict is refuted")
    held = counted(size, "stored targets" if source is None else "targets")
    held += "" if source is None else f" of {record.source}"
    capped = "" if cap is None else f" into at most {counted(cap, 'clusters')}"
    yield Finding(
        "confirmed",
        f"with partitions{capped}, the strategy takes at most {counted(most, 'requests')} "
        f"on the {held}",
    )
    if not alone:
        yield Finding("not certified", "the class's other instances, which rest on the search")
    yield Finding("not certified", "that no learner takes fewer, which rests on the search")


def _has_others(record: InstanceRecord, source: Any) -> bool:
    """Whether the class yields more than the one instance, by itself or on the stored data."""
    for data in None, restored(record.data):
        with suppress(BadInput):
            instances = Family(source, restored(record.parameters), data).instances()
            return len(list(islice(instances, 2))) > 1
    return False


def longest_play(strategy: Strategy, purity: Purity) -> int:
    """The most requests over every target and every legal request. Raises `Wrong` at any flaw.

    A partition that allows no request is the target, so a run that ends is correct.
    """
    learner, nodes = follower(strategy), strategy.nodes
    for number, proposal in enumerate(learner.proposals):
        if not all(proposal) or not is_partition(proposal, len(purity.labels)):
            raise Wrong(f"node {number} does not propose a partition of the points")
        if strategy.max_clusters is not None and len(proposal) > strategy.max_clusters:
            raise Wrong(f"node {number} proposes more than {strategy.max_clusters} clusters")
    # For each node, the targets under which so many requests can lead to it.
    layer, requests = {0: purity.everything}, 0
    reached, allowed = [0] * len(nodes), dict[int, list[tuple[Request, int]]]()
    while True:
        following: defaultdict[int, int] = defaultdict(int)
        for number, space in layer.items():
            tick()
            reached[number] |= space
            if number not in allowed:
                allowed[number] = _allowed(learner.proposals[number], purity)
            for request, targets in allowed[number]:
                if left := space & targets:
                    try:
                        following[learner.update(number, request)] |= left
                    except LookupError as error:
                        raise Wrong(str(error)) from None
        if not following:
            break
        layer, requests = following, requests + 1
        if requests >= len(nodes):
            raise Wrong("the strategy can be made to loop")
    for number, node in enumerate(nodes):
        if not reached[number] or not _as_stored(node, reached[number], allowed[number]):
            raise Wrong(f"node {number} is not reached by the targets and requests that it lists")
    return requests


def _allowed(proposal: Proposal, purity: Purity) -> list[tuple[Request, int]]:
    """Each request and the targets that allow it. Two pure clusters merge if their first points
    are together."""
    pure = [purity[bits(cluster)] for cluster in proposal]
    spaces: list[tuple[Request, int]] = [
        (Split(i), purity.everything ^ space) for i, space in enumerate(pure)
    ]
    for (i, a), (j, b) in combinations(enumerate(proposal), 2):
        spaces.append((Merge(i, j), pure[i] & pure[j] & purity[1 << a[0] | 1 << b[0]]))
    return [(request, space) for request, space in spaces if space]


def _as_stored(node: Node, space: int, allowed: list[tuple[Request, int]]) -> bool:
    """Whether the counts that a report would draw are the true ones."""
    stored = [(r.request == "merge", tuple(r.positions), r.targets) for r in node.replies]
    real = [
        (isinstance(request, Merge), request.positions, left.bit_count())
        for request, targets in allowed
        if (left := space & targets)
    ]
    return node.targets == space.bit_count() and sorted(stored) == sorted(real)
