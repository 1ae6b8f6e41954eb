"""Facts about finite sets that a solver cannot find unaided, as each needs an induction."""

from collections.abc import Iterator
from typing import Any

from clusterproof.verify.proofs.harness import Lemma
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    every,
    implies,
    negation,
    some,
)


def _pigeonhole(n: Value, holes: Value, hole: Function, excuse: Function, total: Function) -> Value:
    """Pigeons that each have an excuse or a hole to themselves number at most holes + excuses.

    `total(c)` is the sum of the excuses of the pigeons before c.
    """
    summed = every(n, lambda c: both(excuse(c) >= 0, total(c + 1) == total(c) + excuse(c)))
    housed = every(n, lambda c: implies(excuse(c) == 0, below(hole(c), holes)))
    alone = every(
        n, n, lambda c, d: implies(both(c < d, excuse(c) == 0, excuse(d) == 0), hole(c) != hole(d))
    )
    counted = both(total(n) >= 0, n <= holes + total(n))
    return implies(both(holes >= 0, total(0) == 0, summed, housed, alone), counted)


def _without_the_last(n: Value, holes: Value, hole: Function, *rest: Any) -> Iterator[Any]:
    """The last pigeon has an excuse; or it leaves, and the one in the last hole moves in."""
    yield holes, hole, *rest
    yield holes - 1, lambda c: choose(hole(c) == holes - 1, hole(n), hole(c)), *rest


PIGEONHOLE = Lemma(
    "the pigeonhole principle",
    _pigeonhole,
    lambda new: (new.constant("holes"), *map(new.function, ("hole", "excuse", "total"))),
    _without_the_last,
)


def is_first(holds: Function, i: Value) -> Value:
    """Whether i is the least index of which something holds."""
    return both(holds(i), every(i, lambda j: negation(holds(j))))


LEAST = Lemma(
    "a non-empty set has a least member",
    lambda n, member: implies(some(n, lambda i: member(i)), some(n, lambda i: is_first(member, i))),
    lambda new: (new.function("member", sort="Bool"),),
)


def running_maximum(n: Value, value: Function, peak: Function) -> Value:
    """The recursion that makes `peak(j)` the greatest of 1 and the values before j."""
    grown = every(n, lambda j: peak(j + 1) == choose(value(j) > peak(j), value(j), peak(j)))
    return both(peak(0) == 1, grown)


MAXIMUM = Lemma(
    "a running maximum is an upper bound",
    lambda n, value, peak: implies(
        running_maximum(n, value, peak), both(peak(n) >= 1, every(n, lambda j: value(j) <= peak(n)))
    ),
    lambda new: (new.function("value", sort="Real"), new.function("peak", sort="Real")),
)
