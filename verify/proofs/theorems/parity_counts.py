"""A set of density α in {0,1}^n is pure for at most 1/α parities, and Parseval's count follows.

Halve the cube by its last coordinate. A parity that is pure on the set is pure on its part in
each half. If both parts have points, then of two parities that differ only in that coordinate, at
most one is pure. So the size times the pure parities is at most 2^n, by induction.

Construction: lowerbounds/parity.py
Claims: verify/claims/statements/parity.py
"""

from clusterproof.algorithms.classes.parities import parity_clusters
from clusterproof.algorithms.partitions import from_labels, members
from clusterproof.lowerbounds import parity
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.argument import Argument, Fact, Reason, lemma
from clusterproof.verify.proofs.lemmas import sum_is_monotone, sum_is_strictly_monotone
from clusterproof.verify.proofs.lemmas.ranges import count_in_range, sum_in_halves
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
)
from clusterproof.verify.proofs.symbols import Sum, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem, Untied


class Cube:
    """Points and parities are numbers below m = 2^n, and set s has point x if `member(x, s)`.

    For the induction, the 2^j points from a on are a cube of their own, with 2^j parities.
    """

    def __init__(self, new: Symbols, member: Function) -> None:
        self.n, self.member = new.constant("n"), member
        self.power = power = new.recursive("power", lambda: 1, lambda before, _: 2 * before())
        self.m = power(self.n)

        def with_digit(before: Function, j: Value, c: Value, x: Value) -> Value:
            rest = before(*(choose(y < power(j), y, y - power(j)) for y in (c, x)))
            return choose(both(c >= power(j), x >= power(j)), 0 - rest, rest)

        # −1 to the number of binary digits, of j, that are 1 in both c and x.
        self.sign = new.recursive("sign", lambda c, x: 1, with_digit, arity=3)

        def is_constant(value: Value, c: Value, j: Value, a: Value, s: Value) -> Value:
            def agrees(x: Value) -> Value:
                return implies(both(x >= a, member(x, s)), self.sign(j, c, x - a) == value)

            return every(a + power(j), agrees)

        self.is_constant = new.define("is_constant", is_constant)
        self.is_pure_in = new.define(
            "is_pure_in",
            lambda c, j, a, s: either(*(self.is_constant(v, c, j, a, s) for v in (1, -1))),
        )
        self.size = new.count("size", member)
        self.pure = new.count("pure", self.is_pure_in)
        self.non_constant = new.count("non_constant", lambda c, s: both(c > 0, self.is_pure(c, s)))
        # 2^n times the correlation of parity c with the function that is ±1 on and off the set.
        self.correlation = new.sum(
            "correlation",
            lambda x, c, s: choose(
                member(x, s), self.sign(self.n, c, x), 0 - self.sign(self.n, c, x)
            ),
        )

    def is_pure(self, c: Value, s: Value) -> Value:
        return self.is_pure_in(c, self.n, 0, s)

    def size_in(self, j: Value, a: Value, s: Value) -> Value:
        return self.size(a + self.power(j), s) - self.size(a, s)

    def pure_in(self, j: Value, a: Value, s: Value) -> Value:
        return self.pure(self.power(j), j, a, s)


