"""The black box: put small grids and drawn inputs to the function, and change each of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, islice, permutations, product
from math import comb, log2
from random import Random

import numpy as np
from hypothesis import strategies as st

from clusterproof.algorithms import Axiom, BadInput, Change, Partition
from clusterproof.algorithms.axioms.moves import Move
from clusterproof.algorithms.partitions import all_partitions, labels_of, refines
from clusterproof.lowerbounds.antichain import forcing
from clusterproof.lowerbounds.nesting import breach
from clusterproof.reports.records.violation import Domain
from clusterproof.verify.axioms.changes import guesses, tying
from clusterproof.verify.axioms.coverage import is_trivial
from clusterproof.verify.axioms.domains import Array, coincide, distances_of, in_domain, scale_of
from clusterproof.verify.axioms.outputs import NOISE
from clusterproof.verify.axioms.probing import Probe, from_line, in_form, is_crash
from clusterproof.verify.axioms.scales import NEAR, OCTAVES, Rescaling
from clusterproof.verify.axioms.strategies import coordinates, distances, drawn, symmetric
from clusterproof.verify.axioms.subject import Misbehaved
from clusterproof.verify.axioms.trials import (
    Outcome,
    Trial,
    allowed,
    carried,
    judge,
    rows_of,
    staying,
)
from clusterproof.verify.inputs.code import blamed

_MOST_GRID = 128
_MOST_NESTED = 100
_GRID_POINTS = 8
_GROUPED = 24
_TIED, _ROUNDS = 24, 6
_NOISY = 8


class Sampler:
    """`examples` is how many inputs Hypothesis draws at each size."""

    def __init__(self, probe: Probe, examples: int, seed: int) -> None:
        self.probe, self.subject = probe, probe.subject
        self.examples, self.seed = examples, seed
        self._last: tuple[Array, Partition | None] | None = None

    def outcomes(
        self, axiom: Axiom, inputs: Iterable[Array], ties: bool = False
    ) -> Iterator[Outcome]:
        """What comes of each allowed change that is tried. `ties` adds changes that make them."""
        subject, random = self.subject, Random(self.seed)
        for x in inputs:
            if (clusters := self._clusters(x)) is None:
                continue
            for move in axiom.moves.some(clusters, subject.k, random):
                for after in self._changed(axiom, x, clusters, move, random, ties):
                    trial, found = Trial(x, subject.rounded(after), move), None
                    with self.probe.leaving_out_refusals():
                        found = self._callable(trial) and judge(subject, axiom, trial, clusters)
                    if found:
                        yield found

    def at_size(self, axiom: Axiom, n: int) -> Iterator[Outcome]:
        """The outcomes on made-up inputs, and then on a few of them at far scales."""
        inputs = list(self.inputs(n))
        yield from self.outcomes(axiom, self._with_little_noise(inputs))
        count = max(2, self.examples // 10)
        some = Random(self.seed).sample(inputs, min(len(inputs), 4 * count))
        answered = [(x, clusters) for x in some if (clusters := self._clusters(x))]
        for x, _ in sorted(answered, key=lambda pair: is_trivial(pair[1]))[:count]:
            yield from self._at_far_scales(axiom, x)

    def rescaled(self, axiom: Axiom, x: Array) -> Iterator[Outcome]:
        """What comes of scaling one input far down and far up, if the axiom allows that."""
        subject = self.subject
        clusters = subject(x, subject.k)
        if any(allowed(subject, axiom, staying(x, x * f, subject.k), clusters) for f in (2, 0.5)):
            trials = (staying(x, x * 2.0**j, subject.k) for j in self._extents(x))
            yield from filter(None, (judge(subject, axiom, trial, clusters) for trial in trials))

    def around(self, axiom: Axiom, disputed: Iterable[Array], n: int) -> Iterator[Outcome]:
        """Follow up matrices on which symbols and numbers disagree, as ties or scales can cause."""
        random, domain = Random(self.seed), self.subject.domain
        for x in disputed:
            distinct = domain == "nonnegative" or not coincide(x, self.subject.form)
            if len(x) == n and distinct and in_domain(x, domain):
                # The odd input may be where a change starts, or where it ends.
                yield from self.outcomes(axiom, [x] * _ROUNDS, ties=True)
                starts = (y for _ in range(_ROUNDS) for y in tying(x, random))
                trials = (staying(y, x, self.subject.k) for y in starts)
                yield from filter(None, (judge(self.subject, axiom, trial) for trial in trials))
                yield from self._at_far_scales(axiom, x)
        tied = (symmetric(n, random.choices((1, 2, 3), k=comb(n, 2))) for _ in range(_TIED))
        inside = (x for x in tied if in_domain(x, domain))
        yield from self.outcomes(axiom, inside, ties=True)

    def inputs(self, n: int) -> Iterator[Array]:
        """Small grids, then drawn inputs, at the scales where the function does something."""
        form, units = self.subject.form, self.probe.units(n)
        widths = tuple(self.probe.widths(n) or self.probe.widths(self.probe.least))
        if widths[0] == 1:  # points on a line would be degenerate for a function that needs more
            gaps = product(
                (1, 2, 3, 7) if n <= 3 else (1, 2, 5) if n == 4 else (1, 2), repeat=n - 1
            )
            rows = gaps if n <= _GRID_POINTS else ()
            for row, unit in product(chain(rows, _grouped_gaps(n, self.seed)), units):
                yield from_line(unit * np.array([0, *accumulate(row)]), form)
        elif n > _GRID_POINTS:
            bumps = np.random.default_rng(self.seed % 2**32)
            for row, unit in product(_grouped_gaps(n, self.seed), units):
                line = np.array([0, *accumulate(row)])[:, None]
                yield unit * (line + bumps.integers(4, size=(n, widths[0])) / 32)
        random = Random(self.seed)
        if form != "coordinates" and 3 <= n <= 5:
            # With all distances nearly equal, small changes decide the most.
            close = (random.choices(range(8, 16), k=comb(n, 2)) for _ in range(_MOST_GRID // 2))
            values = product((1, 2, 4), repeat=3) if n == 3 else (np.array(r) / 8 for r in close)
            grid = (units[0] * symmetric(n, list(row)) for row in values)
            yield from (x for x in grid if in_domain(x, self.subject.domain))
        if form == "coordinates" and 3 < n <= 5 and not self.probe.refusal(n, self.subject.k, n):
            # The same, for coordinates: the corners of a simplex, slightly moved.
            for bumps in _drawn(n, (n,), "any", self.examples, self.seed):
                yield units[0] * (8 * np.eye(n) + bumps % 2)
        shape = widths if form == "coordinates" else ()
        for x in _drawn(n, shape, self.subject.domain, self.examples, self.seed):
            yield x * random.choice([1, *(unit / m for unit in units for m in (1, 2, 4, 8))])

    def survey(self, n: int, wanted: Iterable[Partition]) -> dict[Partition, Array]:
        """An input for each output that turns up, when the wanted ones are asked for in turn."""
        wanted = list(wanted)
        seen: dict[Partition | None, Array] = {}
        scales = [(u / a, u * b) for u in self.probe.units(n) for a, b in ((2, 4), (64, 64))]
        scales += [(1, 2), (2.0**-10, 2.0**10)]
        misses = 0
        for partition in wanted:
            for scale in scales:
                if partition not in seen:
                    x = self._forcing(partition, *scale)
                    seen.setdefault(self._clusters(x), x)
                    if partition in seen:  # what served once is tried first next time
                        scales = [scale, *(other for other in scales if other != scale)]
            misses += partition not in seen
            if misses > self.examples:
                break
        if misses:
            for x in self.inputs(n):
                seen.setdefault(self._clusters(x), x)
        return {clusters: x for clusters, x in seen.items() if clusters is not None}

    def nested(self, axiom: Axiom, n: int) -> Iterator[Outcome]:
        """The breaches of this axiom that Theorem 3.1 draws from two nested outputs."""
        subject = self.subject
        if subject.form != "distances":
            return
        finest = tuple((x,) for x in range(n))
        seen = self.survey(n, chain([finest], islice(all_partitions(n), _MOST_NESTED)))
        nested = (pair for pair in permutations(seen, 2) if refines(*pair))
        for fine, coarse in islice(nested, _MOST_NESTED):
            inputs = seen[fine].tolist(), seen[coarse].tolist()
            try:
                found = breach(lambda d: subject(np.array(d, float), subject.k), *inputs)
            except BadInput:
                continue  # the outputs did not repeat, which is for `determinism` to show
            trial = staying(np.array(found.before), np.array(found.after), subject.k)
            if found.axiom == axiom.name and (outcome := judge(subject, axiom, trial)):
                yield outcome

    def _clusters(self, x: Array) -> Partition | None:
        """The output, or None if it is refused. Two calls in a row on one array are one call."""
        if self._last is None or self._last[0] is not x:
            clusters = None
            with self.probe.leaving_out_refusals():
                clusters = self.subject(x, self.subject.k)
            self._last = x, clusters
        return self._last[1]

    def _with_little_noise(self, inputs: Iterable[Array]) -> Iterator[Array]:
        """The inputs, but only some of those that are all noise, whose changes show little."""
        noisy = 0
        for x in inputs:
            if len(self._clusters(x) or ()) == len(x) and NOISE in self.subject.labels:
                noisy += 1
                if noisy > _NOISY and noisy % _NOISY:
                    continue
            yield x

    def _extents(self, x: Array) -> Iterator[int]:
        """The exponents, down and up, as far as which scaling x is a test of the function."""
        rescaling = Rescaling(self.subject, x, self.subject.k)
        for goal in (-OCTAVES, OCTAVES):
            extent = rescaling.towards(goal)
            if extent.error is not None and is_crash(extent.error):
                self.probe.left_out[f"{'large' if goal > 0 else 'small'} values"] = extent.error
            if extent.exponent:
                yield extent.exponent

    def _at_far_scales(self, axiom: Axiom, x: Array) -> Iterator[Outcome]:
        subject = self.subject
        for exponent in self._extents(x):
            far, found = x * 2.0**exponent, list[Outcome]()
            # A change can take the input farther than the function goes.
            with np.errstate(over="ignore", under="ignore"), suppress(Misbehaved):
                found += filter(None, [judge(subject, axiom, staying(x, far, subject.k))])
                found += self.outcomes(axiom, [far] * (abs(exponent) > NEAR))
            yield from (o for o in found if not (o.broken and self._is_lost_to_floats(o.trial, x)))

    def _is_lost_to_floats(self, trial: Trial, home: Array) -> bool:
        """Whether floats give out between the scale of `home` and that of the changed input."""
        form = self.subject.form
        if not (scale := scale_of(trial.after, form)):
            return False
        shift = round(log2(scale / scale_of(home, form)))
        rescaling = Rescaling(self.subject, trial.after * 2.0**-shift, trial.move.k)
        return rescaling.towards(shift).lost_to_floats

    def _changed(
        self, axiom: Axiom, x: Array, clusters: Partition, move: Move, random: Random, ties: bool
    ) -> Iterator[Array]:
        form = self.subject.form
        moved, clusters = rows_of(x, move.points, form), carried(clusters, move.points)
        if axiom.allows is None:
            yield moved
            return
        if axiom.sample is not None and form != "coordinates":
            change = Change(moved.copy(), moved.copy(), clusters, move.points, form != "distances")
            with blamed(f"`sample` of {axiom.name}"):
                after = np.array(axiom.sample(change, random), float)
            yield after
        tried = chain(guesses(moved, form, clusters, random), tying(moved, random) if ties else ())
        yield from (y for y in tried if not np.array_equal(y, moved))

    def _callable(self, trial: Trial) -> bool:
        """Whether the function takes inputs of the changed size, with the changed k."""
        if trial.after.shape == trial.before.shape and trial.move.k == self.subject.k:
            return True
        width = trial.after.shape[1] if self.subject.form == "coordinates" else 1
        return self.probe.accepts(len(trial.after), trial.move.k, width)

    def _forcing(self, partition: Partition, inside: float, between: float) -> Array:
        form, labels = self.subject.form, labels_of(partition)
        if form != "coordinates":
            return in_form(np.array(forcing(partition, inside, between), float), form)
        n = len(labels)
        places = [labels[:x].count(label) for x, label in enumerate(labels)]
        line = inside * np.array(places) + (between + n * inside) * np.array(labels)
        return from_line(line, form, (self.probe.widths(n) or [1])[0])


def _grouped_gaps(n: int, seed: int) -> Iterator[list[float]]:
    """Gaps that put two dense groups on a line, with or without a point between them.

    Few random inputs give a method that is based on density two clusters to choose between.
    """
    side, random = (n - 1) // 2, Random(seed)
    if n > 6:
        # The point between is just in reach of each group's nearest point, and of no other.
        for reach in range(1, side + 1):
            left, right = ([1 / 64] * (size - 2) for size in (side, n - 1 - side))
            yield [reach * gap for gap in (*left, 1 / 4, 31 / 32, 31 / 32, 1 / 4, *right)]
    for _ in range(_GROUPED if n > _GRID_POINTS else 0):
        gaps, wide = random.choices((1, 2, 3), k=n - 1), random.choice((4, 6, 8, 16))
        for place in random.choice(([n // 2 - 1], [side - 1, side], [side - 1, side])):
            gaps[place] = wide + random.choice((0, 0, 1))
        shrink = random.choice((1, 2, 4))
        yield [gap / shrink for gap in gaps]


@cache
def _drawn(
    n: int, widths: tuple[int, ...], domain: Domain, examples: int, seed: int
) -> list[Array]:
    kinds = [coordinates(n, width) for width in widths]
    lines = coordinates(n, 1).map(distances_of)
    return drawn(st.one_of(kinds or [distances(n, domain), lines]), examples, seed)
