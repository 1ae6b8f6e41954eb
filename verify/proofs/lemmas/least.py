"""The position of the least of some reals. A tie goes to the first, as in `argmin`."""

from clusterproof.verify.proofs.argument import Argument, lemma
from clusterproof.verify.proofs.logic import Function, Value, below, both, choose, every, implies
from clusterproof.verify.proofs.symbols import Symbols


def argmin(new: Symbols, name: str, value: Function) -> Function:
    """`argmin(n)` is the best of the first n: each takes over only if it is strictly less."""
    return new.recursive(
        name, lambda: 0, lambda best, i: choose(value(i) < value(best()), i, best())
    )


def is_first_least(best: Value, n: Value, value: Function) -> Value:
    def beats(i: Value) -> Value:
        return both(value(best) <= value(i), implies(i < best, value(best) < value(i)))

    return both(below(best, n), every(n, beats))


@lemma
def first_least(proof: Argument) -> None:
    n, value = proof.constant("n"), proof.function("value", sort="Real")
    best = argmin(proof, "best", value)
    proof.premise("there is a value", n >= 1)
    proof.goal("the first of the least is found", is_first_least(best(n), n, value))
    last, before = n - 1, best(n - 1)
    unfolded = proof.step(
        "the last value takes over if it is less",
        both(best(0) == 0, best(n) == choose(value(last) < value(before), last, before)),
        by=[best],
    )
    proof.conclude(by=[unfolded], induction=n)
