"""A strategy as a table: all of a small one, and the opening of a large one."""

from rich.console import Console

from clusterproof.reports import wording
from clusterproof.reports.graph import request_label
from clusterproof.reports.records.strategy import Node, Strategy
from clusterproof.reports.terminal.style import say, table

_MOST_NODES = 16
_OPENING = 6
_MOST_REPLIES = 10


def show(out: Console, strategy: Strategy) -> None:
    nodes = strategy.nodes
    shown = nodes if len(nodes) <= _MOST_NODES else nodes[:_OPENING]
    say(out, "Strategy, from node 0. A request names clusters by position, from 0.")
    rows = (
        [number, node.targets, wording.clustering(node.proposal), _replies(node)]
        for number, node in enumerate(shown)
    )
    out.print(table(["Node", "Targets", "Proposal", "Request → next node"], rows))
    if len(shown) < len(nodes):
        say(out, f"--save and --graph keep all {len(nodes):,} nodes.", style="dim")


def _replies(node: Node) -> str:
    listed = [f"{request_label(reply)} → {reply.next}" for reply in node.replies[:_MOST_REPLIES]]
    more = len(node.replies) - len(listed)
    return ", ".join([*listed, f"and {more} more"] if more else listed) or "accepted"
