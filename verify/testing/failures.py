"""The two ways in which a check fails a test, and the text that it prints."""

from collections.abc import Sequence

from clusterproof.reports.records import Result
from clusterproof.reports.terminal.results import as_text


class CheckFailed(AssertionError):
    """`results` are those that failed, with their witnesses."""

    def __init__(self, message: str, results: Sequence[Result] = ()) -> None:
        super().__init__(message)
        self.results = list(results)


class Refuted(CheckFailed):
    """The statement is false. Only this counts as an expected failure."""


class Undecided(CheckFailed):
    """The search did not settle the statement, or not as firmly as was asked."""


def told(result: Result, headline: str) -> str:
    """One line for a test runner's summary, and then the result as the command line shows it."""
    # The cell of a sweep that decided it has the scope and the bounds reached.
    while not result and (cell := [p for p in result.parts if p.verdict == result.verdict]):
        result = cell[0]
    return f"{headline}\n\n{as_text(result).rstrip()}"
