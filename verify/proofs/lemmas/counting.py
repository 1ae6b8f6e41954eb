"""Finite sets. A set is given as a `Sum` from `proof.count`, whose terms are 0 and 1."""

from functools import partial

from clusterproof.verify.proofs.argument import Argument, lemma
from clusterproof.verify.proofs.lemmas.sums import (
    any_sums,
    sum_is_monotone,
    sums_commute,
    term_at_most_sum,
)
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
    negation,
    real,
    some,
)
from clusterproof.verify.proofs.symbols import Sum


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


def _any_set(proof: Argument, name: str, n: Value) -> tuple[Sum, Function]:
    """The size of a set of indices below n, and whether it has an index."""
    size = proof.any_sum(name)
    proof.premise(f"{name} is a count", every(n, lambda i: below(size.term(i), 2)))
    return size, lambda i: size.term(i) == 1


@lemma
def count_of_union(proof: Argument) -> None:
    n = proof.constant("n")
    (union, in_union), (left, in_left), (right, in_right) = (
        _any_set(proof, name, n) for name in ("union", "left", "right")
    )
    covered = every(n, lambda i: implies(in_union(i), either(in_left(i), in_right(i))))
    proof.premise("two sets cover a third", covered)
    proof.goal("it is no larger than both", union(n) <= left(n) + right(n))
    proof.conclude(by=[union, left, right], induction=n)


@lemma
def count_is_positive(proof: Argument) -> None:
    n = proof.constant("n")
    total, has = _any_set(proof, "total", n)
    proof.goal(
        "a count is positive exactly if there is a member",
        both(total(n) >= 0, (total(n) > 0) == some(n, has)),
    )
    proof.conclude(by=[total], induction=n)


@lemma
def count_at_most_one(proof: Argument) -> None:
    n = proof.constant("n")
    total, has = _any_set(proof, "total", n)
    proof.premise(
        "all members are equal", every(n, n, lambda i, j: implies(both(has(i), has(j)), i == j))
    )
    proof.goal("there is at most one", either(total(n) == 0, both(total(n) == 1, some(n, has))))
    proof.conclude(by=[total], induction=n)


@lemma
def union_bound(proof: Argument) -> None:
    """Set c < k has `part(n, c)` members, and `total(k)` is the sum of these sizes."""
    n, k, i = proof.constant("n"), proof.constant("k"), proof.constant("i")
    union, in_union = _any_set(proof, "union", n)
    part, total = any_sums(proof, "part"), proof.any_sum("total")
    counts = every(n, k, lambda i, c: part.term(i, c) >= 0)
    covered = every(n, lambda i: implies(in_union(i), some(k, lambda c: part.term(i, c) == 1)))
    proof.premise("the parts are counts", both(n >= 0, k >= 0, counts))
    proof.premise("they cover the union", covered)
    proof.premise("the total is of their sizes", every(k, lambda c: total.term(c) == part(n, c)))
    proof.goal("the union is no larger than the total", union(n) <= total(k))

    parts_with = proof.sum("parts_with", lambda c, i: part.term(i, c))
    pairs = proof.sum("pairs", lambda i: parts_with(k, i))
    with proof.suppose("i is an index", below(i, n)):
        each = proof.use(term_at_most_sum["Int"], n=k, total=parts_with.at(i))
        once = proof.step("a member is in a part", union.term(i) <= parts_with(k, i), by=[each])
    summed = proof.use(sum_is_monotone["Int"], small=union, large=pairs)
    swapped = proof.use(sums_commute["Int"], row=parts_with, rows=pairs, column=part, columns=total)
    proof.conclude(by=[once.for_all(i), summed, swapped])


@lemma
def union_of_small_sets(proof: Argument) -> None:
    """The union bound, where `most` is a real bound on the size of each of the k sets."""
    n, k, j = proof.constant("n"), proof.constant("k"), proof.constant("j")
    most = proof.constant("most", sort="Real")
    union, in_union = _any_set(proof, "union", n)
    part = any_sums(proof, "part")
    counts = every(n, k, lambda i, c: part.term(i, c) >= 0)
    covered = every(n, lambda i: implies(in_union(i), some(k, lambda c: part.term(i, c) == 1)))
    proof.premise("the parts are counts", both(n >= 0, k >= 1, counts))
    proof.premise("they cover the union", covered)
    small = proof.premise("each is small", every(k, lambda c: real(part(n, c)) <= most))

    def within(size: Value, sets: Value) -> Value:
        strictly = implies(real(part(n, 0)) < most, real(size) < real(sets) * most)
        return both(real(size) <= real(sets) * most, strictly)

    proof.goal("so is the union, and strictly if the first part is", within(union(n), k))

    total = proof.sum("total", lambda c: part(n, c))
    summed = proof.step(
        "the sizes add up",
        implies(both(j >= 1, j <= k), within(total(j), j)),
        by=[small, total],
        only=True,
        induction=j,
    )
    bound = proof.use(union_bound, total=total)
    proof.conclude(by=[bound, proof.instance("so do all", summed, {"j": k})])


@lemma
def union_over_pairs(proof: Argument) -> None:
    """The same, with a set of `part(n, c, d)` members for each c ≤ d < k."""
    n, k, d = proof.constant("n"), proof.constant("k"), proof.constant("d")
    most, step = proof.constant("most", sort="Real"), partial(proof.step, only=True)
    union, in_union = _any_set(proof, "union", n)
    part = proof.sum("part", proof.function("part.term", 3))
    in_row = proof.define("in_row", lambda i, d: some(d + 1, lambda c: part.term(i, c, d) == 1))
    counts = every(n, k, k, lambda i, c, d: part.term(i, c, d) >= 0)
    covered = every(n, lambda i: implies(in_union(i), some(k, lambda d: in_row(i, d))))
    small = every(k, k, lambda c, d: implies(c <= d, real(part(n, c, d)) <= most))
    sizes = proof.premise("the parts are counts", both(n >= 0, k >= 0, counts))
    proof.premise("they cover the union", covered)
    each = proof.premise("each is small", small)

    def within(size: Value, rows: Value) -> Value:
        return real(size) <= real(rows) * (real(rows) + 1) / 2 * most

    proof.goal("so is the union", within(union(n), k))

    row = proof.count("row", in_row)
    total = proof.sum("total", lambda d: row(n, d))
    parts = Sum(lambda i, c: part.term(i, c, d), lambda n, c: part(n, c, d))
    one = step(
        "a row has d + 1 parts",
        implies(below(d, k), real(row(n, d)) <= real(d + 1) * most),
        by=[
            sizes,
            each,
            in_row,
            proof.use(union_of_small_sets, k=d + 1, union=row.at(d), part=parts),
        ],
    )
    unfolded = total(d) == choose(d <= 0, 0, total(d - 1) + row(n, d - 1))
    summed = step(
        "the rows add up",
        implies(below(d, k + 1), within(total(d), d)),
        by=[
            proof.instance("so has the last", one, {"d": d - 1}),
            step("one more", unfolded, by=[total]),
        ],
        induction=d,
    )
    bound = proof.use(union_bound, part=row, total=total)
    whole = proof.instance("so do all", summed, {"d": k})
    proof.conclude(by=[*proof.premises, bound, whole], only=True)
