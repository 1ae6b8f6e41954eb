"""Linking the pairs within r is rich and consistent, but not scale-invariant.

A link lies inside a cluster, so a consistent change keeps it; and a pair between clusters is beyond
r, and stays so. The distances r inside a partition and 2r between its clusters give that partition.
All distances r give one cluster, and twice those give singletons.

Claims: verify/claims/statements/single_link.py
"""

from functools import partial

from clusterproof.algorithms.functions import linkage
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.linking import Linkage, Rule, tie_rule
from clusterproof.verify.proofs.logic import Function, both, implies, negation
from clusterproof.verify.proofs.pairs import (
    TRUSTED,
    one_cluster,
    singletons,
)
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import Theorem


class Setting(Rule):
    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.r = new.constant("r", sort="Real")
        self.f = partial(Linkage, new, self, limit=self.r)

    def premises(self) -> Named:
        return {**super().premises(), "⟦r > 0⟧": self.r > 0}

    def towards(self, wanted: Function) -> Function:
        return self.forcing(wanted, self.r, 2 * self.r)


def _argument(proof: Argument) -> None:
    s, wanted = Setting(proof), proof.function("wanted")
    any_input, changed = (s.f(d, proof.function(d, 1, sort="Real")) for d in ("d", "changed"))
    forced = s.f("forced", s.towards(wanted))
    level, doubled = s.f("level", lambda p: s.r), s.f("doubled", lambda p: 2 * s.r)
    for name, premise in s.premises().items():
        proof.premise(name, premise)
    change = s.is_consistent_change(changed.d, any_input.d, any_input.label)
    stays = s.alike(any_input.label, changed.label)
    scaling_matters = both(
        s.is_distance(level.d),
        s.is_multiple(doubled.d, 2, level.d),
        negation(s.alike(level.label, doubled.label)),
    )
    proof.goal(
        "it is rich and consistent, and on two or more points not scale-invariant",
        both(forced.reaches(wanted), implies(change, stays), implies(s.n >= 2, scaling_matters)),
    )
    proof.foil("no change matters", stays)
    proof.foil("no consistent change is possible", negation(change))
    proof.foil("it is not scale-invariant on one point either", scaling_matters)

    rich = forced.gives(proof, "any partition is reached", wanted, [])
    with proof.suppose("the change is consistent", change):
        kept = any_input.is_finest(proof, any_input.label)
        consistent = any_input.agrees(proof, "the clusters stay", changed, [kept])
    together = level.gives(proof, "all distances ⟦r⟧ give one cluster", one_cluster, [])
    apart = doubled.gives(proof, "twice those give singletons", singletons, [])
    with proof.suppose("there are two points", s.n >= 2) as two:
        parted = both(level.label(0) == level.label(1), doubled.label(0) != doubled.label(1))
        parted = proof.step("doubling parts them", parted, by=[two, together, apart], only=True)
    proof.conclude(by=[rich, consistent, together, parted], only=True)


def _tie(deep: bool) -> str:
    return tie_rule(Setting, linkage.single_linkage, range(1, 6 if deep else 5), r=(2, 3))


THRESHOLD = Theorem(
    "single-link/threshold",
    _argument,
    statement="For all ⟦n⟧ and ⟦r > 0⟧, linking the pairs within ⟦r⟧ is rich and consistent. If "
    "⟦n ≥ 2⟧, it is not scale-invariant.",
    small=[{"n": 2, "m": 0}, {"n": 2, "m": 1}, {"n": 1, "m": 0}],
    tie=_tie,
    trusted=TRUSTED,
)
