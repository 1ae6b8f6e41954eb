"""The three readings of a formula agree."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.logic import both, choose, either, every, implies, negation, some
from clusterproof.verify.proofs.substitution import computed
from clusterproof.verify.proofs.symbols import Symbols
from tests.verify.proofs.support import follows

FORMULAS = [
    lambda n, f: every(n, lambda i: some(n, lambda j: f(j) > f(i) - 1 + i)),
    lambda n, f: every(n, lambda i: some(i, lambda i: f(i) == 0)),
    lambda n, f: some(n, n, lambda i, j: both(i != j, f(i) // 2 == -1 * f(j))),
    lambda n, f: every(n, lambda i: implies(f(i) <= 0, either(i == 0, negation(2 - f(i) >= 3)))),
    lambda n, f: some(n, lambda i: choose(f(i) < 0, -2, f(i) + i) == 3 - n),
    # The inner function binds the same name as the outer one, and must not capture it.
    lambda n, f: every(n, lambda i: (lambda x: some(n, lambda i: f(i) != x))(f(i))),
]


@settings(max_examples=60)
@given(st.sampled_from(FORMULAS), st.lists(st.integers(-3, 3), max_size=3))
def test_computed_unfolded_and_quantified_readings_agree(formula, values):
    truth = formula(len(values), values.__getitem__)
    proof = Argument()
    n, f = proof.constant("n"), proof.function("f")
    proof.premise("the values", both(n == len(values), *(f(i) == v for i, v in enumerate(values))))
    readings = [formula(len(values), f), formula(n, f)]
    proof.goal("both", both(*(reading if truth else negation(reading) for reading in readings)))
    proof.conclude()
    assert follows(proof)
    assert computed(readings[1], {n.head: lambda: len(values), f: values.__getitem__}, {}) == truth


def test_reals_are_exact():
    proof = Argument()
    x = proof.constant("x", sort="Real")
    proof.goal("a third", (x == Fraction(-1, 3)) == both(3 * x + 1 == 0, 1 / x == -3))
    proof.conclude()
    assert follows(proof)
    with pytest.raises(TypeError, match="not exact"):
        _ = x < 0.1
    with pytest.raises(TypeError, match="not of sort"):
        _ = x + proof.constant("n")


def test_a_formula_cannot_be_mistaken_for_a_truth_value():
    x = Argument().constant("x")
    with pytest.raises(TypeError, match="no truth value"):
        _ = 0 <= x < 3
    with pytest.raises(TypeError, match="not of sort"):
        both(x == 0, 1)


def test_a_definition_brings_what_it_needs():
    proof = Argument()
    f = proof.function("f")
    once = proof.define("once", lambda j: f(j))
    twice = proof.define("twice", lambda i: 2 * once(i))
    proof.goal("it doubles", twice(3) == f(3) + f(3))
    proof.conclude()
    assert follows(proof)


def test_one_name_has_one_meaning():
    proof = Argument()
    f = proof.function("f")
    with pytest.raises(ValueError, match="two different symbols are called f"):
        proof.define("f", lambda i: f(i) + 1)


@given(st.lists(st.integers(-3, 3), max_size=5))
def test_sums_counts_and_recursions_are_computed_on_numbers(values):
    new, n = Symbols({"f": values.__getitem__}), len(values)
    f = new.function("f")
    assert new.sum("total", lambda i, c: c * f(i)).at(2)(n) == 2 * sum(values)
    assert new.count("positive", lambda i: f(i) > 0)(n) == sum(v > 0 for v in values)
    assert new.recursive("power", lambda: 1, lambda before, _: 2 * before())(n) == 2**n
