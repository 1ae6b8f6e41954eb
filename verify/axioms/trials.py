"""One change put to the real function. Both engines and `recheck` rest on this, and no search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterproof.algorithms import Axiom, BadInput, Change, Partition
from clusterproof.algorithms.axioms.moves import Move
from clusterproof.algorithms.axioms.standard import determinism
from clusterproof.algorithms.partitions import from_labels, labels_of
from clusterproof.reports.records.violation import Form
from clusterproof.reports.wording import clustering
from clusterproof.verify.axioms.catalog import AXIOMS
from clusterproof.verify.axioms.domains import (
    EXACT_UP_TO,
    Array,
    distances_of,
    flaw,
    in_domain,
    rational,
)
from clusterproof.verify.axioms.subject import Subject
from clusterproof.verify.inputs.code import blamed
from clusterproof.verify.inputs.parameters import plain, restored

MOST_RICH = 9
"""The most points whose partitions are listed."""

REPEATS = 50
"""How often to call a function that is said to vary, before believing that it does not."""


@dataclass(frozen=True, eq=False)
class Trial:
    """An input, and what it is changed to."""

    before: Array
    after: Array
    move: Move


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the function made of an allowed change. `left` is an input that it overwrote."""

    trial: Trial
    clusters: Partition
    changed_clusters: Partition
    broken: bool
    left: Array | None = None


def rows_of(x: Array, points: Sequence[int], form: Form) -> Array:
    """The input on those points, in that order."""
    return x[list(points)] if form == "coordinates" else x[np.ix_(points, points)]


def carried(clusters: Partition, points: Sequence[int]) -> Partition:
    """The clusters, numbered as the rows of the changed input are."""
    labels = labels_of(clusters)
    return from_labels(labels[x] for x in points)


def staying(before: Array, after: Array, k: int | None) -> Trial:
    return Trial(before, after, Move(tuple(range(len(before))), k))


def judge(
    subject: Subject, axiom: Axiom, trial: Trial, clusters: Partition | None = None
) -> Outcome | None:
    """Run both inputs, or return None if the axiom says nothing of this change.

    `clusters`, if given, is the output on the first input.
    """
    form, (points, k) = subject.form, trial.move
    if flaw(trial.before, form) or flaw(trial.after, form) or len(trial.after) != len(points):
        return None
    clusters = subject(trial.before, subject.k) if clusters is None else clusters
    if not axiom.moves.admits(trial.move, clusters, subject.k):
        return None
    moved = rows_of(trial.before, points, form)
    if axiom.allows is None and not np.array_equal(moved, trial.after):
        return None
    before, after = (_comparable(x, form) for x in (moved, trial.after))
    change = Change(before, after, carried(clusters, points), points, form == "similarities")
    if axiom.allows is not None:
        with blamed(f"the axiom {axiom.name}"):
            if not all(axiom.conditions(change)) or _collapses(before, after, subject):
                return None
    inputs = () if form == "coordinates" else (trial.after, trial.before)
    if not all(in_domain(x, subject.domain) for x in inputs):
        return None
    changed, left = subject.run(trial.after, k)
    if axiom is determinism and not np.array_equal(left, trial.after):
        return Outcome(trial, clusters, changed, True, left)
    return Outcome(trial, clusters, changed, not holds(axiom, change, changed))


def holds(axiom: Axiom, change: Change, clusters: Partition) -> bool:
    with blamed(f"the axiom {axiom.name}"):
        answer = axiom.holds(change, clusters)
    if not isinstance(plain(answer), bool):
        raise BadInput(f"`holds` of {axiom.name} must return True or False, not {answer!r:.60}")
    return bool(answer)


def replayed(subject: Subject, axiom: Axiom, trial: Trial) -> Outcome | None:
    """Like `judge`, but a function that only sometimes varies gets many chances to."""
    for _ in range(REPEATS if axiom is determinism else 1):
        outcome = judge(subject, axiom, trial)
        if outcome is None or outcome.broken:
            break
    return outcome


def assert_keeps(
    function: Any,
    axiom: Any,
    before: Any,
    after: Any,
    *,
    parameters: Mapping[str, Any] | None = None,
    input: Form | None = None,
    points: Sequence[int] | None = None,
    k: int | None = None,
) -> None:
    """Fail if this one change makes the function break the axiom.

    Row i of `after` is point `points[i]`, and `k` is the number of clusters to ask of it. If the
    function now clusters `before` so that the axiom does not allow the change, nothing is broken.
    """
    subject = Subject(function, restored(dict(parameters or {})), input)
    axiom = AXIOMS.resolve(axiom)
    before, after = np.array(before, float), np.array(after, float)
    if problem := flaw(before, subject.form) or flaw(after, subject.form):
        raise BadInput(problem)
    move = Move(tuple(points or range(len(before))), k or subject.k)
    outcome = replayed(subject, axiom, Trial(before, after, move))
    if outcome is not None and outcome.broken:
        outputs = f"{clustering(outcome.clusters)}, then {clustering(outcome.changed_clusters)}"
        what = outputs if outcome.left is None else "it overwrites its input"
        raise AssertionError(f"{subject.name} breaks {axiom.name}: {what}")


def _comparable(x: Array, form: Form) -> Array:
    d = distances_of(x) if form == "coordinates" else x
    return rational(d) if len(d) <= EXACT_UP_TO else d


def _collapses(before: Array, after: Array, subject: Subject) -> bool:
    """Whether a positive value becomes zero, which is outside Kleinberg's setting."""
    return subject.domain != "nonnegative" and bool(((after == 0) & (before != 0)).any())
