"""The partitions that a function reaches, and those that it misses."""

from rich.console import Console

from clusterproof.reports import wording
from clusterproof.reports.records.violation import Reach
from clusterproof.reports.terminal.style import say

_MOST_SHOWN = 8


def show(out: Console, reach: Reach) -> None:
    partitions = wording.counted(reach.required, "partitions")
    say(
        out, f"Inputs were found for {len(reach.reached):,} of the {partitions}; --save keeps them."
    )
    if reach.missing:
        say(out, "Among those missing:" if len(reach.missing) > _MOST_SHOWN else "Missing:")
        for partition in reach.missing[:_MOST_SHOWN]:
            say(out, " ", wording.clustering(partition))
