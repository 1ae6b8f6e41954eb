"""One change put to the real function. Both engines and `recheck` rest on this, and no search."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast, get_args

import numpy as np

from clusterproof.algorithms import Axiom, BadInput, Change, Partition
from clusterproof.algorithms.axioms.moves import Move
from clusterproof.algorithms.axioms.standard import determinism
from clusterproof.algorithms.errors import whole
from clusterproof.algorithms.partitions import all_partitions, from_labels, labels_of
from clusterproof.reports.records.violation import Form, Precision
from clusterproof.reports.wording import clustering
from clusterproof.verify.axioms.domains import (
    EXACT_UP_TO,
    Array,
    can_be_squared,
    distances_of,
    flaw,
    in_domain,
    rational,
)
from clusterproof.verify.axioms.subject import Subject
from clusterproof.verify.core.catalog import AXIOMS
from clusterproof.verify.inputs.code import blamed
from clusterproof.verify.inputs.parameters import plain, restored

MOST_RICH = 9
"""The most points whose partitions are listed."""

REPEATS = 50
"""How often to call a function that is said to vary, before believing that it does not."""

_MOST_LISTED = 7
"""On so few points, a change is put to the axiom with every output that a function could give."""


@dataclass(frozen=True, eq=False)
class Trial:
    """An input, and what it is changed to."""

    before: Array
    after: Array
    move: Move

    def alters_values(self, form: Form) -> bool:
        """Whether there is more to it than its move."""
        return not np.array_equal(rows_of(self.before, self.move.points, form), self.after)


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
    if not all(np.array_equal(subject.rounded(x), x) for x in (trial.before, trial.after)):
        return None  # the function would get other values than those that the axiom judges
    clusters = subject(trial.before, subject.k) if clusters is None else clusters
    if (change := allowed(subject, axiom, trial, clusters)) is None:
        return None
    changed, left = subject.run(trial.after, k)
    if axiom is determinism and not np.array_equal(left, trial.after):
        return Outcome(trial, clusters, changed, True, left.astype(float))
    return Outcome(trial, clusters, changed, not holds(axiom, change, changed))


def allowed(subject: Subject, axiom: Axiom, trial: Trial, clusters: Partition) -> Change | None:
    """The change, if the axiom allows it after these clusters."""
    if not axiom.moves.admits(trial.move, clusters, subject.k):
        return None
    if axiom.allows is None and trial.alters_values(subject.form):
        return None
    change = change_of(subject, trial, clusters)
    if axiom.allows is not None and (not _meets(axiom, change) or _collapses(change, subject)):
        return None
    inputs = () if subject.form == "coordinates" else (trial.after, trial.before)
    return change if all(in_domain(x, subject.domain) for x in inputs) else None


def change_of(subject: Subject, trial: Trial, clusters: Partition) -> Change:
    form, points = subject.form, trial.move.points
    moved = rows_of(trial.before, points, form)
    before, after = (_comparable(x, form) for x in (moved, trial.after))
    return Change(before, after, carried(clusters, points), points, form == "similarities")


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
    dtype: Precision = "float64",
    points: Sequence[int] | None = None,
    k: int | None = None,
) -> None:
    """Fail if this one change makes the function break the axiom.

    Row i of `after` is point `points[i]`, and `k` is the number of clusters to ask of it. If the
    function now clusters `before` so that the axiom does not allow the change, nothing is broken.
    A change that it allows after no clusters at all is bad input. The function gets both inputs in
    the precision `dtype`.
    """
    if dtype not in get_args(Precision):
        raise BadInput(f"the dtype must be one of {', '.join(get_args(Precision))}, not {dtype}")
    subject = Subject(function, restored(dict(parameters or {})), input, dtype=dtype)
    if not isinstance(axiom := AXIOMS.resolve(axiom), Axiom):
        raise BadInput("assert_keeps needs an axiom about a change, such as consistency")
    before, after = _table("before", before, subject), _table("after", after, subject)
    move = Move(_origins(points, len(before), len(after)), k or subject.k)
    trial = Trial(before, after, move)
    if (outcome := replayed(subject, axiom, trial)) is None:
        if why := _never_allowed(subject, axiom, trial):
            raise BadInput(f"{axiom.name} never allows {why}")
    elif outcome.broken:
        outputs = f"{clustering(outcome.clusters)}, then {clustering(outcome.changed_clusters)}"
        what = outputs if outcome.left is None else "it overwrites its input"
        raise AssertionError(f"{subject.name} breaks {axiom.name}: {what}")


def _table(name: str, rows: Any, subject: Subject) -> Array:
    try:
        x = subject.rounded(np.array(rows, float))
    except (TypeError, ValueError):
        raise BadInput(f"`{name}` is no table of numbers") from None
    if problem := flaw(x, subject.form):
        raise BadInput(f"`{name}`: {problem}")
    return x


def _origins(points: Sequence[int] | None, n: int, rows: int) -> tuple[int, ...]:
    origins = tuple(whole("a point", x, least=0) for x in (range(n) if points is None else points))
    if len(origins) != rows or max(origins) >= n:
        raise BadInput(
            f"`points` must say which of the {n} points each of the {rows} rows of `after` is"
        )
    return origins


def _never_allowed(subject: Subject, axiom: Axiom, trial: Trial) -> str | None:
    """What the axiom rejects of a trial, whatever the clusters."""
    n, (points, k) = len(trial.before), trial.move
    if not axiom.moves.could_admit(trial.move, n, subject.k):
        return f"points={list(points)}{f' with k={k}' if k else ''}"
    if axiom.allows is None:
        if not trial.alters_values(subject.form):
            return None
        return f"the {subject.form} to change; `points` says which point each row of `after` is"
    why = "this change; values are compared exactly, so scale by a power of two"
    if n <= _MOST_LISTED:
        return None if any(allowed(subject, axiom, trial, p) for p in all_partitions(n)) else why
    # Given no clusters, an axiom that looks at them raises.
    change = change_of(subject, trial, (tuple(range(n)),))
    with suppress(TypeError):
        if not all(axiom.conditions(replace(change, clusters=cast(Partition, None)))):
            return why
    return None


def _meets(axiom: Axiom, change: Change) -> bool:
    with blamed(f"the axiom {axiom.name}"):
        try:
            return all(axiom.conditions(change))
        except TypeError as error:
            if "ufunc" not in str(error):
                raise
            raise BadInput(
                f"`allows` of {axiom.name} gets arrays of exact fractions, and a NumPy function "
                "that it calls needs floats; use arithmetic and comparisons, as in a * a == b"
            ) from None


def _comparable(x: Array, form: Form) -> Array:
    d = distances_of(x) if form == "coordinates" else x
    return rational(d) if len(d) <= EXACT_UP_TO or not can_be_squared(d) else d


def _collapses(change: Change, subject: Subject) -> bool:
    """Whether a positive value becomes zero, which is outside Kleinberg's setting."""
    collapsed = (change.after == 0) & (change.before != 0)
    return subject.domain != "nonnegative" and bool(collapsed.any())
