"""Many results as one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from clusterproof.reports.records import Result, overall
from clusterproof.verify.inputs.parameters import is_sweep, spelled
from clusterproof.verify.running.budget import Limits
from clusterproof.verify.running.jobs import Job, Outcome, gather, run_here, undecided


def combined(parts: Iterable[Result], scope: str) -> Result:
    """The conjunction of results. It shows the first part that decides a failure."""
    parts = list(parts)
    verdict = overall(part.verdict for part in parts)
    counted = [part.cases for part in parts if part.cases is not None]
    whole = replace(
        undecided(parts[0].id if parts else "", scope),
        verdict=verdict,
        oracle=", ".join(dict.fromkeys(o for part in parts for o in part.oracle.split(", "))),
        cases=sum(counted) if counted else None,
        seconds=sum(part.seconds for part in parts),
        trusted=list(dict.fromkeys(item for part in parts for item in part.trusted)),
        parts=parts,
    )
    if not parts:
        return replace(whole, oracle="none", reason="no case met the premise")
    if whole:
        # Of the parts that hold, the largest value is the one to show beside its bound.
        top = max(parts, key=lambda part: -1 if part.value is None else part.value)
        if top.value is None or not all(part.value is not None for part in parts):
            return whole
        return replace(whole, parameters=top.parameters, value=top.value, bound=top.bound)
    first = next(part for part in parts if part.verdict == verdict)
    at = f"at {spelled(first.parameters)}, " if first.parameters and not first.parts else ""
    return replace(
        whole,
        parameters=first.parameters,
        value=first.value if verdict == "refuted" else None,
        bound=first.bound,
        reason=f"{at}{first.reason}" if first.reason else None,
        witness=first.witness if verdict == "refuted" else None,
    )


def answer(
    jobs: Sequence[Job],
    limits: Limits,
    parameters: Mapping[str, Any],
    scope: str,
    stop_early: bool = False,
) -> Result:
    """Run the cells here. A sweep comes back as one result, with a part for each cell."""
    outcomes: list[Outcome] = []
    for outcome in run_here(jobs, limits):
        outcomes.append(outcome)
        if stop_early and isinstance(outcome, Result) and outcome.verdict == "refuted":
            break
    results = gather(outcomes)
    if not is_sweep(parameters):
        return results[0]
    skipped = [f"Skipped {results.skipped} impossible cells."] if results.skipped else []
    return replace(combined(results, scope), notes=skipped)
