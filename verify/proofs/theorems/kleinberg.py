"""Kleinberg's Theorem 3.1 and his impossibility theorem, for any function on any n points.

The function f is known only by its outputs on four inputs, each an unknown labelling. The premises
are the axioms at those inputs, so any function that has the axioms meets them.

Let f(fine) refine f(coarse). Stretch `coarse` until it is nowhere below `fine`, and splice the
two: `fine` inside the clusters of f(fine), the stretched distances elsewhere. The splice is a
consistent change of both, so both have its clustering.

Construction: lowerbounds/nesting.py
Claims: verify/claims/statements/impossibility.py
"""

from fractions import Fraction
from itertools import combinations, permutations, product
from typing import NamedTuple

from clusterproof.algorithms.partitions import Partition, all_partitions, labels_of, refines
from clusterproof.lowerbounds import nesting
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas import term_at_most_sum
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    every,
    implies,
    negation,
)
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem, Untied


class Input(NamedTuple):
    d: Function
    label: Function
    """The output of f on these distances."""

    def together(self, i: Value, j: Value) -> Value:
        return self.label(i) == self.label(j)


class Setting:
    """Two inputs on n points, and the two that are made from them."""

    def __init__(self, new: Symbols) -> None:
        self.n = n = new.constant("n")
        self.fine = fine = Input(new.function("fine", 2, sort="Real"), new.function("f.fine"))
        self.coarse = coarse = Input(
            new.function("coarse", 2, sort="Real"), new.function("f.coarse")
        )
        self.ratio = ratio = new.define(
            "ratio", lambda i, j: choose(i == j, 0, fine.d(i, j) / coarse.d(i, j))
        )
        self.row = row = new.sum("row", lambda j, i: ratio(i, j), sort="Real")
        self.rows = new.sum("rows", lambda i: row(n, i), sort="Real")
        self.factor = new.define("factor", lambda: 1 + self.rows(n))()
        stretched = new.define("stretched", lambda i, j: self.factor * coarse.d(i, j))
        spliced = new.define("spliced", splice(fine, stretched))
        self.stretched = Input(stretched, new.function("f.stretched"))
        self.spliced = Input(spliced, new.function("f.spliced"))

    def pairs(self, body: Function) -> Value:
        return every(self.n, self.n, lambda i, j: implies(i != j, body(i, j)))

    def alike(self, a: Input, b: Input) -> Value:
        return self.pairs(lambda i, j: a.together(i, j) == b.together(i, j))

    def is_distance(self, a: Input) -> Value:
        return self.pairs(lambda i, j: both(a.d(i, j) > 0, a.d(i, j) == a.d(j, i)))

    def is_multiple(self, a: Input, b: Input) -> Value:
        return both(self.factor > 0, self.pairs(lambda i, j: b.d(i, j) == self.factor * a.d(i, j)))

    def is_consistent_change(self, a: Input, b: Input) -> Value:
        """From a to b, distances only shrink inside the clusters of f(a), and grow between."""
        return self.pairs(
            lambda i, j: choose(a.together(i, j), b.d(i, j) <= a.d(i, j), b.d(i, j) >= a.d(i, j))
        )

    def axioms(self) -> Named:
        def keeps(change: Function, a: Input, b: Input) -> Value:
            applies = both(self.is_distance(a), self.is_distance(b), change(a, b))
            return implies(applies, self.alike(a, b))

        return {
            "distances are positive and symmetric": both(
                self.is_distance(self.fine), self.is_distance(self.coarse)
            ),
            "⟦f⟧ is scale-invariant": keeps(self.is_multiple, self.coarse, self.stretched),
            "⟦f⟧ is consistent": both(
                keeps(self.is_consistent_change, self.fine, self.spliced),
                keeps(self.is_consistent_change, self.stretched, self.spliced),
            ),
        }


def splice(fine: Input, stretched: Function) -> Function:
    return lambda i, j: choose(fine.together(i, j), fine.d(i, j), stretched(i, j))


def _antichain(proof: Argument) -> None:
    s = Setting(proof)
    fine, coarse, stretched, spliced = s.fine, s.coarse, s.stretched, s.spliced
    distances, invariant, consistent = (proof.premise(*axiom) for axiom in s.axioms().items())
    proof.foil("a scale-invariant, consistent function is constant", s.alike(fine, coarse))
    refines = s.pairs(lambda i, j: implies(fine.together(i, j), coarse.together(i, j)))
    proof.goal(
        "if f(fine) refines f(coarse), the two are equal", implies(refines, s.alike(fine, coarse))
    )

    def step(name: str, formula: Value, *by: Fact | Function) -> Fact:
        return proof.step(name, formula, by=by, only=True)

    positive, above = _factor_is_large(proof, s, distances)
    scaled = step(
        "the stretched distances are distances, and a multiple of coarse",
        both(s.is_distance(stretched), s.is_multiple(coarse, stretched)),
        *(distances, positive, stretched.d),
    )
    kept = step(
        "they are clustered as coarse is", s.alike(coarse, stretched), distances, scaled, invariant
    )
    valid = step(
        "the spliced distances are distances", s.is_distance(spliced), distances, scaled, spliced.d
    )
    of_fine = step(
        "they are a consistent change of fine",
        s.is_consistent_change(fine, spliced),
        *(above, spliced.d),
    )
    with proof.suppose("f(fine) refines f(coarse)", refines) as nested:
        of_stretched = step(
            "and of the stretched distances",
            s.is_consistent_change(stretched, spliced),
            *(nested, kept, above, spliced.d),
        )
        equal = step(
            "so fine and coarse are clustered alike",
            s.alike(fine, coarse),
            *(distances, consistent, scaled, kept, valid, of_fine, of_stretched),
        )
    proof.conclude(by=[equal], only=True)


