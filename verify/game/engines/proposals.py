"""A learner's proposals as bit sets, checked on the way."""

from collections.abc import Callable, Iterable
from typing import Any

from clusterproof.algorithms.partitions import bits
from clusterproof.verify.game import contract
from clusterproof.verify.game.cell import Match
from clusterproof.verify.game.engines.longest_run import FailsUnder
from clusterproof.verify.game.engines.tally import RunTally
from clusterproof.verify.game.referee import checked_cluster
from clusterproof.verify.inputs.code import FAULTS


class Proposals:
    """Reads proposals, and remembers the bit set of each cluster met.

    Any fault is only a `FailsUnder`. The replay then finds it again and names it.
    """

    def __init__(
        self, propose: Callable[[Any], Iterable[Iterable[Any]]], match: Match, tally: RunTally
    ) -> None:
        self.propose, self.match, self.tally = propose, match, tally
        self.points = (1 << match.instance.m) - 1
        self.most = 0
        self.known: dict[Any, int] = {}

    def read(self, state: Any, targets: int) -> list[int]:
        try:
            proposal, again = self.propose(state), self.propose(state)
            clusters = self._bit_sets(proposal)
            repeated = again is proposal or clusters == self._bit_sets(again)
        except MemoryError:
            raise
        except FAULTS:
            raise FailsUnder(targets) from None
        if not repeated:
            raise contract.nondeterministic(self.match.learner, "propose")
        covered = 0
        for cluster in clusters:
            covered |= cluster
        if covered != self.points and self.match.interaction.must_cover:
            raise FailsUnder(targets)
        if len(clusters) > self.most:
            self.most = max(self.most, len(clusters) - clusters.count(0))
            self.tally.saw_clusters(self.most)
            if self.most > (self.match.max_clusters or self.most):
                raise FailsUnder(targets)
        return clusters

    def _bit_sets(self, proposal: Iterable[Iterable[Any]]) -> list[int]:
        known, m = self.known, self.match.instance.m
        clusters = list(map(tuple, proposal))
        try:
            return [known[cluster] for cluster in clusters]
        except KeyError:
            known |= {c: bits(checked_cluster(c, m)) for c in clusters if c not in known}
            return [known[cluster] for cluster in clusters]
