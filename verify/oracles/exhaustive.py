"""The unreduced search: any learner, any user, every target and every legal request."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import product
from typing import Any

from clusterproof.algorithms import Merge, Proposal, Request, Split, Transition
from clusterproof.algorithms.model import all_requests, paper_user
from clusterproof.algorithms.partitions import bits, canonical, members
from clusterproof.algorithms.shapes import RestartRule, SplitRule
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.inputs.code import blamed
from clusterproof.verify.oracles.batches import batches
from clusterproof.verify.oracles.longest_run import Edge, Edges, LongestRun, Slip
from clusterproof.verify.oracles.proposals import Proposals
from clusterproof.verify.oracles.question import Match
from clusterproof.verify.oracles.tally import Tally
from clusterproof.verify.recheck.referee import Failed, Referee
from clusterproof.verify.recheck.replay import Chooser, scripted
from clusterproof.verify.running.budget import tick

_split = cache(Split)
_merge = cache(Merge)


def search(match: Match, tally: Tally) -> None:
    tally.oracle = "exhaustive"
    for batch in batches(match.instance):
        arena = _PaperArena if match.user is paper_user and not match.invariant else _Arena
        LongestRun(arena(match, batch, tally), match, batch, tally).search()
        tally.count(len(batch.targets))


class _Arena:
    """Requests as moves, put to the user and to the invariant one target at a time."""

    def __init__(self, match: Match, batch: Purity, tally: Tally) -> None:
        self.match, self.batch = match, batch
        self.advance: Callable[[Any, Any], Hashable] = match.learner.update
        self.proposals = Proposals(match.learner.propose, match, tally)
        self.split_cost, self.merge_cost = match.split_cost, match.merge_cost

    def start(self) -> Hashable:
        return self.match.learner.start(self.match.instance)

    def chooser(self, moves: list[Any], target: int) -> Chooser:
        return scripted(moves)

    def edges(self, state: Any, targets: int, facts: int) -> Sequence[Edges]:
        proposal = tuple(map(members, self.proposals.read(state, targets)))
        splits: list[Edge] = []
        merges: list[Edge] = []
        stuck = targets
        for request in all_requests(proposal):
            if makers := self._makers(request, proposal, targets):
                stuck &= ~makers
                (merges if isinstance(request, Merge) else splits).append(
                    (request, makers, makers, 0)
                )
                if self.match.invariant is not None:
                    self._hold_invariant(state, proposal, request, makers)
        for target in members(stuck):
            if self.batch.targets[target] != canonical(proposal):
                raise Slip(1 << target)
        return (self.split_cost, True, splits), (self.merge_cost, True, merges)

    def _makers(self, request: Request, proposal: Proposal, targets: int) -> int:
        user, listed = self.match.user, self.batch.targets
        if user is paper_user:
            return targets & self.batch.allowing(request, proposal)
        tick()
        with blamed("the user"):
            return bits(t for t in members(targets) if user(request, proposal, listed[t]))

    def _hold_invariant(
        self, state: Any, proposal: Proposal, request: Request, makers: int
    ) -> None:
        match = self.match
        assert match.invariant is not None
        referee = Referee(match.learner, match.instance.m, None)
        try:
            after = referee.state("update", state, request)
            step = state, proposal, request, after, referee.proposal(after)
        except Failed:
            raise Slip(makers, request) from None
        for target in members(makers):
            tick()
            with blamed("the invariant"):
                kept = match.invariant(
                    Transition(match.instance, self.batch.targets[target], *step)
                )
            if not kept:
                raise Slip(1 << target, request)


class _PaperArena(_Arena):
    """The same moves for the paper's user, whose rule is a few operations on bit sets.

    Most pairs of clusters cannot be merged under any target that is left. The facts save asking:
    bit x·m + y says that the splits so far rule out every target with x and y together.

    A covering proposal with no legal request is the target, so the end of a run needs no check.
    """

    def __init__(self, match: Match, batch: Purity, tally: Tally) -> None:
        super().__init__(match, batch, tally)
        self.m = match.instance.m
        self.splitting: dict[int, tuple[int, int]] = {}
        # A shape's merges are made by our own code, so there is nothing to learn by repeating them.
        self.repeat_merges = type(match.learner) not in (SplitRule, RestartRule)

    def edges(self, state: Any, targets: int, facts: int) -> Sequence[Edges]:
        clusters = self.proposals.read(state, targets)
        pure, splitting, m, points = self.batch, self.splitting, self.m, self.proposals.points
        splits: list[Edge] = []
        merges: list[Edge] = []
        size = len(clusters)
        for i, a in enumerate(clusters):
            if not a:
                continue
            if a & (a - 1):
                impure, apart = splitting.get(a) or self._splitting(a)
                if makers := targets & impure:
                    splits.append((_split(i), makers, impure, facts | apart))
            far = facts >> (a.bit_length() - 1) * m & points
            for j in range(i + 1, size):
                b = clusters[j]
                if not b & far and b:
                    together = pure[a | b]
                    if makers := targets & together:
                        merges.append((_merge(i, j), makers, together, facts))
        return (self.split_cost, True, splits), (self.merge_cost, self.repeat_merges, merges)

    def _splitting(self, cluster: int) -> tuple[int, int]:
        """The targets that allow a split of this cluster, and the facts that it establishes."""
        pure, m = self.batch, self.m
        impure, apart = pure.everything ^ pure[cluster], 0
        if m * m <= len(pure.targets):  # with fewer targets, asking is cheaper than the facts
            pairs = product(range(m), repeat=2)
            apart = bits(x * m + y for x, y in pairs if not impure & pure[1 << x | 1 << y])
        self.splitting[cluster] = impure, apart
        return impure, apart
