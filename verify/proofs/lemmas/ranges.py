"""Sums over part of their range. The terms from `low` up to `high` sum to a difference."""

from clusterproof.verify.proofs.argument import Argument, lemma
from clusterproof.verify.proofs.logic import below, both, every, implies, some


@lemma
def count_in_range(proof: Argument) -> None:
    low, high, total = proof.constant("low"), proof.constant("high"), proof.any_sum("total")
    proof.premise("it is a count", every(high, lambda i: below(total.term(i), 2)))
    proof.premise("the ends are in order", below(low, high + 1))
    found = some(high, lambda i: both(i >= low, total.term(i) == 1))
    proof.goal(
        "it does not fall, and rises only at a member",
        both(total(low) <= total(high), implies(total(low) < total(high), found)),
    )
    proof.conclude(by=[total], induction=high)


@lemma
def count_passes(proof: Argument) -> None:
    n, value, total = proof.constant("n"), proof.constant("value"), proof.any_sum("total")
    proof.premise("no term is above 1", every(n, lambda i: total.term(i) <= 1))
    proof.premise("the value is below the sum", below(value, total(n)))
    proof.goal(
        "some term takes the sum past it",
        some(n, lambda i: both(total(i) == value, total(i + 1) == value + 1)),
    )
    proof.conclude(by=[total], induction=n)


@lemma
def range_at_most_sum(proof: Argument) -> None:
    n, low, high = map(proof.constant, ("n", "low", "high"))
    small, large = proof.any_sum("small"), proof.any_sum("large")
    ordered = every(high, lambda i: implies(i >= low, small.term(i) <= large.term(i)))
    proof.premise("the range is within the whole", both(low >= 0, low <= high, high <= n))
    proof.premise("no large term is negative", every(n, lambda i: large.term(i) >= 0))
    proof.premise("on the range, the terms are in order", ordered)
    proof.goal("the range sums to at most the large sum", small(high) - small(low) <= large(n))
    proof.conclude(
        by=[small, large],
        induction=n,
        smaller=[{"n": n - 1}, {"n": n - 1, "high": high - 1}, {"n": n - 1, "low": 0, "high": 0}],
    )


@lemma
def sum_in_halves(proof: Argument) -> None:
    n, k = proof.constant("n"), proof.constant("k")
    whole, folded = proof.any_sum("whole"), proof.any_sum("folded")
    paired = every(n, lambda i: folded.term(i) == whole.term(i) + whole.term(n + i))
    proof.premise("each folded term is one from each half", both(n >= 0, paired))
    proof.goal("the sums are equal", whole(2 * n) == folded(n))
    so_far = proof.step(
        "so are the sums of the first k pairs",
        implies(below(k, n + 1), whole(k) + whole(n + k) - whole(n) == folded(k)),
        by=[whole, folded],
        induction=k,
    )
    proof.conclude(by=[proof.instance("take all the pairs", so_far, {"k": n})])
