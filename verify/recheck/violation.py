"""Confirming a broken axiom, by running the function on both stored inputs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clusterproof.algorithms import Axiom, Partition
from clusterproof.algorithms.axioms.moves import Move
from clusterproof.algorithms.axioms.standard import determinism
from clusterproof.algorithms.partitions import canonical
from clusterproof.reports.records import Result
from clusterproof.reports.records.violation import Form, FunctionRecord, Rows, Violation
from clusterproof.verify.axioms.domains import Array, coincide, flaw
from clusterproof.verify.axioms.subject import Misbehaved, Subject
from clusterproof.verify.axioms.trials import Trial, replayed
from clusterproof.verify.axioms.witnesses import factor_of, needs_ties
from clusterproof.verify.core.catalog import AXIOMS, FUNCTIONS, Catalog
from clusterproof.verify.inputs.parameters import restored
from clusterproof.verify.recheck.findings import Code, Finding, NotAllowed
from clusterproof.verify.recheck.kernel import Wrong


def recheck(result: Result, witness: Violation, code: Code) -> Iterator[Finding]:
    if result.verdict != "refuted":
        raise Wrong(f"a counterexample does not make the verdict {result.verdict}")
    axiom = stored_axiom(result, witness.axiom, Axiom, code)
    subject = stored_subject(result, witness.function, code)
    before = stored_input(witness.input, subject.form)
    after = before if witness.overwritten else stored_input(witness.changed_input, subject.form)
    if len(witness.origins) != len(after) or not set(witness.origins) <= set(range(len(before))):
        raise Wrong("the rows of the changed input are not points of the first")
    if witness.statement != axiom.summary:
        raise Wrong(f"the stored statement is not that of {axiom.name}")
    if witness.ids is not None and len(witness.ids) != len(before):
        raise Wrong(f"there are {len(witness.ids)} ids for {len(before)} points")
    if (whole := witness.whole_file) and whole.rows < max(len(before), len(whole.moved)):
        raise Wrong("the whole file has fewer rows than are taken from it")
    if (
        coincide(before, subject.form)
        and not witness.whole_file
        and subject.domain != "nonnegative"
    ):
        raise Wrong("two points of the first input coincide")
    trial = Trial(before, after, Move(tuple(witness.origins), witness.changed_k or subject.k))
    try:
        outcome = replayed(subject, axiom, trial)
    except Misbehaved as error:
        raise Wrong(str(error)) from None
    if outcome is None:
        raise Wrong(f"{axiom.name} does not allow this change")
    if not outcome.broken or witness.overwritten != (outcome.left is not None):
        raise Wrong(f"{subject.name} does not break {axiom.name} as stored")
    if axiom is not determinism:  # what varies by chance need not vary in the same way
        _same(outcome.clusters, canonical(witness.clusters))
        _same(outcome.changed_clusters, canonical(witness.changed_clusters))
        if witness.factor != factor_of(trial):
            raise Wrong("the changed input is not the first times the stored factor")
        if not witness.needs_ties and needs_ties(subject, outcome, quick=True):
            raise Wrong("the counterexample needs ties, though it is stored as needing none")
    yield Finding("confirmed", f"{subject.name} breaks {axiom.name} on {len(before)} points")
    if witness.whole_file is not None:
        yield Finding("not certified", "what changed on the whole data file, which is not stored")


def stored_subject(result: Result, record: FunctionRecord, code: Code) -> Subject:
    function = _allowed(record.name, FUNCTIONS, code)
    if any(
        record.parameters.get(name, value) != value for name, value in result.parameters.items()
    ):
        raise Wrong("the witness is for other parameters than the result")
    parameters = restored(record.parameters)
    return Subject(function, parameters, record.takes, record.domain, record.name, record.dtype)


def stored_axiom(result: Result, name: str, kind: type, code: Code) -> Any:
    axiom: Any = _allowed(name, AXIOMS, code)
    # A claim has an id of its own.
    if not isinstance(axiom, kind) or (result.claim is None and vars(axiom)["name"] != result.id):
        raise Wrong(f"the witness is for {name}, and does not fit the result")
    return axiom


def stored_input(rows: Rows, form: Form) -> Array:
    try:
        x = np.array(rows, float)
    except (ValueError, OverflowError):
        raise Wrong("a stored input is no table of floats") from None
    if problem := flaw(x, form) or (len(x) < 2 and "it has one point"):
        raise Wrong(f"a stored input is malformed: {problem}")
    return x


def _allowed(name: str, catalog: Catalog, code: Code) -> Any:
    if "<" not in name:
        return code.resolve(name, catalog)
    # A live object had no name to store, so it is the one of its kind that the user names.
    named = [code.resolve(given) for given in code.allowed if ":" in given]
    fitting = [thing for thing in named if isinstance(thing, Axiom) == (catalog is AXIOMS)]
    if len(fitting) != 1:
        raise NotAllowed(f"it needs the {catalog.kind} {name}; pass it as --code file.py:name")
    return fitting[0]


def _same(found: Partition, stored: Partition) -> None:
    if found != stored:
        raise Wrong("the function gives other clusters than the stored ones")