class Counting:
    """The steps about any set s of a cube, which the theorems on parities share."""

    def __init__(self, proof: Argument, cube: Cube) -> None:
        self.proof, self.cube = proof, cube
        self.s, self.j, self.a, self.c, self.x = map(proof.constant, "sjacx")
        j, c, x, sign = self.j, self.c, self.x, cube.sign
        self.half = half = cube.power(j - 1)
        self.doubles = proof.step(
            "each coordinate doubles the cube",
            both(half >= 1, cube.power(j) == choose(j > 0, 2 * half, 1)),
            by=[cube.power],
            induction=j,
            only=True,
        )
        rest = sign(j - 1, c, choose(x < half, x, x - half))
        extended = sign(j, c, x) == rest, sign(j, half + c, x) == choose(x < half, rest, 0 - rest)
        self.extends = proof.step(
            "a parity extends to one more coordinate in two ways",
            implies(both(j > 0, below(c, half)), both(*extended)),
            by=[sign],
            only=True,
        )

    def subspace_count(self) -> Fact:
        """The size of the set, times its pure parities, is at most 2^n."""
        proof, cube, j, a, s = self.proof, self.cube, self.j, self.a, self.s

        def bounded(j: Value, a: Value) -> Value:
            return cube.size_in(j, a, s) * cube.pure_in(j, a, s) <= cube.power(j)

        with proof.suppose("the cube is one point", both(j <= 0, a >= 0)) as case:
            each = both(below(cube.size_in(j, a, s), 2), below(cube.pure_in(j, a, s), 2))
            known: list[Reason] = [case, self.doubles, cube.size, cube.pure]
            small = proof.step("it has one parity", each, by=known, only=True)
            base = proof.step(
                "so the bound holds", bounded(j, a), by=[small, self.doubles], only=True
            )
        with proof.suppose("the cube has two halves", both(j > 0, a >= 0)) as case:
            halves = both(bounded(j - 1, a), bounded(j - 1, a + self.half))
            step = self._from_the_halves(case, implies(halves, bounded(j, a)))
        everywhere = proof.step(
            "the bound holds in every cube",
            implies(a >= 0, bounded(j, a)),
            by=[base, step, self.doubles],
            induction=j,
            smaller=[{"j": j - 1}, {"j": j - 1, "a": a + self.half}],
            only=True,
        )
        whole = proof.instance("so it does in the whole", everywhere, {"j": cube.n, "a": 0})
        empty = proof.step("a count starts at 0", cube.size(0, s) == 0, by=[cube.size], only=True)
        return proof.step(
            "the set is pure for at most ⟦1/α⟧ parities",
            cube.size(cube.m, s) * cube.pure_in(cube.n, 0, s) <= cube.m,
            by=[whole, empty],
            only=True,
        )

    def _from_the_halves(self, case: Fact, wanted: Value) -> Fact:
        proof, cube, half = self.proof, self.cube, self.half
        j, a, c, s = self.j, self.a, self.c, self.s
        starts, pure = (a, a + half), cube.pure.at(j, a, s)
        setting = [case, self.doubles]
        sizes = [
            proof.use(count_in_range, low=b, high=b + half, total=cube.size.at(s)) for b in starts
        ]
        has_two_parts = both(*(cube.size_in(j - 1, b, s) > 0 for b in starts))

        with proof.suppose("c is a parity of the halves", below(c, half)) as parity:
            extends = self.extends.for_all(self.x)

            def restricts(extension: Value, value: int, flip: int) -> Value:
                left = cube.is_constant(value, c, j - 1, a, s)
                right = cube.is_constant(flip * value, c, j - 1, a + half, s)
                return implies(cube.is_constant(value, extension, j, a, s), both(left, right))

            restricted = [
                proof.step(
                    f"where the extension that {words} the new coordinate is constant, so is c",
                    both(restricts(extension, 1, flip), restricts(extension, -1, flip)),
                    by=[*setting, parity, extends, cube.is_constant],
                    only=True,
                )
                for words, extension, flip in (("ignores", c, 1), ("counts", half + c, -1))
            ]
            at_most_one = proof.step(
                "if both halves have points of the set, its two extensions are not both pure",
                implies(has_two_parts, pure.term(c) + pure.term(half + c) <= 1),
                by=[*setting, *sizes, *restricted, cube.is_pure_in, cube.is_constant],
                only=True,
            )
            extensions = proof.sum(
                "extensions",
                lambda c, j, a, s: (
                    cube.pure.term(c, j, a, s) + cube.pure.term(cube.power(j - 1) + c, j, a, s)
                ),
            ).at(j, a, s)
            limits = [_times(cube.pure.at(j - 1, b, s), has_two_parts) for b in starts]
            few = proof.step(
                "and neither is, unless c is pure in each half",
                both(*(extensions.term(c) <= limit.term(c) for limit in limits)),
                by=[*restricted, at_most_one, cube.is_pure_in],
                only=True,
            )
        folded = proof.use(sum_in_halves, n=half, whole=pure, folded=extensions)
        summed = [
            proof.use(sum_is_monotone["Int"], n=half, small=extensions, large=limit)
            for limit in limits
        ]
        counted = proof.step(
            "the pure parities are at most those of either half, doubled if a half is empty",
            both(*(cube.pure_in(j, a, s) <= limit(half) for limit in limits)),
            by=[*setting, few.for_all(c), folded, *summed],
            only=True,
        )
        left, right = (cube.size_in(j - 1, b, s) for b in starts)
        parted = proof.step(
            "the set is its two parts",
            both(left >= 0, right >= 0, cube.size_in(j, a, s) == left + right),
            by=[*setting, *sizes],
            only=True,
        )
        total = cube.pure_in(j, a, s)
        shares = [
            proof.use(
                share_of_a_half,
                part=part,
                total=total,
                own=cube.pure_in(j - 1, b, s),
                half=half,
            )
            for part, b in zip((left, right), starts, strict=True)
        ]
        known = [*setting, counted, parted, *shares]
        return proof.step("the bound passes from the halves", wanted, by=known, only=True)

    def non_constant_count(self) -> Fact:
        """The same bound, with the constant parity counted apart."""
        proof, cube, j, s = self.proof, self.cube, self.j, self.s
        bounded, size, n = self.subspace_count(), cube.size(cube.m, s), cube.n
        constant = proof.step(
            "parity 0 is constant",
            cube.sign(j, 0, self.x) == 1,
            by=[cube.sign, self.doubles],
            induction=j,
            smaller=[{"j": j - 1}, {"j": j - 1, "x": self.x - self.half}],
            only=True,
        )
        is_pure = proof.step(
            "so the set is pure for it",
            both(cube.m >= 1, cube.is_pure(0, s)),
            by=[
                constant.for_all(j, self.x),
                proof.instance("the cube has a point", self.doubles, {"j": n}),
                cube.is_pure_in,
                cube.is_constant,
            ],
            only=True,
        )
        fewer = proof.use(
            sum_is_strictly_monotone["Int"],
            n=cube.m,
            small=cube.non_constant.at(s),
            large=cube.pure.at(n, 0, s),
        )
        sized = proof.step(
            "no size is negative", cube.size(j, s) >= 0, by=[cube.size], induction=j, only=True
        )
        others = cube.non_constant(cube.m, s)
        apart = proof.step(
            "the other pure parities are fewer",
            both(cube.m >= 1, size >= 0, others < cube.pure_in(n, 0, s)),
            by=[is_pure, fewer, sized.for_all(j)],
            only=True,
        )
        return proof.step(
            "the set is pure for at most ⟦1/α − 1⟧ non-constant parities",
            both(cube.m >= 1, size >= 0, size * (others + 1) <= cube.m),
            by=[bounded, apart],
            only=True,
        )

    def balanced(self, signs: Sum) -> Fact:
        """A non-constant parity is +1 as often as −1. `signs(x, j, c)` sums its first x values."""
        proof, j, c, half = self.proof, self.j, self.c, self.half
        lower = signs.at(j - 1, c)
        # The halves agree if c ignores the last coordinate, and otherwise they cancel.
        folded = Sum(
            lambda x: choose(c < half, 2 * lower.term(x), 0),
            lambda x: choose(c < half, 2 * lower(x), 0),
        )
        paired = proof.step(
            "the halves of a parity agree or cancel",
            implies(
                both(j > 0, below(c, 2 * half), below(self.x, half)),
                folded.term(self.x) == signs.term(self.x, j, c) + signs.term(half + self.x, j, c),
            ),
            by=[self.cube.sign],
            only=True,
        )
        halves = proof.use(sum_in_halves, n=half, whole=signs.at(j, c), folded=folded)
        return proof.step(
            "a non-constant parity is balanced",
            implies(both(c > 0, c < self.cube.power(j)), signs(self.cube.power(j), j, c) == 0),
            by=[self.doubles, paired.for_all(self.x), halves],
            induction=j,
            only=True,
        )


