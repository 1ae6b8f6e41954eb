"""Facts about finite sets and sums that a solver cannot find unaided, as each needs an induction.

Each is used as `proof.use(pigeonhole, n=..., ...)`, with a value for each of its symbols.
"""

from collections.abc import Callable
from functools import partial

from clusterproof.verify.proofs.argument import Argument, Lemma, lemma
from clusterproof.verify.proofs.logic import (
    Function,
    Sort,
    Value,
    below,
    both,
    choose,
    every,
    implies,
    negation,
    real,
    some,
)


@lemma
def pigeonhole(proof: Argument) -> None:
    """`total(c)` is the sum of the excuses of the pigeons before c."""
    n, holes = proof.constant("n"), proof.constant("holes")
    hole, excuse, total = map(proof.function, ("hole", "excuse", "total"))

    def apart(c: Value, d: Value) -> Value:
        return implies(both(c < d, excuse(c) == 0, excuse(d) == 0), hole(c) != hole(d))

    summed = every(n, lambda c: both(excuse(c) >= 0, total(c + 1) == total(c) + excuse(c)))
    housed = every(n, lambda c: implies(excuse(c) == 0, below(hole(c), holes)))
    proof.premise("the excuses add up", both(n >= 0, total(0) == 0, summed))
    proof.premise("a pigeon with no excuse has a hole", both(holes >= 0, housed))
    proof.premise("no two of them share a hole", every(n, n, apart))
    proof.goal(
        "the pigeons number at most the holes and the excuses",
        both(total(n) >= 0, n <= holes + total(n)),
    )

    # The last pigeon has an excuse; or it leaves, and the one in the last hole moves in.
    def moved(c: Value) -> Value:
        return choose(hole(c) == holes - 1, hole(n - 1), hole(c))

    proof.conclude(
        induction=n, smaller=[{"n": n - 1}, {"n": n - 1, "holes": holes - 1, "hole": moved}]
    )


def is_first(holds: Function, i: Value) -> Value:
    """Whether i is the least index of which something holds."""
    return both(holds(i), every(i, lambda j: negation(holds(j))))


@lemma
def least_member(proof: Argument) -> None:
    n, member = proof.constant("n"), proof.function("member", sort="Bool")
    proof.premise("the set is not empty", some(n, lambda i: member(i)))
    proof.goal("it has a least member", some(n, lambda i: is_first(member, i)))
    proof.conclude(induction=n)


def over_each_sort(argument: Callable[[Argument, Sort], None]) -> dict[str, Lemma]:
    """A lemma on numbers, as `name["Int"]` and `name["Real"]`."""
    sorts: tuple[Sort, ...] = "Int", "Real"
    return {sort: Lemma(argument.__name__, partial(_over, argument, sort)) for sort in sorts}


def _over(argument: Callable[[Argument, Sort], None], sort: Sort, proof: Argument) -> None:
    argument(proof, sort)


@over_each_sort
def term_at_most_sum(proof: Argument, sort: Sort) -> None:
    n, total = proof.constant("n"), proof.any_sum("total", sort=sort)
    proof.premise("no term is negative", every(n, lambda i: total.term(i) >= 0))
    proof.goal(
        "the sum is at least 0 and each term",
        both(total(n) >= 0, every(n, lambda i: total.term(i) <= total(n))),
    )
    proof.conclude(by=[total], induction=n)


@over_each_sort
def sum_is_monotone(proof: Argument, sort: Sort) -> None:
    n = proof.constant("n")
    small, large = (proof.any_sum(name, sort=sort) for name in ("small", "large"))
    proof.premise("the terms are in order", every(n, lambda i: small.term(i) <= large.term(i)))
    proof.goal("so are the sums", small(n) <= large(n))
    proof.conclude(by=[small, large], induction=n)


@over_each_sort
def sum_is_additive(proof: Argument, sort: Sort) -> None:
    n = proof.constant("n")
    whole, left, right = (proof.any_sum(name, sort=sort) for name in ("whole", "left", "right"))
    parted = every(n, lambda i: whole.term(i) == left.term(i) + right.term(i))
    proof.premise("each term is in two parts", parted)
    proof.goal("so is the sum", whole(n) == left(n) + right(n))
    proof.conclude(by=[whole, left, right], induction=n)


@over_each_sort
def sum_at_most(proof: Argument, sort: Sort) -> None:
    n, most = proof.constant("n"), proof.constant("most", sort=sort)
    total = proof.any_sum("total", sort=sort)
    proof.premise("each term is bounded", both(n >= 0, every(n, lambda i: total.term(i) <= most)))
    proof.goal("so is the sum", total(n) <= (real(n) if sort == "Real" else n) * most)
    proof.conclude(by=[total], induction=n)
