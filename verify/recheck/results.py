"""Rechecking a saved file, result by result."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from clusterproof.algorithms import BadInput
from clusterproof.reports.records import Result
from clusterproof.reports.records.base import Record, kind_of
from clusterproof.verify.core.budget import OutOfBudget
from clusterproof.verify.inputs.code import load, load_file
from clusterproof.verify.recheck import summary
from clusterproof.verify.recheck.findings import Code, Finding, NotAllowed
from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.verdicts import confirm_verdict
from clusterproof.verify.running.saved import open_saved

Report = list[tuple[Result, list[Finding]]]


def recheck(path: Path, code: Sequence[str] = ()) -> Report:
    """The findings on each result in a file, and on each of its parts."""
    for name in code:
        _ = load_file(Path(name)) if name.endswith(".py") else load(name)
    results = [(part, whole.claim is None) for whole in open_saved(path) for part in whole.walk()]
    found = ((part, list(_findings(part, Code(code), worded))) for part, worded in results)
    return [(result, findings) for result, findings in found if findings]


def exit_code(report: Report) -> int:
    """0 if all evidence holds, 1 if any fails, and 3 if there is none or some was not run."""
    statuses = {finding.status for _, findings in report for finding in findings}
    if "failed" in statuses:
        return 1
    return 0 if "confirmed" in statuses and "not run" not in statuses else 3


def _findings(result: Result, code: Code, worded: bool) -> Iterator[Finding]:
    """Unless a claim has had its say, the scope is `worded` from the question."""
    # A summary repeats the witness of the part that decides it.
    repeated = [part.witness for part in result.parts]
    for evidence in result.evidence:
        if evidence not in repeated:
            yield from _caught(_of_evidence(result, evidence, code))
    yield from _caught(_of_verdict(result, worded))


def _of_evidence(result: Result, evidence: Record, code: Code) -> Iterator[Finding]:
    if result.verdict == "proved" and result.proof is None:
        raise Wrong(f"a {kind_of(evidence)} proves nothing for all sizes")
    checker = import_module(f"{__package__}.{kind_of(evidence)}")
    yield from checker.recheck(result, evidence, code)


def _of_verdict(result: Result, worded: bool) -> Iterator[Finding]:
    asked = str(result.question)
    if worded and result.question and not result.parts and not result.scope.startswith(asked):
        raise Wrong(f"the scope is not that of the question, which is about {asked}")
    if result.parts:
        yield from summary.recheck(result)
    elif not result.evidence:
        yield Finding("not certified", f"the verdict {result.verdict}, which has no evidence")
    confirm_verdict(result)


def _caught(findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except (Wrong, BadInput) as error:
        yield Finding("failed", str(error))
    except (NotAllowed, OutOfBudget) as error:
        yield Finding("not run", str(error))
