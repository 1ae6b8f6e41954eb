"""A strategy as a table. The terminal has all of a small one, and the opening of a large one."""

from collections.abc import Iterator

from clusterproof.reports.evidence.view import Printed, Styled, View
from clusterproof.reports.graph import request_label
from clusterproof.reports.records.strategy import Node, Strategy
from clusterproof.reports.tables import Entry, Table
from clusterproof.reports.wording import clustering, counted

_MOST_NODES = 16
_OPENING = 6
_MOST_REPLIES = 10
_POSITIONS = "A request names clusters by position, from 0."


class StrategyView(View[Strategy]):
    title = "Strategy"

    def terminal(self) -> Iterator[Printed]:
        nodes = self.evidence.nodes
        shown = nodes if len(nodes) <= _MOST_NODES else nodes[:_OPENING]
        yield f"Strategy, from node 0. {_POSITIONS}"
        yield _table(shown, _MOST_REPLIES)
        if len(shown) < len(nodes):
            yield Styled(f"--save and --graph keep all {len(nodes):,} nodes.", "dim")

    def tables(self) -> list[Table]:
        return [_table(self.evidence.nodes)]

    def subtitle(self, name: str, parameters: str) -> list[str]:
        cap = self.evidence.max_clusters
        capped = f"at most {counted(cap, 'clusters')}" if cap else ""
        return [self.evidence.instance.source, parameters, capped]


def _table(nodes: list[Node], most_replies: int | None = None) -> Table:
    rows = [
        [
            Entry(str(number), "number"),
            Entry(f"{node.targets:,}", "number"),
            Entry(clustering(node.proposal), "text"),
            Entry(_replies(node, most_replies), "text"),
        ]
        for number, node in enumerate(nodes)
    ]
    headers = ["Node", "Targets", "Proposal", "Request → next node"]
    return Table(f"Play starts at node 0. {_POSITIONS}", headers, rows)


def _replies(node: Node, most: int | None) -> str:
    listed = [f"{request_label(reply)} → {reply.next}" for reply in node.replies[:most]]
    more = len(node.replies) - len(listed)
    return ", ".join([*listed, f"and {more} more"] if more else listed) or "accepted"
