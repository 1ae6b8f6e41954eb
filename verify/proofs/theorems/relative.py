"""Linking the pairs within α times the greatest distance, for 0 < α < 1.

Scaling moves the limit with the distances. The distances α inside a partition and 1 between its
clusters give that partition, if it has two clusters. One cluster needs a third point, through which
the farthest pair is joined. Equal distances give singletons; stretch all but one of them, which is
a consistent change, and that one becomes a link.

Claims: verify/claims/statements/single_link.py
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from clusterproof.algorithms.functions import linkage
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.linking import RelativeLinkage, Rule, tie_rule
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    both,
    choose,
    either,
    every,
    implies,
    negation,
)
from clusterproof.verify.proofs.pairs import (
    TRUSTED,
    one_cluster,
    points,
    refines_by_pairs,
    singletons,
)
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import Theorem


def first_two(x: Value) -> Value:
    """The partition in which only points 0 and 1 are together."""
    return choose(x == 1, 0, x)


class Setting(Rule):
    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.alpha = new.constant("alpha", sort="Real")
        self.f = partial(RelativeLinkage, new, self, greatest=True)
        self.detour = self.forcing(first_two, 1, self.alpha)

    def premises(self) -> Named:
        sizes = {"⟦n ≥ 2⟧": self.n >= 2, "⟦0 < α < 1⟧": both(self.alpha > 0, self.alpha < 1)}
        return {**super().premises(), **sizes}

    def towards(self, wanted: Function) -> Function:
        return self.forcing(wanted, self.alpha, 1)

    def inputs(self) -> Iterator[Function]:
        yield from super().inputs()
        yield self.detour


def _argument(proof: Argument) -> None:
    s, wanted = Setting(proof), proof.function("wanted")
    factor = proof.constant("factor", sort="Real")
    any_input, changed = (s.f(d, proof.function(d, 1, sort="Real")) for d in ("d", "changed"))
    forced, detour = s.f("forced", s.towards(wanted)), s.f("detour", s.detour)
    level, stretched = s.f("level", lambda p: s.alpha), s.f("stretched", s.towards(first_two))
    for name, premise in s.premises().items():
        proof.premise(name, premise)
    multiple = s.is_multiple(changed.d, factor, any_input.d)
    stays = s.alike(any_input.label, changed.label)
    rich = either(forced.reaches(wanted), detour.reaches(wanted))
    inconsistent = both(
        both(s.is_distance(level.d), s.is_distance(stretched.d)),
        s.is_consistent_change(stretched.d, level.d, level.label),
        negation(s.alike(level.label, stretched.label)),
    )
    two = both(s.n == 2, s.is_distance(any_input.d))
    proof.goal(
        "it is scale-invariant; from three points on, rich and not consistent; on two, not rich",
        both(
            implies(multiple, stays),
            implies(s.n >= 3, both(rich, inconsistent)),
            implies(two, any_input.label(0) != any_input.label(1)),
        ),
    )
    proof.foil("no change is a scaling", negation(multiple))
    proof.foil("it is rich on two points too", rich)
    proof.foil("it is not consistent on two points either", inconsistent)

    a_pair = proof.step("points 0 and 1 are a pair", s.has(0, 1))
    farthest = any_input.is_extreme(proof)
    known = [a_pair, farthest, changed.is_extreme(proof)]
    invariant = any_input.is_scale_invariant(proof, changed, factor, known)
    with proof.suppose("there are just two points", two):
        alone = _has_no_links(proof, s, any_input, [a_pair, farthest])
    with proof.suppose("there is a third point", s.n >= 3):
        triangle = proof.step(
            "three points make three pairs", both(s.has(0, 1), s.has(0, 2), s.has(1, 2))
        )
        with proof.suppose(
            "the partition has two clusters", negation(s.refines(one_cluster, wanted))
        ):
            between = proof.use(refines_by_pairs, fine=one_cluster, coarse=wanted)
            limit = _limit_is_alpha(proof, s, forced, between)
            several = forced.gives(proof, "so it is reached", wanted, [limit])
        whole = _gives_one_cluster(proof, s, detour, triangle)
        reached = proof.step("so any partition is reached", rich, by=[several, whole], only=True)
        broken = proof.step(
            "so a consistent change alters the clusters",
            inconsistent,
            by=[_stretching_joins(proof, s, level, stretched, triangle)],
        )
    proof.conclude(by=[invariant, alone, reached, broken], only=True)


def _limit_is_alpha(proof: Argument, s: Setting, f: RelativeLinkage, pair_at_one: Fact) -> Fact:
    greatest = proof.step(
        "the greatest distance is 1", f.d(f.extreme) == 1, by=[pair_at_one, f.is_extreme(proof)]
    )
    return proof.step(
        "the limit is ⟦α⟧", f.limit == s.alpha, by=[greatest, f.limit.head], only=True
    )


def _has_no_links(proof: Argument, s: Setting, f: RelativeLinkage, by: list[Fact]) -> Fact:
    greatest = f.d(f.extreme)
    only = proof.step(
        "their distance is the greatest",
        both(greatest > 0, every(s.m, lambda p: f.d(p) == greatest)),
        by=by,
    )
    beyond = proof.step("it is beyond the limit", f.limit < greatest, by=[only])
    apart = f.gives(proof, "so it gives singletons", singletons, [only, beyond])
    return proof.step("and never one cluster", f.label(0) != f.label(1), by=[apart])


def _gives_one_cluster(proof: Argument, s: Setting, f: RelativeLinkage, triangle: Fact) -> Fact:
    limit = _limit_is_alpha(proof, s, f, triangle)
    kept = proof.step(
        "each pair but the first is a link, and so inside a cluster",
        every(s.m, lambda p: either(s.inside(first_two, p), s.inside(f.label, p))),
        by=[limit, f.is_finest(proof, f.label)],
    )
    first = proof.step(
        "the first is joined through the third point",
        f.label(0) == f.label(1),
        by=[kept, triangle],
        only=True,
    )
    joined = proof.use(refines_by_pairs, fine=one_cluster, coarse=f.label)
    return proof.step("one cluster is reached", f.reaches(one_cluster), by=[kept, first, joined])


def _stretching_joins(
    proof: Argument, s: Setting, level: RelativeLinkage, stretched: RelativeLinkage, triangle: Fact
) -> Fact:
    short = proof.step("the limit of equal distances is below them", level.limit < s.alpha)
    apart = level.gives(proof, "so they give singletons", singletons, [short])
    limit = _limit_is_alpha(proof, s, stretched, triangle)
    joined = stretched.gives(proof, "stretched, they give one link", first_two, [limit])
    return proof.step(
        "stretching joins points 0 and 1",
        both(
            level.reaches(singletons),
            level.label(0) != level.label(1),
            stretched.label(0) == stretched.label(1),
        ),
        by=[apart, joined],
    )


def _tie(deep: bool) -> str:
    alphas = Fraction(1, 2), Fraction(3, 4)
    return tie_rule(Setting, linkage.single_linkage, range(2, 6 if deep else 5), alpha=alphas)


RELATIVE = Theorem(
    "single-link/relative",
    _argument,
    statement="For all ⟦n ≥ 2⟧ and ⟦0 < α < 1⟧, linking the pairs within ⟦α⟧ times the greatest "
    "distance is scale-invariant. If ⟦n ≥ 3⟧, it is rich and not consistent. If ⟦n = 2⟧, it never "
    "gives one cluster.",
    small=[{"n": 2, "m": 0}, points(1), points(2)],
    tie=_tie,
    trusted=TRUSTED,
)
