"""A run as a table that a referee can check by hand."""

from rich.console import Console

from clusterproof.reports import wording
from clusterproof.reports.points import rows_of
from clusterproof.reports.records import Run, Step
from clusterproof.reports.tables import letter, reasons
from clusterproof.reports.terminal.style import say, table

_MOST_STEPS = 60
_MOST_ROWS = 32
_MOST_CHARACTERS = 400


def show(out: Console, run: Run) -> None:
    _show_data(out, run)
    named = (f"{letter(i)} = {wording.cluster(c)}" for i, c in enumerate(run.target))
    say(out, "Target:", "  ".join(named))
    why = reasons(run)
    proposals = all(step.proposal is not None for step in run.steps)
    counts = any(step.version_space is not None for step in run.steps)

    def row(number: int, step: Step) -> list[object]:
        return [
            number,
            *([wording.clustering(step.proposal or ())] if proposals else []),
            f"{step.request} {wording.clustering(step.clusters)}",
            why[number - 1],
            *([step.version_space] if counts else []),
        ]

    numbered = list(enumerate(run.steps, 1))
    if len(numbered) <= _MOST_STEPS:
        rows = [row(*entry) for entry in numbered]
    else:
        rows = [*(row(*e) for e in numbered[:20]), ["…"], *(row(*e) for e in numbered[-10:])]
    headers = ["#", *["Proposal"] * proposals, "Request", "Why", *["Targets left"] * counts]
    if rows:
        out.print(table(headers, rows))
    if len(numbered) > _MOST_STEPS:
        say(out, f"--save keeps all {len(numbered)} steps.", style="dim")
    if run.failure is not None:
        at = f" ({run.failure.location})" if run.failure.location else ""
        say(out, f"{'Then' if rows else 'At once,'} {run.failure.message}{at}.")
    elif run.final is not None:
        say(out, "Accepted:", wording.clustering(run.final))
    else:
        say(out, "The run goes on from here.")


def _show_data(out: Console, run: Run) -> None:
    data = rows_of(run.instance)
    if data is None:
        if run.instance.data is not None and len(str(run.instance.data)) <= _MOST_CHARACTERS:
            say(out, "Data:", str(run.instance.data))
        return
    if len(data) > _MOST_ROWS:
        return
    if all(isinstance(row, list) and all(value in (0, 1) for value in row) for row in data):
        data = ["".join(str(int(value)) for value in row) for row in data]
    say(out, "Points:", "  ".join(f"{x}: {row}" for x, row in enumerate(data)))