def _factor_is_large(proof: Argument, s: Setting, distances: Fact) -> tuple[Fact, Fact]:
    """The factor is 1 more than the sum of all ratios of a fine distance to a coarse one."""
    n, i, j = s.n, proof.constant("i"), proof.constant("j")
    with proof.suppose("⟦i⟧ is a point", below(i, n)) as point:
        signs = proof.step(
            "no ratio in row ⟦i⟧ is negative",
            every(n, lambda j: s.ratio(i, j) >= 0),
            by=[point, distances, s.ratio],
            only=True,
        )
        row = proof.step(
            "so their sum bounds each",
            both(s.row(n, i) >= 0, every(n, lambda j: s.ratio(i, j) <= s.row(n, i))),
            by=[signs, proof.use(term_at_most_sum["Real"], total=s.row.at(i))],
            only=True,
        )
    bounds = proof.step(
        "the factor is positive, and bounds every ratio",
        both(s.factor > 0, every(n, n, lambda i, j: s.ratio(i, j) <= s.factor)),
        by=[row.for_all(i), proof.use(term_at_most_sum["Real"], total=s.rows), s.factor.head],
        only=True,
    )
    with proof.suppose("⟦i⟧ and ⟦j⟧ are two points", both(below(i, n), below(j, n), i != j)) as two:
        here = proof.step(
            "their stretched distance is at least their fine one",
            s.stretched.d(i, j) >= s.fine.d(i, j),
            by=[two, distances, bounds, s.ratio, s.stretched.d],
            only=True,
        )
    above = s.pairs(lambda i, j: s.stretched.d(i, j) >= s.fine.d(i, j))
    return bounds, proof.step("so it is for all pairs", above, by=[here.for_all(i, j)], only=True)


def _impossible(proof: Argument) -> None:
    s = Setting(proof)
    for name, axiom in s.axioms().items():
        proof.premise(name, axiom)
    proof.premise("⟦n ≥ 2⟧", s.n >= 2)
    singletons = s.pairs(lambda i, j: negation(s.fine.together(i, j)))
    one_cluster = s.pairs(s.coarse.together)
    proof.goal(
        "⟦f⟧ does not give both singletons and one cluster, so it is not rich",
        negation(both(singletons, one_cluster)),
    )
    proof.foil("⟦f⟧ never gives singletons", negation(singletons))
    proof.foil("⟦f⟧ never gives one cluster", negation(one_cluster))

    antichain = proof.use(THEOREM_3_1)
    with proof.suppose("it gives both", both(singletons, one_cluster)):
        equal = proof.step("the two outputs are equal", s.alike(s.fine, s.coarse), by=[antichain])
        # Naming two points shows the solver where the contradiction is.
        joined = both(s.coarse.together(0, 1), s.fine.together(0, 1))
        absurd = proof.step("so the singletons put points 0 and 1 together", joined, by=[equal])
    proof.conclude(by=[absurd])


def _tie(deep: bool) -> str:
    most, cases = 5 if deep else 4, 0
    for n in range(2, most + 1):
        for small, large in product(all_partitions(n), repeat=2):
            if refines(small, large):
                tick()
                cases += 1
                _compare(n, small, large, cases)
    return (
        f"The construction in lowerbounds/nesting.py is the proof's, up to the factor, for all "
        f"{cases:,} nested pairs of partitions with ⟦n ≤ {most}⟧."
    )


def _compare(n: int, small: Partition, large: Partition, seed: int) -> None:
    fine, coarse = _distances(n, seed), _distances(n, 3 * seed + 1)
    stretched = nesting.stretched(coarse, fine)
    spliced, label = nesting.spliced(fine, stretched, small), labels_of(small)
    model = splice(Input(lambda i, j: fine[i][j], label.__getitem__), lambda i, j: stretched[i][j])
    factor = stretched[0][1] / coarse[0][1]
    for i, j in permutations(range(n), 2):
        if not fine[i][j] <= stretched[i][j] == factor * coarse[i][j]:
            raise Untied(f"coarse is not stretched above fine, for {small} inside {large}")
        if spliced[i][j] != model(i, j):
            raise Untied(f"the two are not spliced as in the proof, for {small} inside {large}")


def _distances(n: int, seed: int) -> list[list[Fraction]]:
    """Fixed but uneven distances, with ties."""
    matrix = [[Fraction(0)] * n for _ in range(n)]
    for number, (i, j) in enumerate(combinations(range(n), 2), 1):
        matrix[i][j] = matrix[j][i] = Fraction(1 + seed * number % 7, 1 + (seed + number) % 3)
    return matrix


_TRUSTED = (
    "That the formulas say what the axioms do. They are a few lines of "
    "verify/proofs/theorems/kleinberg.py.",
    SOLVERS_TRUSTED,
)

THEOREM_3_1 = Theorem(
    "kleinberg/theorem-3-1",
    _antichain,
    statement="For all ⟦n⟧, no output of a scale-invariant, consistent function strictly refines "
    "another.",
    small=[{"n": 2}, {"n": 3}],
    tie=_tie,
    trusted=_TRUSTED,
)

IMPOSSIBILITY = Theorem(
    "kleinberg/impossibility",
    _impossible,
    statement="For all ⟦n ≥ 2⟧, no function is scale-invariant, consistent and rich.",
    small=[{"n": 1}, {"n": 2}],
    tie=_tie,
    trusted=_TRUSTED,
)
