"""What a function accepts, and the scales at which it does something, found by trying it."""

from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from clusterproof.algorithms import BadInput, Impossible, Partition
from clusterproof.reports.records.violation import Form
from clusterproof.verify.axioms.domains import Array, distances_of
from clusterproof.verify.axioms.subject import Misbehaved, Refused, Subject

MOST_POINTS = 64
_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 16)
_OCTAVES = 20


def from_line(positions: Array, form: Form, width: int = 1) -> Array:
    """The input for points on a line. Any further coordinates are zero."""
    column = np.array(positions, float)[:, None]
    if form == "coordinates":
        return np.pad(column, ((0, 0), (0, width - 1)))
    return in_form(distances_of(column), form)


def in_form(d: Array, form: Form) -> Array:
    """Distances as they are, or similarities with the reverse order."""
    if form != "similarities":
        return d
    return (d.max() + d[d > 0].min() - d) * (1 - np.eye(len(d)))


def is_crash(error: Exception) -> bool:
    """Whether a call failed, rather than being turned down."""
    return not isinstance(error, Refused | Impossible)


class Probe:
    """A function that raises on every plain input of some size is not given that size."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.left_out: dict[str, Exception] = {}
        """The calls that an axiom asked for and the function did not answer, and why."""
        self.refusal = cache(self._refusal)
        self.units = cache(self._units)

    @cached_property
    def least(self) -> int:
        """The fewest points, at least 2, that the function takes."""
        k = self.subject.k
        sizes = range(max(2, k or 2), MOST_POINTS + 1)
        if not sizes:
            raise BadInput(f"k={k} is past the limit of {MOST_POINTS} points; try it with --data")
        for n in sizes:
            if self.widths(n):
                return n
        raise BadInput(str(self.refusal(min(sizes[0] + 2, sizes[-1]), k, self._widths[:2][-1])))

    def sizes(self, most: int) -> list[int]:
        """The sizes up to `most`, apart from those that the function calls impossible."""
        k, width = self.subject.k, self.widths(self.least)[0]
        if most < self.least:
            why = self.refusal(most, k, width) if most >= (k or 0) else f"k is {k}"
            raise Impossible(f"--points must be at least {self.least}: {why}")
        sizes = range(self.least, most + 1)
        return [n for n in sizes if not isinstance(self.refusal(n, k, width), Impossible)]

    def widths(self, n: int) -> list[int]:
        """The fewest coordinates that it takes for each of n points, and one more if it can."""
        k = self.subject.k
        first = next((w for w in self._widths if self.refusal(n, k, w) is None), None)
        if first is None or self.subject.form != "coordinates":
            return [] if first is None else [first]
        return [w for w in (first, first + 1) if self.refusal(n, k, w) is None]

    def accepts(self, n: int, k: int | None, width: int = 1) -> bool:
        if (error := self.refusal(n, k, width)) is None:
            return True
        if n > 1:  # one point has but one partition
            columns = f" of {width} coordinates" if self.subject.form == "coordinates" else ""
            self.left_out[f"{n} points{columns}{f' with k={k}' if k else ''}"] = error
        return False

    @property
    def _widths(self) -> tuple[int, ...]:
        return _WIDTHS if self.subject.form == "coordinates" else (1,)

    def _refusal(self, n: int, k: int | None, width: int) -> Exception | None:
        form, errors = self.subject.form, list[Exception]()
        steps = np.arange(n, dtype=float)
        for positions in (steps * (steps + 1) / 2, steps / 8, steps * 64):
            x = from_line(positions, form, width) if n > 1 else np.zeros((1, width))
            if form == "coordinates":
                x[:, 1:] = np.outer(steps**2, range(2, width + 1)) % 7
            try:
                self.subject(x, k)
            except (Misbehaved, Impossible) as error:
                errors.append(error)
            else:
                return None
        return next(filter(is_crash, errors), errors[0])

    def _units(self, n: int) -> list[float]:
        """Spacings of n points in a row just short of which the output changes, or else 1."""
        width = (self.widths(n) or [1])[0]

        def output(spacing: float) -> Partition | None:
            line = from_line(spacing * np.arange(n), self.subject.form, width)
            try:
                return self.subject(line, self.subject.k)
            except Misbehaved:
                return None

        outputs = [(2.0**j, output(2.0**j)) for j in range(-_OCTAVES, _OCTAVES + 1)]
        edges = [(s, a) for (s, a), (_, b) in pairwise(outputs) if a != b and a and b]
        nearest = sorted(edges, key=lambda edge: abs(np.log2(edge[0])))[:2]
        return [
            max([s, *(s * m for m in (1.25, 1.5, 1.75) if output(s * m) == clusters)])
            for s, clusters in nearest
        ] or [1.0]
