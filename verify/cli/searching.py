"""What every searching command does: run its jobs, show progress, and deliver the results."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from clusterproof.algorithms import BadInput
from clusterproof.reports import wording
from clusterproof.reports.files import to_json, write_atomically
from clusterproof.reports.records import Result, Results
from clusterproof.reports.terminal.style import console
from clusterproof.verify.cli.options import SearchOptions
from clusterproof.verify.running.budget import Limits
from clusterproof.verify.running.jobs import Job, Outcome, gather
from clusterproof.verify.running.supervisor import supervise


def run_jobs(jobs: Sequence[Job], options: SearchOptions) -> Results:
    """Run jobs under supervision, with progress on standard error if that is a terminal."""
    limits = Limits(options.timeout, options.memory)
    if options.save is not None:
        require_writable(options.save)
    progress = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    task = progress.add_task("", total=len(jobs))

    def watch(position: int, outcome: Outcome, final: bool) -> None:
        progress.advance(task, final)
        if isinstance(outcome, Result):
            name = wording.assignments(outcome.parameters) or outcome.id
            progress.update(
                task, description=wording.printable(f"{name} {wording.figure(outcome)}")
            )

    with progress:
        return gather(supervise(jobs, limits, watch))


def deliver(
    results: Results, options: SearchOptions, show: Callable[[Console, Results], None]
) -> int:
    """Save and print the results, and return the exit code."""
    if options.save is not None:
        write(options.save, to_json(results))
    if options.json:
        sys.stdout.buffer.write(to_json(results))
        sys.stdout.flush()
    else:
        show(console(), results)
    return results.exit_code


def require_writable(path: Path) -> None:
    """Refuse an output file before the search, not after it."""
    if path.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise BadInput(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadInput(f"cannot write {path}: permission denied")


def write(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
