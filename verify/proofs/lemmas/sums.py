"""Finite sums. Give each lemma a `Sum` for each of its sums, and take it at a sort."""

from collections.abc import Callable
from functools import partial

from clusterproof.verify.proofs.argument import Argument, Lemma
from clusterproof.verify.proofs.logic import (
    Sort,
    Value,
    below,
    both,
    choose,
    every,
    implies,
    real,
    some,
)
from clusterproof.verify.proofs.symbols import Sum


def any_sums(proof: Argument, name: str, sort: Sort = "Int") -> Sum:
    """A family of sums of unknown terms: `family(n, j)` sums `family.term(i, j)` over i < n."""
    return proof.sum(name, proof.function(f"{name}.term", 2, sort=sort), sort=sort)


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


@over_each_sort
def sum_at_least(proof: Argument, sort: Sort) -> None:
    n, least = proof.constant("n"), proof.constant("least", sort=sort)
    total = proof.any_sum("total", sort=sort)
    proof.premise("each term is bounded", both(n >= 0, every(n, lambda i: total.term(i) >= least)))
    proof.goal("so is the sum", total(n) >= (real(n) if sort == "Real" else n) * least)
    proof.conclude(by=[total], induction=n)


@over_each_sort
def sum_is_strictly_monotone(proof: Argument, sort: Sort) -> None:
    n = proof.constant("n")
    small, large = (proof.any_sum(name, sort=sort) for name in ("small", "large"))
    proof.premise("the terms are in order", every(n, lambda i: small.term(i) <= large.term(i)))
    differ = some(n, lambda i: small.term(i) < large.term(i))
    proof.goal(
        "so are the sums, and strictly if some terms are",
        both(small(n) <= large(n), implies(differ, small(n) < large(n))),
    )
    proof.conclude(by=[small, large], induction=n)


@over_each_sort
def sum_with_one_change(proof: Argument, sort: Sort) -> None:
    n, at = proof.constant("n"), proof.constant("at")
    old, new = (proof.any_sum(name, sort=sort) for name in ("old", "new"))
    same = every(n, lambda i: implies(i != at, new.term(i) == old.term(i)))
    proof.premise("the other terms are equal", same)
    proof.goal(
        "the sum changes as that term does",
        both(
            implies(below(at, n), new(n) - old(n) == new.term(at) - old.term(at)),
            implies(n <= at, new(n) == old(n)),
        ),
    )
    proof.conclude(by=[old, new], induction=n)


@over_each_sort
def sum_with_a_factor(proof: Argument, sort: Sort) -> None:
    n, factor = proof.constant("n"), proof.constant("factor", sort=sort)
    total, scaled = (proof.any_sum(name, sort=sort) for name in ("total", "scaled"))
    proof.premise(
        "each term has the factor", every(n, lambda i: scaled.term(i) == factor * total.term(i))
    )
    proof.goal("so has the sum", scaled(n) == factor * total(n))

    def unfolded(each: Sum) -> Value:
        return each(n) == choose(n > 0, each(n - 1) + each.term(n - 1), 0)

    # The products are compared with no quantifier in sight.
    last = implies(n > 0, scaled.term(n - 1) == factor * total.term(n - 1))
    sums = both(unfolded(total), unfolded(scaled))
    known = [
        proof.step("the last term has the factor", last),
        proof.step("each sum ends in it", sums, by=[total, scaled], only=True),
    ]
    before = implies(n > 0, scaled(n - 1) == factor * total(n - 1))
    after = implies(before, scaled(n) == factor * total(n))
    kept = proof.step("one more term keeps the factor", after, by=known, only=True)
    proof.conclude(by=[kept], induction=n)


@over_each_sort
def sums_commute(proof: Argument, sort: Sort) -> None:
    """A table has n rows and k columns. `row(k, i)` sums row i, and `column(n, j)` column j."""
    n, k = proof.constant("n"), proof.constant("k")
    row, column = any_sums(proof, "row", sort), any_sums(proof, "column", sort)
    rows, columns = proof.any_sum("rows", sort=sort), proof.any_sum("columns", sort=sort)
    same = every(n, k, lambda i, j: row.term(j, i) == column.term(i, j))
    proof.premise("the entries are the same", both(n >= 0, k >= 0, same))
    proof.premise("one sum is of the rows", every(n, lambda i: rows.term(i) == row(k, i)))
    proof.premise("one is of the columns", every(k, lambda j: columns.term(j) == column(n, j)))
    proof.goal("the sums are equal", rows(n) == columns(k))

    # `corner(j, i)` sums the first j columns down to row i.
    corner = proof.sum("corner", lambda j, i: column(i, j), sort=sort)
    i, j = proof.constant("i"), proof.constant("j")
    empty = proof.step(
        "no rows sum to 0", corner(j, 0) == 0, by=[corner, column], induction=j, only=True
    )
    grown = proof.step(
        "one more row adds its sum",
        implies(both(below(i, n), j <= k), corner(j, i + 1) == corner(j, i) + row(j, i)),
        by=[corner, column, row],
        induction=j,
    )
    by_rows = proof.step(
        "a corner is the sum of its rows",
        implies(below(i, n + 1), corner(k, i) == rows(i)),
        by=[
            rows,
            proof.instance("so do all columns", empty, {"j": k}),
            proof.instance("so does the last row", grown, {"i": i - 1, "j": k}),
        ],
        induction=i,
    )
    by_columns = proof.step(
        "a corner is the sum of its columns",
        implies(j <= k, corner(j, n) == columns(j)),
        by=[corner, columns],
        induction=j,
    )
    proof.conclude(
        by=[
            proof.instance("so is the table", by_rows, {"i": n}),
            proof.instance("so is the table", by_columns, {"j": k}),
        ]
    )
