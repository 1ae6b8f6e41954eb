"""Writing out the strategy behind a win."""

from clusterproof.algorithms import Merge
from clusterproof.reports.records.strategy import Node, Reply
from clusterproof.verify.core.budget import tick
from clusterproof.verify.game.optimal.minimax import Minimax
from clusterproof.verify.game.optimal.spaces import maximal


def plan(solver: Minimax) -> list[Node]:
    """A node for each version space, breadth first.

    A request that leaves only some of the targets that another leaves shares the other's node.
    """
    spaces = solver.spaces
    reached, numbers, nodes = [spaces.everything], {spaces.everything: 0}, []
    for space in reached:
        tick()
        proposal = solver.proposal(space)
        outcomes = list(spaces.outcomes(proposal, space))
        largest, replies = maximal([left for _, left in outcomes]), []
        for request, left in outcomes:
            home = next(other for other in reversed(largest) if left & other == left)
            if home not in numbers:
                numbers[home] = len(reached)
                reached.append(home)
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
