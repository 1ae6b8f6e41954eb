"""A plain example, part by part."""

from rich.console import Console

from clusterproof.reports.records import Example
from clusterproof.reports.terminal.style import say


def show(out: Console, example: Example) -> None:
    for name, part in example.parts.items():
        say(out, f"{name} = {part}")
