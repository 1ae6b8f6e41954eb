"""Kleinberg's Theorem 3.2: minimising the sum inside clusters over an antichain has it as range.

The function is consistent as it is for any list, and scaling multiplies every cost alike. To reach
a member, make its inside distances so small that they sum to less than 1, and the others 1. A rival
does not refine it, so has a pair at distance 1 inside a cluster.

Construction: lowerbounds/antichain.py
Claims: verify/claims/statements/antichains.py
"""

from itertools import islice

from clusterproof.lowerbounds import antichain
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas import sum_at_most, sum_with_a_factor, term_at_most_sum
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    every,
    implies,
    negation,
    real,
)
from clusterproof.verify.proofs.pairs import (
    TRUSTED,
    matrix,
    refines_by_pairs,
    require_output,
    small_distances,
)
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import Theorem, Untied
from clusterproof.verify.proofs.theorems.min_sum import MIN_SUM, Candidates, Choice, listing
from clusterproof.verify.proofs.tie import require


class Antichain(Candidates):
    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        n = real(self.n)
        self.tiny = new.define("tiny", lambda: 1 / (n * n * n + 1))()

    def premises(self) -> Named:
        def incomparable(a: Value, b: Value) -> Value:
            return implies(a != b, negation(self.refines(self.candidate(a), self.candidate(b))))

        n = real(self.n)
        return {
            **super().premises(),
            "there are ⟦n(n − 1)/2⟧ pairs": both(n >= 1, 2 * real(self.m) == n * (n - 1)),
            "every two points are one of the pairs": self.are_all(),
            "no partition refines another": every(self.size, self.size, incomparable),
        }

    def towards(self, c: Value) -> Function:
        return self.forcing(self.candidate(c), self.tiny, 1)


def _argument(proof: Argument) -> None:
    s, wanted = Antichain(proof), proof.constant("wanted")
    factor = proof.constant("factor", sort="Real")
    f, changed = (s.f(d, proof.function(d, 1, sort="Real")) for d in ("d", "changed"))
    forced = s.f("forced", s.towards(wanted))
    nonempty, counted, listed, unrefined = (proof.premise(*each) for each in s.premises().items())
    multiple = s.is_multiple(changed.d, factor, f.d)
    change, stays = s.is_consistent_change(changed.d, f.d, f.label), changed.chosen == f.chosen
    member, reached = below(wanted, s.size), both(s.is_distance(forced.d), forced.chosen == wanted)
    proof.goal(
        "it is scale-invariant and consistent, gives only members, and gives each",
        both(
            implies(multiple, stays),
            implies(change, stays),
            below(f.chosen, s.size),
            implies(member, reached),
        ),
    )
    proof.foil("no change is a scaling", negation(multiple))
    proof.foil("no consistent change is possible", negation(change))
    proof.foil("no change matters", stays)

    consistent = proof.use(MIN_SUM)
    rivals = proof.step(
        "each choice is a member, and beats the other on its own distances",
        both(below(f.chosen, s.size), _beats(f, changed.chosen), _beats(changed, f.chosen)),
        by=[nonempty, f.is_best(proof), changed.is_best(proof)],
        only=True,
    )
    with proof.suppose("the change multiplies each distance by a factor", multiple) as scaled:
        costs = [_cost_has_factor(proof, f, changed, c, scaled) for c in (f.chosen, changed.chosen)]
        invariant = proof.step("so the choice stays", stays, by=[rivals, *costs], only=True)

    small = proof.step(
        "the tiny distances are positive, and sum to less than 1",
        both(s.tiny > 0, s.m >= 0, real(s.m) * s.tiny < 1),
        by=[counted, s.tiny.head],
        only=True,
    )
    with proof.suppose("a member is wanted", member) as is_member:
        own, rival = forced.sums.at(wanted), forced.sums.at(forced.chosen)
        bounded = proof.use(sum_at_most["Real"], n=s.m, total=own, most=s.tiny)
        cheap = proof.step("it costs less than 1", own(s.m) < 1, by=[small, bounded], only=True)
        best = proof.step(
            "so does the choice",
            both(below(forced.chosen, s.size), rival(s.m) < 1),
            by=[cheap, is_member, forced.is_best(proof)],
            only=True,
        )
        within = proof.step(
            "so each pair inside the choice is inside the member",
            every(
                s.m, lambda p: implies(s.inside(forced.label, p), s.inside(s.candidate(wanted), p))
            ),
            by=[best, small, proof.use(term_at_most_sum["Real"], n=s.m, total=rival)],
            only=True,
        )
        finer = proof.use(refines_by_pairs, fine=forced.label, coarse=s.candidate(wanted))
        found = proof.step(
            "the choice refines the member, so is the member",
            reached,
            by=[within, finer, listed, unrefined, best, is_member, small],
            only=True,
        )
    proof.conclude(by=[invariant, consistent, nonempty, found], only=True)


def _beats(f: Choice, rival: Value) -> Value:
    """The choice costs no more, and less if the rival comes first."""
    own, other = f.cost(f.chosen), f.cost(rival)
    return both(own <= other, implies(rival < f.chosen, own < other))


def _cost_has_factor(proof: Argument, f: Choice, changed: Choice, c: Value, scaled: Fact) -> Fact:
    factor, total, after = proof.constant("factor", sort="Real"), f.sums.at(c), changed.sums.at(c)
    summed = proof.use(sum_with_a_factor["Real"], n=f.s.m, total=total, scaled=after)
    has_it = both(factor > 0, changed.cost(c) == factor * f.cost(c))
    return proof.step("a choice's cost has the factor", has_it, by=[scaled, summed], only=True)


def _tie(deep: bool) -> str:
    lists = [(n, each) for n in (1, 2, 3) for each in antichain.antichains(n)]
    lists += [(4, each) for each in islice(antichain.antichains(4), 0, None, 5 if deep else 100)]
    cases = 0
    for n, partitions in lists:
        s = Antichain(Symbols(listing(n, partitions)))
        require(s.premises())
        forced = list(map(s.towards, range(s.size)))
        if [matrix(n, d) for d in forced] != list(map(antichain.forcing, partitions)):
            raise Untied(f"the members of {partitions} are not forced as in the proof")
        for d in (*small_distances(n), *forced):
            cases, rows = cases + 1, matrix(n, d)
            require_output(antichain.antichain(rows, partitions), s.f("d", d).label, rows)
    return (
        f"For {len(lists)} antichains with ⟦n ≤ 4⟧, lowerbounds/antichain.py forces each member as "
        f"the proof does, and gives the model's output on those inputs and all with a few values: "
        f"{cases:,} in all."
    )


THEOREM_3_2 = Theorem(
    "kleinberg/theorem-3-2",
    _argument,
    statement="For all ⟦n⟧ and each non-empty antichain, taking its first member with the least "
    "sum of distances inside clusters is scale-invariant and consistent, and has just that range.",
    small=[
        {"n": 1, "m": 2, "size": 0},
        {"n": 1, "m": 0, "size": 2},
        {"n": 3, "m": 0, "size": 2},
        {"n": 2, "m": 1, "size": 2},
        listing(3, [((0, 1), (2,)), ((0,), (1, 2))]),
    ],
    tie=_tie,
    trusted=TRUSTED,
)
