"""For claims that say which axioms a function meets, and which it breaks."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from clusterproof.algorithms.functions.objectives import Cost, costs, into
from clusterproof.reports.records import Result, Verdict
from clusterproof.reports.records.violation import Violation
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.axioms.deciding import consult
from clusterproof.verify.axioms.tallies.changes import ChangeTally
from clusterproof.verify.core.catalog import AXIOMS
from clusterproof.verify.questions.axioms import check_axioms
from clusterproof.verify.questions.sweep import combined


def as_stated(parts: Iterable[Result], stated: Mapping[str, bool], scope: str) -> Result:
    """Verified if each part is verified or refuted, as is stated of its axiom.

    The parts keep their own verdicts and witnesses.
    """
    parts = list(parts)
    whole = replace(combined(parts, scope), parameters={}, witness=None, cases=None)
    whole = replace(whole, stated=dict(stated))
    wanted: dict[bool, Verdict] = {True: "verified", False: "refuted"}
    off = [part for part in parts if part.verdict != wanted[stated[part.id]]]
    if wrong := [part for part in off if part.verdict in wanted.values()]:
        reason = f"{wrong[0].id} is {wrong[0].verdict} for {wrong[0].scope}"
        return replace(whole, verdict="refuted", reason=reason, witness=_refutation(wrong[0]))
    if off:
        return replace(whole, verdict="unknown", reason=f"{off[0].id}: {off[0].reason}")
    if unchecked := stated.keys() - {part.id for part in parts}:
        return replace(whole, verdict="unknown", reason=f"{min(unchecked)} was not checked")
    return replace(whole, verdict="verified", reason=None)


def profile(function: str, axioms: Iterable[str], sizes: range, **options: Any) -> list[Result]:
    """Symbolic results up to the last size. Richness is decided at each of the sizes."""
    axioms = list(axioms)
    results = [*check_axioms(function, points=sizes[-1], only=axioms, oracle="symbolic", **options)]
    for n in sizes[:-1] if "richness" in axioms else ():
        results += check_axioms(function, points=n, only="richness", oracle="symbolic", **options)
    return results


def counterexample(function: str, axiom: str, n: int, **parameters: Any) -> Result:
    """A refutation on exactly n points. One on fewer says nothing of this size."""
    tally = ChangeTally(AxiomsCell(function, parameters, points=n), AXIOMS.resolve(axiom), axiom)
    tally.keeps_size = True
    if (result := consult(tally, [n])).verdict == "refuted":
        return result
    return replace(tally.placeholder, reason=f"no counterexample on {n} points was found")


def with_unique_optima(result: Result, cost: Cost) -> Result:
    """The result, unless it is a counterexample in which some optimum is shared."""
    if isinstance(witness := result.witness, Violation):
        for d in (witness.input, witness.changed_input):
            best, second, *_ = sorted(costs(d, into(len(d), len(witness.clusters)), cost))
            if best == second:
                return undone(result, "its only counterexample has two optimal partitions")
    return result


def undone(result: Result, reason: str) -> Result:
    return replace(result, verdict="unknown", reason=reason, witness=None, certification=None)


def _refutation(part: Result) -> Any:
    return part.witness if part.verdict == "refuted" else None