@lemma
def share_of_a_half(proof: Argument) -> None:
    """A half has `part` points of the set and `own` pure parities; the cube has `total`."""
    part, own, total, half = map(proof.constant, ("part", "own", "total", "half"))
    proof.premise("the bound holds in the half", both(part >= 0, part * own <= half))
    proof.goal(
        "its points, times the cube's pure parities, are bounded in proportion",
        both(*(implies(total <= k * own, part * total <= k * half) for k in (1, 2))),
    )
    proof.conclude()


def _times(total: Sum, once: Value) -> Sum:
    """A sum, doubled unless `once`."""
    return Sum(
        lambda i: choose(once, total.term(i), 2 * total.term(i)),
        lambda n: choose(once, total(n), 2 * total(n)),
    )


def _any_set(new: Symbols) -> Cube:
    return Cube(new, new.function("member", 2, sort="Bool"))


def _subspace_count(proof: Argument) -> None:
    cube, s = _any_set(proof), proof.constant("s")
    size, pure = cube.size(cube.m, s), cube.pure_in(cube.n, 0, s)
    proof.goal("the size times the pure parities is at most ⟦2^n⟧", size * pure <= cube.m)
    proof.foil("it is so with one parity more", size * (pure + 1) <= cube.m)
    Counting(proof, cube).subspace_count()


