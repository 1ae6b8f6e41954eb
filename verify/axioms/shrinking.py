"""Making a counterexample small: few points, then small whole numbers and few changes."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from clusterproof.algorithms import Axiom, Impossible
from clusterproof.algorithms.axioms.moves import Move
from clusterproof.verify.axioms.domains import Array, coincide, distances_of
from clusterproof.verify.axioms.subject import Misbehaved, Subject
from clusterproof.verify.axioms.trials import Outcome, Trial, judge, rows_of
from clusterproof.verify.axioms.witnesses import factor_of, moved_rows, needs_ties

_MOST_TRIES = 1500
_TOPS = (*range(2, 13), 14, 16, 20, 24, 32, 48, 64, 100, 250, 1000)


class Shrinker:
    """Each step is judged on the real function, and none brings in a tie."""

    def __init__(self, subject: Subject, axiom: Axiom, outcome: Outcome) -> None:
        self.subject, self.axiom, self.best = subject, axiom, outcome
        self.tied = needs_ties(subject, outcome)
        self.rows = list(range(len(outcome.trial.before)))
        """Which of the first input's rows remain."""
        self._tries = 0

    def drop_rows(self) -> None:
        """Try without blocks of rows, large blocks first, and far from the violation first."""
        size = len(self.rows) // 2
        while size:
            count, order = len(self.rows), self._far_to_near()
            for start in range(0, count, size):
                block = set(order[start : start + size])
                kept = [i for i, row in enumerate(self.rows) if row not in block]
                if len(kept) > 1 and self._adopt(self._restricted(kept)):
                    self.rows = [self.rows[i] for i in kept]
            if size > 1 or len(self.rows) == count:
                size = min(size, len(self.rows)) // 2

    def simplify_values(self) -> None:
        self._tries, tried = 0, set()
        while True:
            weight = _weight(self.best.trial)
            for trial in self._simpler():
                key = trial.before.tobytes(), trial.after.tobytes()
                if key not in tried and _weight(trial) < weight:
                    tried.add(key)
                    if not coincide(trial.before, self.subject.form) and self._adopt(trial):
                        break
            else:
                return

    def _adopt(self, trial: Trial) -> bool:
        self._tries += 1
        if self._tries > _MOST_TRIES or len(trial.after) < 2 or not trial.after.size:
            return False
        try:
            outcome = judge(self.subject, self.axiom, trial)
        except (Misbehaved, Impossible):
            return False  # as when too few points are left
        if outcome is None or not outcome.broken:
            return False
        if (tied := needs_ties(self.subject, outcome)) and not self.tied:
            return False
        self.best, self.tied = outcome, tied
        return True

    def _far_to_near(self) -> list[int]:
        x, form = self.best.trial.before, self.subject.form
        d = distances_of(x) if form == "coordinates" else -x if form == "similarities" else x
        centre = next(iter(moved_rows(self.best)), 0)
        return [self.rows[i] for i in np.argsort(-d[centre], kind="stable")]

    def _restricted(self, kept: Sequence[int]) -> Trial:
        trial, form = self.best.trial, self.subject.form
        numbers = {x: i for i, x in enumerate(kept)}
        rows = [i for i, x in enumerate(trial.move.points) if x in numbers]
        move = Move(tuple(numbers[trial.move.points[i]] for i in rows), trial.move.k)
        return Trial(rows_of(trial.before, kept, form), rows_of(trial.after, rows, form), move)

    def _simpler(self) -> Iterator[Trial]:
        trial, form = self.best.trial, self.subject.form
        x, y, move = trial.before, trial.after, trial.move
        if self.axiom.allows is None:
            for (a,) in self._variants(x):
                yield Trial(a, rows_of(a, move.points, form), move)
        elif (factor := factor_of(trial)) is not None:
            yield Trial(y, x, move)
            for (a,), f in product([(x,), *self._variants(x)], (2, 4, factor / 2, factor)):
                yield Trial(a, a * f, move)
        else:
            for (a,) in self._variants(x, stepwise=False):
                yield Trial(a, y, move)
            if x.shape == y.shape:
                yield from (Trial(a, b, move) for a, b in self._variants(x, y))
                for place in self._places(x):
                    yield Trial(x, self._set(y, place, x[place]), move)
            else:
                yield from (Trial(a, b, move) for a, b in self._variants(x, y, stepwise=False))
            yield from (Trial(x, b, move) for (b,) in self._variants(y))
            yield from (Trial(a, y, move) for (a,) in self._variants(x))

    def _variants(self, *arrays: Array, stepwise: bool = True) -> Iterator[Sequence[Array]]:
        """The arrays, all simplified in one way."""
        if self.subject.form == "coordinates":
            yield [x - x.min(axis=0) for x in arrays]
            for column in range(min(x.shape[1] for x in arrays)):
                yield [np.delete(x, column, axis=1) for x in arrays]
        values = np.unique(np.concatenate([[0], *(x.ravel() for x in arrays)]))
        yield [np.searchsorted(values, x).astype(float) for x in arrays]
        if top := np.abs(values).max():
            yield from ([np.round(x * (most / top)) + 0 for x in arrays] for most in _TOPS)
            yield from ([np.round(x * 2**j) / 2**j + 0 for x in arrays] for j in range(0, 32, 2))
        if stepwise:
            for level in values[:0:-1]:  # close the gap below one value
                yield [np.where(x >= level, x - 1, x) for x in arrays]
            for place in self._places(arrays[0]):
                for lower in (lambda v: 1, lambda v: np.ceil(v / 2), lambda v: np.ceil(v) - 1):
                    yield [self._set(x, place, lower(x[place])) for x in arrays]

    def _places(self, x: Array) -> Iterator[tuple[int, ...]]:
        return np.ndindex(x.shape) if self.subject.form == "coordinates" else _pairs(len(x))

    def _set(self, x: Array, place: tuple[int, ...], value: float) -> Array:
        x = x.copy()
        x[place] = value
        if self.subject.form != "coordinates":
            x[place[::-1]] = value
        return x


def _pairs(n: int) -> Iterator[tuple[int, ...]]:
    return combinations(range(n), 2)


def _weight(trial: Trial) -> tuple[float, ...]:
    """Lighter is simpler: fewer numbers, whole ones, small ones, and few that change."""
    x, y = trial.before, trial.after
    values = np.concatenate([x.ravel(), y.ravel()])
    denominator = max(value.as_integer_ratio()[1] for value in [0.0, *values.tolist()])
    changed = int((x != y).sum()) if x.shape == y.shape else 0
    sizes = np.abs(values)
    negative = int((values < 0).sum())
    return len(values), denominator, negative, sizes.max(initial=0), changed, sizes.sum()
