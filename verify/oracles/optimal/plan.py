"""Writing out the strategy behind a win."""

from clusterproof.algorithms import Merge
from clusterproof.reports.records.strategy import Node, Reply
from clusterproof.verify.oracles.optimal.arena import maximal
from clusterproof.verify.oracles.optimal.solver import Solver
from clusterproof.verify.running.budget import tick


def plan(solver: Solver) -> list[Node]:
    """A node for each version space, breadth first.

    A request that leaves only some of the targets that another leaves shares the other's node.
    """
    arena = solver.arena
    spaces, numbers, nodes = [arena.everything], {arena.everything: 0}, []
    for space in spaces:
        tick()
        proposal = solver.proposal(space)
        outcomes = list(arena.outcomes(proposal, space))
        largest, replies = maximal([left for _, left in outcomes]), []
        for request, left in outcomes:
            home = next(other for other in reversed(largest) if left & other == left)
            if home not in numbers:
                numbers[home] = len(spaces)
                spaces.append(home)
            replies.append(
                Reply(
                    request="merge" if isinstance(request, Merge) else "split",
                    positions=list(request.positions),
                    targets=left.bit_count(),
                    next=numbers[home],
                )
            )
        clusters = list(map(list, proposal))
        nodes.append(Node(proposal=clusters, targets=space.bit_count(), replies=replies))
    return nodes