def _parseval_count(proof: Argument) -> None:
    cube = _any_set(proof)
    counting = Counting(proof, cube)
    n, m, s, c, x = cube.n, cube.m, counting.s, counting.c, counting.x
    size, others = cube.size(m, s), cube.non_constant(m, s)

    def few(parities: Value) -> Value:
        return 4 * size * size * parities <= m * m

    def correlated(c: Value) -> Value:
        twice = either(*(cube.correlation(m, c, s) == factor * size for factor in (2, -2)))
        return implies(cube.is_pure(c, s), twice)

    each = every(m, lambda c: implies(c > 0, correlated(c)))
    proof.goal("the pure parities are few, and each has correlation ⟦±2α⟧", both(few(others), each))
    proof.foil("the constant parity may be counted too", few(cube.pure_in(n, 0, s)))
    proof.foil("the constant parity has that correlation too", correlated(0))

    squares = proof.step("no square is negative", x * x >= 0, only=True)
    square = proof.instance("⟦(1 − 2α)² ≥ 0⟧", squares, {"x": m - 2 * size})
    counted = proof.step(
        "⟦1/α − 1 ≤ 1/(4α²)⟧", few(others), by=[counting.non_constant_count(), square], only=True
    )

    signs = proof.sum("signs", lambda x, j, c: cube.sign(j, c, x))
    balanced = proof.instance("so it is on the cube", counting.balanced(signs), {"j": n})
    sides = []
    for value in (1, -1):
        twice = cube.correlation(x, c, s) == 2 * value * cube.size(x, s) - signs(x, n, c)
        so_far = proof.step(
            f"if c is {value:+} on the set, the set counts twice in the correlation",
            implies(both(cube.is_constant(value, c, n, 0, s), x <= m), twice),
            by=[cube.correlation, cube.size, signs, cube.is_constant],
            induction=x,
            only=True,
        )
        sides.append(proof.instance("so it does over all points", so_far, {"x": m}))
    one = proof.step(
        "a pure non-constant parity has correlation ⟦±2α⟧",
        implies(both(c > 0, c < m), correlated(c)),
        by=[balanced, *sides, cube.is_pure_in],
        only=True,
    )
    proof.conclude(by=[counted, one.for_all(c)], only=True)


def _cube(n: int) -> Cube:
    """Set s is the bit set s."""
    return _any_set(Symbols({"n": n, "member": lambda x, s: bool(s >> x & 1)}))


def _tie(deep: bool) -> str:
    most = 8 if deep else 5
    for n in range(1, most + 1):
        sign, m = _cube(n).sign, 2**n
        for c in range(m):
            if from_labels(sign(n, c, x) for x in range(m)) != parity_clusters(c, m):
                raise Untied(f"parity {c} on {n} variables has other clusters")
    for n in range(1, 4):
        cube, m = _cube(n), 2**n
        for s in range(1, 2**m):
            tick()
            pure = parity.pure_parities(n, s)
            counts = cube.size(m, s), cube.pure_in(n, 0, s), cube.non_constant(m, s)
            if [c for c in range(m) if cube.is_pure(c, s)] != pure:
                raise Untied(f"the set {members(s)} is pure for the parities {pure}")
            if counts != (s.bit_count(), len(pure), len(pure[1:])):
                raise Untied(f"the model counts {counts} for the set {members(s)}")
            spectrum = parity.spectrum(n, s)
            if any(cube.correlation(m, c, s) != spectrum[c] for c in pure):
                raise Untied(f"the set {members(s)} has the spectrum {spectrum}")
    return (
        f"The model's parities are those of the class for ⟦n ≤ {most}⟧. It finds the same pure "
        "parities and correlations as the code, on every non-empty set for ⟦n ≤ 3⟧."
    )


PARITIES_TRUSTED = (
    "That the model's parities are those of the class at every size. The two are compared on "
    "small cubes, whenever the proof is checked.",
    SOLVERS_TRUSTED,
)

SUBSPACE_COUNT = Theorem(
    "parity/subspace-count",
    _subspace_count,
    statement="For all ⟦n⟧, a set of ⟦α·2^n⟧ points of ⟦{0,1}^n⟧ is pure for at most ⟦1/α⟧ "
    "parities, the constant one included.",
    small=[{"n": 1}],
    tie=_tie,
    trusted=PARITIES_TRUSTED,
)

PARSEVAL_COUNT = Theorem(
    "parity/parseval-count",
    _parseval_count,
    statement="For all ⟦n⟧, a set of ⟦α·2^n⟧ points of ⟦{0,1}^n⟧ is pure for at most ⟦1/(4α²)⟧ "
    "non-constant parities, and each of them has correlation ⟦±2α⟧ with the function that is 1 on "
    "the set and −1 off it.",
    small=[{"n": 1}],
    tie=_tie,
    trusted=PARITIES_TRUSTED,
)
