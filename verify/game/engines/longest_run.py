"""The costliest run over a learner's states, for many targets at once.

The search goes breadth first. Each state carries the bit set of targets that reach it in that
many moves at that cost, so no state is skipped and none is visited once for each target.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from operator import or_
from typing import Any, Protocol

from msgspec import Struct

from clusterproof.algorithms.partitions import least, members
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.core.budget import tick
from clusterproof.verify.game import contract
from clusterproof.verify.game.cell import Match
from clusterproof.verify.game.engines.batches import batches
from clusterproof.verify.game.engines.candidates import Candidate, LearnerFailed
from clusterproof.verify.game.engines.tally import RunTally
from clusterproof.verify.game.replay import Chooser, scripted
from clusterproof.verify.inputs.code import FAULTS
from clusterproof.verify.purity.breach import Breach
from clusterproof.verify.purity.images import key_of

Advance = Callable[[Any, Any], Hashable]
"""The state after a move."""


class Edge(Struct, gc=False):
    """A search makes millions, and a `Struct` is as quick to make as a tuple."""

    move: Any
    makers: int
    """The targets that make this move here."""
    allowing: int
    """The targets that allow it, whether they get here or not."""
    facts: int
    """What holds after it."""


class Edges(Struct, gc=False):
    """Moves that cost the same and are made in the same way."""

    price: int
    advance: Advance
    edges: Sequence[Edge]


_COLLECT_EVERY = 2**16


class MoveGraph(Protocol):
    """The moves of a game, for one batch of targets.

    Facts are a bit set of the graph's own. A state keeps those that hold on every way to it.
    """

    key_of: Callable[[Any], Hashable] | None
    """What tells states apart, or None if each is its own key."""

    def start(self) -> Hashable: ...
    def edges(self, state: Any, targets: int, facts: int) -> Sequence[Edges]: ...
    def chooser(self, moves: list[Any], target: int) -> Chooser: ...


class FailsUnder(Exception):
    """The learner fails under these targets: at this state, or after these further moves."""

    def __init__(self, targets: int, *moves: Any) -> None:
        super().__init__()
        self.targets, self.moves = targets, moves


class _Node:
    __slots__ = ("facts", "key", "state", "targets", "ways")

    def __init__(self, state: Any, key: Hashable, targets: int, facts: int, ways: list[Any]):
        self.state, self.key, self.targets, self.facts = state, key, targets, facts
        self.ways = ways  # parent, move, allowing targets; parent, move, allowing targets; ...


_Layer = dict[int, dict[Hashable, _Node]]
"""The states at one depth, by the cost of reaching them."""


def longest_runs(
    graph: Callable[[Match, Purity, RunTally], MoveGraph], match: Match, tally: RunTally
) -> None:
    """Offer the costliest runs to the tally, or raise `LearnerFailed`."""
    for batch in batches(match, tally):
        with _few_collections():
            _Layers(graph(match, batch, tally), match, batch, tally).run()
        tally.count(len(batch.targets))


class _Layers:
    def __init__(self, graph: MoveGraph, match: Match, batch: Purity, tally: RunTally) -> None:
        self.graph, self.match, self.batch, self.tally = graph, match, batch, tally
        self.visited = 0

    def run(self) -> None:
        try:
            state = self.graph.start()
            hash(state)
        except MemoryError:
            raise
        except FAULTS:
            raise LearnerFailed(
                Candidate(self.match, self.batch.targets[0], lambda: scripted(()))
            ) from None
        key = key_of(state)
        layer: _Layer = {0: {key: _Node(state, key, self.batch.everything, 0, [])}}
        reached: dict[int, int] = {}
        depth = 0
        while layer:
            self._look_for_loop(layer, depth)
            self.match.check_length(depth)
            self._offer(layer, reached)
            following: _Layer = defaultdict(dict)
            for cost, nodes in layer.items():
                self._expand(nodes, cost, following)
            layer = {cost: nodes for cost, nodes in following.items() if nodes}
            depth += 1

    def _expand(self, nodes: dict[Hashable, _Node], cost: int, following: _Layer) -> None:
        """The inner loop: every move of every state. It is written flat, for speed."""
        edges_of, keyed = self.graph.edges, self.graph.key_of
        for node in nodes.values():
            state, targets, node.targets = node.state, node.targets, 0
            edge = None
            try:
                for group in edges_of(state, targets, node.facts):
                    children, advance = following[cost + group.price], group.advance
                    for edge in group.edges:
                        after = advance(state, edge.move)
                        key = after if keyed is None else keyed(after)
                        child = children.get(key)
                        if child is None:
                            way = [node, edge.move, edge.allowing]
                            children[key] = _Node(after, key, edge.makers, edge.facts, way)
                        else:
                            child.targets |= edge.makers
                            child.facts &= edge.facts
                            child.ways += node, edge.move, edge.allowing
            except FailsUnder as failure:
                raise self._failed(node, failure.targets, *failure.moves) from None
            except MemoryError:
                raise
            except FAULTS as error:
                if edge is None or isinstance(error, Breach):
                    raise
                raise self._failed(node, edge.makers, edge.move) from None
            finally:
                if node.key is not state and key_of(state) != node.key:
                    raise contract.mutated(self.match.learner, "update")
            tick()
        self.visited += len(nodes)
        if self.visited > _COLLECT_EVERY:
            self.visited = 0
            gc.collect(0)

    def _offer(self, layer: _Layer, reached: dict[int, int]) -> None:
        """Offer each run that is a record: for its target if that matters, or else for all."""
        if not self.tally.each_target(self.match):
            if (cost := max(layer)) > max(reached, default=-1):
                # The first target and the least state, however the targets were batched.
                nodes = layer[cost].values()
                reached[cost] = reduce(or_, (node.targets for node in nodes))
                target = least(reached[cost])
                bit = 1 << target
                ends = [node for node in nodes if node.targets & bit]
                self.tally.offer(self._lead(ends, target, cost))
            return
        for cost, states in layer.items():
            for node in states.values():
                if fresh := node.targets & ~reached.get(cost, 0):
                    reached[cost] = reached.get(cost, 0) | fresh
                    for target in members(fresh):
                        tick()
                        self.tally.offer(self._lead([node], target, cost))

    def _look_for_loop(self, layer: _Layer, depth: int) -> None:
        """With a loop the layers never end, and in time every deep run repeats a state."""
        if depth < 2 or (depth > 16 and depth & (depth - 1)):
            return
        node = next(iter(layer[max(layer)].values()))
        keys = [node.key, *(parent.key for parent, _ in _way_back(node, least(node.targets)))]
        if len(set(keys)) < len(keys):
            raise self._failed(node, node.targets)

    def _lead(self, ends: list[_Node], target: int, cost: int, *further: Any) -> Candidate:
        chooser = partial(self._chooser, ends, target, further)
        return Candidate(self.match, self.batch.targets[target], chooser, cost)

    def _chooser(self, ends: list[_Node], target: int, further: Sequence[Any]) -> Chooser:
        node = min(ends, key=lambda end: _order(end.key))
        moves = [move for _, move in reversed(_way_back(node, target))]
        return self.graph.chooser([*moves, *further], target)

    def _failed(self, node: _Node, targets: int, *further: Any) -> LearnerFailed:
        return LearnerFailed(self._lead([node], least(targets), 0, *further))


def _order(thing: Hashable) -> str:
    """Breaks ties in the same way in every process."""
    try:
        return repr(thing)
    except ValueError:  # an integer too long to print
        return str(hash(thing))


def _way_back(node: _Node, target: int) -> list[tuple[_Node, Any]]:
    """The parents and moves from a node back to the start, all allowed by one target."""
    bit = 1 << target
    tried: set[_Node] = set()
    way: list[tuple[_Node, Any]] = []
    while (here := way[-1][0] if way else node).ways:
        steps = zip(here.ways[::3], here.ways[1::3], here.ways[2::3], strict=True)
        for parent, move, allowing in sorted(
            steps, key=lambda step: _order((step[1], step[0].key))
        ):
            if allowing & bit and parent not in tried:
                tried.add(parent)
                way.append((parent, move))
                break
        else:
            way.pop()
    return way


@contextmanager
def _few_collections() -> Iterator[None]:
    """The nodes hold no cycles, and the collector would spend most of the time scanning them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
