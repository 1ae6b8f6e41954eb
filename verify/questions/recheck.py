"""Whether the evidence in a saved file holds."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from clusterproof.reports.records import Result
from clusterproof.verify.core.budget import Limits
from clusterproof.verify.core.results import undecided
from clusterproof.verify.inputs.code import load, load_file
from clusterproof.verify.recheck.findings import Code, Finding
from clusterproof.verify.recheck.results import Report, report_on
from clusterproof.verify.running.execution import Runner
from clusterproof.verify.running.jobs import Job, Refusal
from clusterproof.verify.running.saved import open_saved


def recheck(path: Path, code: Sequence[str] = (), runner: Runner | None = None) -> Report:
    """The findings on each result in a file, and on each of its parts."""
    return [entry for _, report in reports(path, code, runner) for entry in report]


def reports(
    path: Path, code: Sequence[str], runner: Runner | None = None
) -> list[tuple[Result, Report]]:
    """Each result with its own findings. Each is one job, and has the runner's limits."""
    results = open_saved(path)
    jobs = [Job(partial(_found, whole, tuple(code)), undecided(whole.id, "")) for whole in results]
    outcomes = (runner or Runner(Limits())).outcomes(jobs)
    return [
        (whole, outcome if isinstance(outcome, list) else [(whole, [_not_run(outcome)])])
        for whole, outcome in zip(results, outcomes, strict=True)
    ]


def _found(whole: Result, code: Sequence[str]) -> Report:
    for name in code:
        _ = load_file(Path(name)) if name.endswith(".py") else load(name)
    return report_on(whole, Code(code))


def _not_run(outcome: Result | Refusal | Exception) -> Finding:
    stopped = outcome.result if isinstance(outcome, Refusal) else outcome
    return Finding("not run", str(stopped.reason if isinstance(stopped, Result) else stopped))
