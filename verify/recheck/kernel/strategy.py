"""A strategy: play it against every target and every legal request.

A set of targets is an integer, whose bit t stands for target t.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.kernel.runs import Clusters, Request, all_requests, is_partition


class Position(NamedTuple):
    """A proposal and how many targets reach it. A reply has how many allow it, and where to go."""

    proposal: Clusters
    targets: int
    replies: Mapping[Request, tuple[int, int]]


def longest_play(
    positions: Sequence[Position],
    targets: Sequence[Clusters],
    max_clusters: int | None,
    tick: Callable[[], None],
) -> int:
    """The most requests from position 0. A partition that allows no request is the target."""
    m, allowing = sum(map(len, targets[0])), _legal_requests(targets)
    for number, (proposal, _, _) in enumerate(positions):
        if not is_partition(proposal, m):
            raise Wrong(f"node {number} does not propose a partition of the points")
        if max_clusters is not None and len(proposal) > max_clusters:
            raise Wrong(f"node {number} proposes more than {max_clusters} clusters")
    leads_to = [0, *(to for position in positions for _, to in position.replies.values())]
    if not all(0 <= number < len(positions) for number in leads_to):
        raise Wrong("the strategy leads to a node that it does not have")
    legal = cache(lambda number: allowing(positions[number].proposal))
    reached = [0] * len(positions)
    # For each position, the targets under which so many requests can lead to it.
    layer, requests = {0: (1 << len(targets)) - 1}, -1
    while layer:
        if (requests := requests + 1) >= len(positions):
            raise Wrong("the strategy can be made to loop")
        following: dict[int, int] = defaultdict(int)
        for number, space in layer.items():
            tick()
            reached[number] |= space
            for request, allowed in legal(number).items():
                if left := space & allowed:
                    if request not in positions[number].replies:
                        raise Wrong(
                            f"the strategy has no reply to a legal request at node {number}"
                        )
                    following[positions[number].replies[request][1]] |= left
        layer = following
    for number, (position, space) in enumerate(zip(positions, reached, strict=True)):
        real = {
            r: n for r, allowed in legal(number).items() if (n := (space & allowed).bit_count())
        }
        stored = {request: count for request, (count, _) in position.replies.items()}
        if not space or (position.targets, stored) != (space.bit_count(), real):
            raise Wrong(f"node {number} is not reached by the targets and requests that it lists")
    return requests


def _legal_requests(targets: Sequence[Clusters]) -> Callable[[Clusters], dict[Request, int]]:
    """A function from a proposal to each request, with the targets that allow it."""
    everything = (1 << len(targets)) - 1
    # For each point and each i, the targets that have the point in their i-th cluster.
    flags: dict[int, dict[int, bytearray]] = defaultdict(dict)
    for t, target in enumerate(targets):
        for i, cluster in enumerate(target):
            for x in cluster:
                if i not in flags[x]:
                    flags[x][i] = bytearray(len(targets) // 8 + 1)
                flags[x][i][t // 8] |= 1 << t % 8
    inside = {x: {i: int.from_bytes(row, "little") for i, row in flags[x].items()} for x in flags}

    @cache
    def together(x: int, y: int) -> int:
        return sum(space & inside[y].get(i, 0) for i, space in inside[x].items())

    @cache
    def pure(cluster: tuple[int, ...]) -> int:
        space = everything
        for x, y in pairwise(cluster):
            space &= together(x, y)
        return space

    def allowing(proposal: Clusters) -> dict[Request, int]:
        purities, spaces = [pure(tuple(cluster)) for cluster in proposal], {}
        for request in all_requests(proposal):
            if request.kind == "split":
                spaces[request] = everything ^ purities[request.positions[0]]
            else:
                i, j = request.positions
                spaces[request] = (
                    purities[i] & purities[j] & together(proposal[i][0], proposal[j][0])
                )
        return {request: space for request, space in spaces.items() if space}

    return allowing
