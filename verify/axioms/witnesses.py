"""From an outcome that breaks an axiom to the record that shows it."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from clusterproof.algorithms import Axiom, Partition
from clusterproof.algorithms.axioms.standard import determinism, duplicates_together
from clusterproof.algorithms.partitions import labels_of
from clusterproof.reports.records.violation import Violation
from clusterproof.verify.axioms.domains import EXACT_UP_TO, Array, number, rational, stored
from clusterproof.verify.axioms.subject import Misbehaved, Subject
from clusterproof.verify.axioms.trials import Outcome, Trial, carried, judge, rows_of

_NUDGE = {"float64": 2.0**-32, "float32": 2.0**-21}
_QUICK_NUDGES, _NUDGES = 4, 16
"""A tie among three values survives a nudge and its opposite one time in three."""

_EXACT_BITS = {"float64": 24, "float32": 11}
"""Coordinates on a grid of so many bits have exact squared distances."""


def violation(
    subject: Subject, axiom: Axiom, name: str, outcome: Outcome, ids: Sequence[str] | None = None
) -> Violation:
    trial, left = outcome.trial, outcome.left
    points, everyone = list(trial.move.points), list(range(len(trial.before)))
    factor = factor_of(trial)
    return Violation(
        axiom=name,
        statement=axiom.summary,
        function=subject.record,
        input=stored(trial.before),
        changed_input=stored(trial.after if left is None else np.nan_to_num(left)),
        clusters=lists(outcome.clusters),
        changed_clusters=lists(outcome.changed_clusters),
        factor=None if factor is None else number(factor),
        permutation=points if points != everyone == sorted(points) else None,
        points=points if everyone != sorted(points) else None,
        changed_k=None if trial.move.k == subject.k else trial.move.k,
        overwritten=left is not None,
        needs_ties=axiom is not determinism and needs_ties(subject, outcome),
        ids=None if ids is None else list(ids),
    )


def lists(clusters: Partition) -> list[list[int]]:
    return list(map(list, clusters))


def factor_of(trial: Trial) -> float | None:
    """The number, other than 1, that the whole input is multiplied by, if there is one."""
    x, y = trial.before, trial.after
    if x.shape != y.shape or not x.any():
        return None
    factor = float(np.abs(y).max() / np.abs(x).max())
    return factor if factor != 1 and np.array_equal(x * factor, y) else None


def needs_ties(subject: Subject, outcome: Outcome, quick: bool = False) -> bool:
    """Whether a slight nudge to either input alters its output. Copies are nudged alike."""
    if outcome.left is not None:
        return False
    trial, generator = outcome.trial, np.random.default_rng(0)
    sides = [
        (trial.before, range(len(trial.before)), subject.k, outcome.clusters),
        (trial.after, trial.move.points, trial.move.k, outcome.changed_clusters),
    ]
    for _ in range(_QUICK_NUDGES if quick or len(trial.before) > EXACT_UP_TO else _NUDGES):
        for x, points, k, clusters in sides:
            nudge = _nudge(x, points, subject, generator)
            try:
                if subject(x + nudge, k) != clusters or subject(x - nudge, k) != clusters:
                    return True
            except Misbehaved:
                return True
    return False


def is_rounding(subject: Subject, outcome: Outcome) -> bool:
    """Whether the outputs differ only because floats are rounded, or run out."""
    causes = _leaves_the_floats, _is_exact_otherwise, _is_rounded_move
    return any(cause(subject, outcome) for cause in causes)


def is_doubtful(subject: Subject, axiom: Axiom, outcome: Outcome) -> bool:
    """Whether it breaks the axiom only if -1 is noise, when that may be a cluster's label."""
    if not subject.noise_is_doubtful:
        return False
    otherwise = judge(subject.without_noise(), axiom, outcome.trial)
    return otherwise is None or not otherwise.broken


def _leaves_the_floats(subject: Subject, outcome: Outcome) -> bool:
    """Whether the change takes the sum of the squares out of the range of the floats."""
    floats = np.finfo(subject.dtype)

    def fits(x: Array) -> bool:
        octaves = 2 * int(np.frexp(np.abs(x).max())[1])
        return floats.minexp + floats.nmant < octaves < floats.maxexp - x.size.bit_length()

    return not subject.built_in and fits(outcome.trial.before) and not fits(outcome.trial.after)


def _is_rounded_move(subject: Subject, outcome: Outcome) -> bool:
    """Whether moved points are regrouped only as a near tie is rounded one way, then the other.

    One nudge to both inputs settles each such tie alike in both, and leaves a real change.
    """
    trial, points = outcome.trial, outcome.trial.move.points
    if subject.form != "coordinates" or not trial.alters_values(subject.form):
        return False
    x, y = trial.before, trial.after
    values = np.append(x, y)
    grain = 2.0 ** (np.frexp(np.abs(values).max())[1] - _EXACT_BITS[subject.dtype])
    if not (values % grain).any():
        return False

    def regrouped(first: Partition, second: Partition) -> Array:
        old, new = labels_of(carried(first, points)), labels_of(second)
        return np.equal.outer(new, new).astype(np.int8) - np.equal.outer(old, old)

    seen = regrouped(outcome.clusters, outcome.changed_clusters)
    noise = np.random.default_rng(0).uniform(-1, 1, (len(x), max(x.shape[1], y.shape[1])))
    noise[:, min(x.shape[1], y.shape[1]) :] = 0
    for nudge in (noise * grain / 16, noise * -grain / 16):
        try:
            first = subject(x + nudge[:, : x.shape[1]], subject.k)
            second = subject(y + nudge[list(points), : y.shape[1]], trial.move.k)
        except Misbehaved:
            return False
        if (regrouped(first, second) * seen > 0).any():
            return False
    return bool(seen.any())


def _is_exact_otherwise(subject: Subject, outcome: Outcome) -> bool:
    """Whether the outputs are the same on Python's floats, but others on exact fractions."""
    trial, seen = outcome.trial, [outcome.clusters, outcome.changed_clusters]
    if subject.built_in or subject.is_estimator or len(trial.before) > EXACT_UP_TO:
        return False
    calls = (trial.before, subject.k), (trial.after, trial.move.k)
    try:
        exact = [subject(rational(x) * Fraction(1), k) for x, k in calls]
        return exact != seen and [subject(x.astype(object), k) for x, k in calls] == seen
    except Misbehaved:
        return False


def moved_rows(outcome: Outcome, axiom: Axiom | None = None) -> list[int]:
    """The points that changed cluster, once old and new clusters are paired by largest overlap."""
    points = outcome.trial.move.points
    if axiom is duplicates_together:
        return [x for x, copies in Counter(points).items() if copies > 1]
    old = labels_of(carried(outcome.clusters, points))
    both = list(zip(old, labels_of(outcome.changed_clusters), strict=True))
    heirs: dict[int, int] = {}
    taken = set()
    for (a, b), _ in Counter(both).most_common():
        if a not in heirs and b not in taken:
            heirs[a] = b
            taken.add(b)
    return sorted({x for x, (a, b) in zip(points, both, strict=True) if heirs.get(a) != b})


def _nudge(
    x: Array, points: Sequence[int], subject: Subject, generator: np.random.Generator
) -> Array:
    first = {point: i for i, point in reversed(list(enumerate(points)))}
    noise = generator.uniform(-_NUDGE[subject.dtype], _NUDGE[subject.dtype], x.shape)
    noise = rows_of(noise, [first[point] for point in points], subject.form)
    return noise * np.abs(x).max() if subject.form == "coordinates" else (noise + noise.T) * x
