"""The two ways in which a check fails a test, and the text that it prints."""

from collections.abc import Callable, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from clusterproof.reports.records import Result, Results
from clusterproof.reports.terminal.results import show_claims, show_result
from clusterproof.reports.terminal.style import console


class Failure(AssertionError):
    """`results` are those that failed, with their witnesses."""

    def __init__(self, message: str, results: Sequence[Result] = ()) -> None:
        super().__init__(message)
        self.results = list(results)


class Refuted(Failure):
    """The statement is false. Only this counts as an expected failure."""


class Undecided(Failure):
    """The search did not settle the statement, or not as firmly as was asked."""


def told(result: Result, headline: str) -> str:
    """One line for a test runner's summary, and then the result as the command line shows it."""
    if result.claim is not None:
        return f"{headline}\n\n{printed(show_claims, Results([result]))}"
    # The cell of a sweep that decided it has the scope and the bounds reached.
    while cell := [part for part in result.parts if part.verdict == result.verdict]:
        result = cell[0]
    return f"{headline}\n\n{printed(show_result, result)}"


def printed(show: Callable[[Console, Any], None], record: object) -> str:
    """What a renderer prints, with no colours."""
    out = console()
    with out.capture() as capture:
        show(out, record)
    lines = Text.from_ansi(capture.get()).plain.splitlines()
    return "\n".join(map(str.rstrip, lines))
