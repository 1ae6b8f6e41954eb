"""Kleinberg's Theorem 3.1 and his impossibility theorem, for any function on any n points.

Distance functions go by names. `d(a, i, j)` is the distance that the one named a gives, and
`f(a, i)` is the label of point i when it is clustered; f is uninterpreted.

Let f(fine) refine f(coarse). Stretch `coarse` until it is nowhere below `fine`, and splice the
two: `fine` inside the clusters of f(fine), the stretched distances elsewhere. The splice is a
consistent change of both, so both have its clustering. The axioms are used at just those places.

Construction: lowerbounds/nesting.py
Claims: verify/claims/statements/impossibility.py
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from clusterproof.algorithms.partitions import Partition, all_partitions, labels_of, refines
from clusterproof.lowerbounds import nesting
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.harness import (
    SOLVERS_TRUSTED,
    Named,
    Obligation,
    Symbols,
    Theorem,
    Untied,
    Values,
)
from clusterproof.verify.proofs.lemmas import MAXIMUM, running_maximum
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    every,
    implies,
)

FINE, COARSE, STRETCHED, SPLICED = range(4)


class Signature:
    def __init__(self, new: Symbols) -> None:
        self.new, self.n = new, new.constant("n")
        self.d, self.f = new.function("d", 3, "Real"), new.function("f", 2)
        self.factor = new.constant("factor", "Real")

    def pairs(self, body: Function) -> Value:
        return every(self.n, self.n, lambda i, j: implies(i != j, body(i, j)))

    def together(self, a: int, i: Value, j: Value) -> Value:
        return self.f(a, i) == self.f(a, j)

    def alike(self, a: int, b: int) -> Value:
        return self.pairs(lambda i, j: self.together(a, i, j) == self.together(b, i, j))

    def is_distance(self, a: int) -> Value:
        d = self.d
        return self.pairs(lambda i, j: both(d(a, i, j) > 0, d(a, i, j) == d(a, j, i)))

    def is_multiple(self, a: int, b: int) -> Value:
        scaled = self.pairs(lambda i, j: self.d(b, i, j) == self.factor * self.d(a, i, j))
        return both(self.factor > 0, scaled)

    def is_consistent_change(self, a: int, b: int) -> Value:
        """From a to b, distances only shrink inside the clusters of f(a), and grow between."""

        def allowed(i: Value, j: Value) -> Value:
            old, new = self.d(a, i, j), self.d(b, i, j)
            return choose(self.together(a, i, j), new <= old, new >= old)

        return self.pairs(allowed)

    def axioms(self) -> Named:
        def keeps(change: Function, a: int, b: int) -> Value:
            applies = both(self.is_distance(a), self.is_distance(b), change(a, b))
            return implies(applies, self.alike(a, b))

        return {
            "distances are positive and symmetric": both(*map(self.is_distance, (FINE, COARSE))),
            "⟦f⟧ is scale-invariant": keeps(self.is_multiple, COARSE, STRETCHED),
            "⟦f⟧ is consistent": both(
                *(keeps(self.is_consistent_change, a, SPLICED) for a in (FINE, STRETCHED))
            ),
        }

    def lifts(self, factor: Value) -> Value:
        above = self.pairs(lambda i, j: factor * self.d(COARSE, i, j) >= self.d(FINE, i, j))
        return both(factor > 0, above)

    def construction(self) -> Named:
        """Definitions of the two new distance functions, from any factor that is large enough."""
        d = self.d

        def spliced(i: Value, j: Value) -> Value:
            source = choose(self.together(FINE, i, j), d(FINE, i, j), d(STRETCHED, i, j))
            return d(SPLICED, i, j) == source

        return {
            "the factor is large enough": self.lifts(self.factor),
            "coarse is stretched by it": self.is_multiple(COARSE, STRETCHED),
            "the two are spliced": self.pairs(spliced),
        }

    def nested(self) -> Named:
        inside = self.pairs(
            lambda i, j: implies(self.together(FINE, i, j), self.together(COARSE, i, j))
        )
        return {"f(fine) refines f(coarse)": inside}

    def rich(self) -> Named:
        extremes = self.pairs(
            lambda i, j: both(self.f(FINE, i) != self.f(FINE, j), self.together(COARSE, i, j))
        )
        return {
            "⟦f⟧ is rich, so it gives singletons and one cluster": extremes,
            "⟦n ≥ 2⟧": self.n >= 2,
        }

    def factor_exists(self) -> Iterator[Obligation]:
        """The greatest ratio of a fine distance to a coarse one, row by row, is large enough."""
        n, new = self.n, self.new
        ratio, row = new.function("ratio", 2, "Real"), new.function("row_peak", 2, "Real")
        peak, i = new.function("peak", 1, "Real"), new.constant("i")
        along = n, lambda j: ratio(i, j), lambda j: row(i, j)
        down = n, lambda i: row(i, n), peak
        maxima = {
            "the greatest in row ⟦i⟧": both(below(i, n), running_maximum(*along)),
            "the greatest of the rows": running_maximum(*down),
        }
        bounded = both(peak(n) >= 1, every(n, lambda j: ratio(i, j) <= peak(n)))
        uses = MAXIMUM.at(*along), MAXIMUM.at(*down)
        yield Obligation(
            "one number bounds the ratios in every row ⟦i⟧", bounded, maxima, uses=uses
        )
        known = {
            "the ratios": self.pairs(
                lambda i, j: ratio(i, j) * self.d(COARSE, i, j) == self.d(FINE, i, j)
            ),
            "they are bounded": both(peak(n) >= 1, self.pairs(lambda i, j: ratio(i, j) <= peak(n))),
        }
        yield Obligation("it is a large enough factor", self.lifts(peak(n)), known, self.axioms())

    def argument(self, outputs: Named, conclusion: Named) -> Iterator[Obligation]:
        yield from self.factor_exists()
        known, premises = self.construction(), {**self.axioms(), **outputs}
        for name, step in {
            "the stretched distances are distances": self.is_distance(STRETCHED),
            "they are clustered as coarse is": self.alike(COARSE, STRETCHED),
            "the spliced distances are distances": self.is_distance(SPLICED),
            "they are a consistent change of fine": self.is_consistent_change(FINE, SPLICED),
            "and of the stretched distances": self.is_consistent_change(STRETCHED, SPLICED),
            "fine and coarse are clustered alike": self.alike(FINE, COARSE),
            **conclusion,
        }.items():
            yield Obligation(name, step, known, premises)
            known = {**known, name: step}


def _antichain(new: Symbols) -> Iterator[Obligation]:
    setting = Signature(new)
    return setting.argument(setting.nested(), {})


def _impossible(new: Symbols) -> Iterator[Obligation]:
    setting = Signature(new)
    # Naming two points shows the solver where richness is contradicted.
    joined = both(setting.together(COARSE, 0, 1), setting.together(FINE, 0, 1))
    conclusion = {"so fine puts points 0 and 1 together": joined, "a contradiction": False}
    return setting.argument(setting.rich(), conclusion)


def _overreach(new: Symbols) -> Iterator[Obligation]:
    setting = Signature(new)
    known, axioms = setting.construction(), setting.axioms()
    constant = setting.alike(FINE, COARSE)
    yield Obligation("a scale-invariant, consistent function is constant", constant, known, axioms)


def _tie(deep: bool) -> str:
    most, cases = 5 if deep else 4, 0
    for n in range(2, most + 1):
        for small, large in product(all_partitions(n), repeat=2):
            if refines(small, large):
                tick()
                cases += 1
                _compare(n, small, large, cases)
    return (
        f"The construction in lowerbounds/nesting.py is the proof's, for all {cases:,} nested "
        f"pairs of partitions with ⟦n ≤ {most}⟧."
    )


def _compare(n: int, small: Partition, large: Partition, seed: int) -> None:
    fine, coarse = _distances(n, seed), _distances(n, 3 * seed + 1)
    stretched = nesting.stretched(coarse, fine)
    matrices = fine, coarse, stretched, nesting.spliced(fine, stretched, small)
    labels = [labels_of(partition) for partition in (small, large, large, small)]
    given = {
        "n": n,
        "d": lambda a, i, j: matrices[a][i][j],
        "f": lambda a, i: labels[a][i],
        "factor": stretched[0][1] / coarse[0][1],
    }
    for name, holds in Signature(Values(given)).construction().items():
        if not holds:
            raise Untied(f"it is false that {name}, for {small} inside {large}")


def _distances(n: int, seed: int) -> list[list[Fraction]]:
    """Fixed but uneven distances, with ties."""
    matrix = [[Fraction(0)] * n for _ in range(n)]
    for number, (i, j) in enumerate(combinations(range(n), 2), 1):
        matrix[i][j] = matrix[j][i] = Fraction(1 + seed * number % 7, 1 + (seed + number) % 3)
    return matrix


_TRUSTED = (
    "That the formulas say what the axioms do. They are a few lines of "
    "verify/proofs/theorems/kleinberg.py.",
    "That a function may be defined by a formula or by recursion, as the stretched and spliced "
    "distances and the running maxima are.",
    SOLVERS_TRUSTED,
)

THEOREM_3_1 = Theorem(
    "kleinberg/theorem-3-1",
    "For all ⟦n⟧, no output of a scale-invariant, consistent function strictly refines another.",
    _antichain,
    _overreach,
    small=[{"n": 2}, {"n": 3}],
    tie=_tie,
    trusted=_TRUSTED,
)

IMPOSSIBILITY = Theorem(
    "kleinberg/impossibility",
    "For all ⟦n ≥ 2⟧, no function is scale-invariant, consistent and rich.",
    _impossible,
    _overreach,
    small=[{"n": 1}, {"n": 2}],
    tie=_tie,
    trusted=_TRUSTED,
)
