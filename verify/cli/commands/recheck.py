"""`clusterproof recheck`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_ENDINGS = {
    0: "All stored evidence holds.",
    1: "Some stored evidence does not hold.",
    3: "There is no evidence, or some could not be run.",
}


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="A file written by --save.")],
    code: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Your code that may be run, as file.py:name or file.py."),
    ] = None,
) -> int:
    """Confirm the evidence in a saved file, with no search."""
    from clusterproof.reports.terminal.style import badge, console, say
    from clusterproof.reports.wording import assignments
    from clusterproof.verify.recheck.results import exit_code, recheck

    report, out = recheck(file, code or ()), console()
    for result, findings in report:
        say(out, f"{result.id} {assignments(result.parameters)}".strip(), style="bold")
        for finding in findings:
            say(out, " ", badge(finding.status, len("not certified")), finding.detail)
    say(out, _ENDINGS[exit_code(report)])
    return exit_code(report)
