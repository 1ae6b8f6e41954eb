"""Which axioms a clustering function meets."""

from collections.abc import Iterable, Sequence
from dataclasses import replace as with_fields
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from clusterproof.algorithms import BadInput
from clusterproof.reports.records import Result, Results
from clusterproof.reports.records.violation import Domain, Form, Violation
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.axioms.data import read_data
from clusterproof.verify.axioms.deciding import decided
from clusterproof.verify.axioms.failures import Misbehaved
from clusterproof.verify.axioms.properties import applicable, axiom_of, reference
from clusterproof.verify.core.budget import DEFAULT_MEMORY, EXAMPLES, Limits, was_interrupted
from clusterproof.verify.core.catalog import FUNCTIONS
from clusterproof.verify.inputs.parameters import cells
from clusterproof.verify.running.execution import Runner
from clusterproof.verify.running.jobs import Job, Unsound, gather


def check_axioms(
    function: Any,
    /,
    *,
    points: int | None = None,
    only: Any = None,
    data: Any = None,
    id_column: str | None = None,
    columns: Sequence[str] | None = None,
    input: Form | None = None,
    domain: Domain = "any",
    oracle: str = "auto",
    examples: int = EXAMPLES,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    timeout: float | None = None,
    memory: int = DEFAULT_MEMORY,
    **parameters: Any,
) -> Results:
    """One result for each axiom: a proof at these sizes, a counterexample, or a passed test.

    The function is a name, a Python function, or a scikit-learn estimator or its class. `only`
    is one or more axioms or their names, or "all". Other keywords go to the function, and a
    `range` or a `list` makes a sweep. The limits are for each result. It runs in this process,
    unless `jobs`, `scheduler` or `store` is given.
    """
    rows = read_data(data, id_column, columns)
    question = AxiomsCell(function, parameters, points, input, domain, oracle, examples, seed, rows)
    runner = Runner(Limits(timeout, memory), jobs, scheduler, store)
    return answer(question, chosen(only), runner, runner)


def chosen(only: Any) -> list[Any] | None:
    """Axioms as a list, from one, from many, or from names with commas between."""
    if only is None:
        return None
    if isinstance(only, str):
        only = filter(None, map(str.strip, only.split(",")))
    if not (axioms := list(only) if isinstance(only, Iterable) else [only]):
        raise BadInput("--only needs the name of an axiom, or all")
    return axioms


def answer(
    question: AxiomsCell, only: Sequence[Any] | None, loader: Runner, runner: Runner
) -> Results:
    """Find which axioms apply to each cell with `loader`, and then check them with `runner`."""
    questions = [_with_cell(question, cell) for cell in cells(question.parameters)]
    plans = loader.outcomes([Job(partial(plan, cell, only), _loading(cell)) for cell in questions])
    own = [axiom_of(axiom, question.kind) for axiom in only or () if not isinstance(axiom, str)]
    if len(live := {reference(axiom, question.kind): axiom for axiom in own}) < len(set(own)):
        raise BadInput("two of the axioms have the same name")
    jobs = [
        Job(partial(decide, cell, live.get(loaded_by, loaded_by)), cell.placeholder(name))
        for cell, found in zip(questions, plans, strict=True)
        if isinstance(found, dict)
        for loaded_by, name in found.items()
    ]
    stuck = [found for found in plans if not isinstance(found, dict)]
    interrupted = any(isinstance(found, Result) and was_interrupted(found) for found in stuck)
    return gather([*(runner.outcomes(jobs) if jobs and not interrupted else ()), *stuck])


def plan(question: AxiomsCell, only: Sequence[Any] | None) -> dict[str, str]:
    """Load the function and try it. This gives the name of each axiom, by what loads it."""
    axioms = applicable(question, only)
    with question.guarded():
        if question.rows is None:
            question.probe.sizes(question.points or question.probe.least)
        else:
            try:
                question.probe.subject(question.rows.values, question.probe.subject.k)
            except Misbehaved as error:
                raise BadInput(str(error)) from None
    return {
        reference(axiom, question.kind): axiom_of(axiom, question.kind).name for axiom in axioms
    }


def _with_cell(question: AxiomsCell, cell: dict[str, Any]) -> AxiomsCell:
    """Only built-in functions take fractions, so others' parameters are shown as floats too."""
    name = FUNCTIONS.name(question.function)
    if name not in FUNCTIONS.homes and not name.startswith("clusterproof."):
        cell = {key: float(v) if isinstance(v, Fraction) else v for key, v in cell.items()}
    return with_fields(question, parameters=cell)


def _loading(question: AxiomsCell) -> Result:
    return question.placeholder("axioms").covering("its first calls")


def decide(question: AxiomsCell, thing: Any) -> Result:
    """Check one axiom. For a function that is not pure, only a counterexample is an answer."""
    question, axiom = question.resumed(), axiom_of(thing, question.kind)
    # With its seeds left open, an estimator is another function than the other axioms get.
    if unseeded := axiom.reruns and question.as_given.unseeded:
        question = with_fields(question)
    with question.guarded():
        result = decided(question, axiom, reference(thing, question.kind))
    if question.breaches and not isinstance(result.witness, Violation):
        advice = f", or set {question.as_given.unseeded[0]}" if unseeded else ""
        raise Unsound(f"{question.breaches[0]}{advice}")
    return result
