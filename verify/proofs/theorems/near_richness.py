"""Linking the pairs within α times the least distance, for α ≥ 1.

The nearest pair is a link, so the output is never singletons. It also lies inside a cluster, so a
consistent change can only lower the limit, and no pair between clusters becomes a link. The
distances 1 inside a partition and α + 1 between its clusters give it, if it has a pair inside.

Claims: verify/claims/statements/antichains.py
"""

from fractions import Fraction
from functools import partial

from clusterproof.algorithms.functions import linkage
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.linking import RelativeLinkage, Rule, tie_rule
from clusterproof.verify.proofs.logic import Function, below, both, implies, negation, real
from clusterproof.verify.proofs.pairs import (
    TRUSTED,
    points,
    refines_by_pairs,
    singletons,
)
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import Theorem


class Setting(Rule):
    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.alpha = new.constant("alpha", sort="Real")
        self.f = partial(RelativeLinkage, new, self, greatest=False)

    def premises(self) -> Named:
        return {**super().premises(), "⟦n ≥ 2⟧": self.n >= 2, "⟦α ≥ 1⟧": self.alpha >= 1}

    def towards(self, wanted: Function) -> Function:
        return self.forcing(wanted, 1, self.alpha + 1)


def _argument(proof: Argument) -> None:
    s, wanted = Setting(proof), proof.function("wanted")
    factor = proof.constant("factor", sort="Real")
    f, changed = (s.f(d, proof.function(d, 1, sort="Real")) for d in ("d", "changed"))
    forced = s.f("forced", s.towards(wanted))
    listed, two, large = (proof.premise(*each) for each in s.premises().items())
    positive = proof.premise("distances are positive", s.is_distance(f.d))
    multiple = s.is_multiple(changed.d, factor, f.d)
    change = s.is_consistent_change(changed.d, f.d, f.label)
    stays, finer = s.alike(f.label, changed.label), s.refines(changed.label, f.label)
    has_a_pair = negation(s.refines(wanted, singletons))
    never_singletons = negation(s.refines(f.label, singletons))
    proof.goal(
        "it is scale-invariant and refinement-consistent, and misses just the singletons",
        both(
            implies(multiple, stays),
            implies(change, finer),
            implies(has_a_pair, forced.reaches(wanted)),
            never_singletons,
        ),
    )
    proof.foil("no change is a scaling", negation(multiple))
    proof.foil("it is consistent", implies(change, stays))
    proof.foil("it is rich", forced.reaches(wanted))

    a_pair = proof.step("points 0 and 1 are a pair", s.has(0, 1), by=[listed, two], only=True)
    known = [a_pair, f.is_extreme(proof), changed.is_extreme(proof)]
    least = f.d(f.extreme)
    nearest = proof.step(
        "there is a nearest pair",
        both(below(f.extreme, s.m), least > 0),
        by=[positive, *known],
        only=True,
    )
    link = proof.step(
        "it is a link", f.links.linked(f.extreme), by=[nearest, large, f.limit.head], only=True
    )
    kept = f.is_finest(proof, f.label)
    inside = proof.step(
        "so it is inside a cluster", s.inside(f.label, f.extreme), by=[nearest, link, kept]
    )
    missed = proof.step("so singletons are missed", never_singletons, by=[nearest, inside])

    invariant = f.is_scale_invariant(proof, changed, factor, known)
    with proof.suppose("the change is consistent", change) as consistent:
        nearer = proof.step(
            "the least distance does not grow",
            changed.d(changed.extreme) <= least,
            by=[consistent, inside, *known],
            only=True,
        )
        lower = proof.step(
            "nor does the limit",
            changed.limit <= f.limit,
            by=[nearer, large, f.limit.head, changed.limit.head],
            only=True,
        )
        split = proof.step(
            "so no link comes between clusters, and they stay or split",
            finer,
            by=[lower, kept, changed.is_finest(proof, f.label)],
        )

    with proof.suppose("the partition is not into singletons", has_a_pair):
        unit = proof.step(
            "the least distance is 1",
            forced.d(forced.extreme) == 1,
            by=[
                proof.use(refines_by_pairs, fine=wanted, coarse=singletons),
                forced.is_extreme(proof),
            ],
        )
        limit = proof.step(
            "the limit is ⟦α⟧", forced.limit == s.alpha, by=[unit, forced.limit.head], only=True
        )
        reached = forced.gives(proof, "so the partition is reached", wanted, [limit])
    proof.conclude(by=[invariant, split, reached, missed], only=True)


def _tie(deep: bool) -> str:
    alphas = 1, Fraction(3, 2)
    return tie_rule(Setting, linkage.near_linkage, range(2, 6 if deep else 5), alpha=alphas)


NEAR_RICHNESS = Theorem(
    "kleinberg/near-richness",
    _argument,
    statement="For all ⟦n ≥ 2⟧ and ⟦α ≥ 1⟧, linking the pairs within ⟦α⟧ times the least distance "
    "is scale-invariant and refinement-consistent, and reaches just the partitions that are not "
    "into singletons.",
    small=[
        {"n": 2, "m": 0},
        points(1),
        points(2),
        {**points(3), "alpha": 1, "d": lambda p: Fraction(2), "changed": lambda p: 2 / real(p + 1)},
    ],
    tie=_tie,
    trusted=TRUSTED,
)
