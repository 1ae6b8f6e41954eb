"""The three readings of a formula agree."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterproof.verify.core.solver import Session
from clusterproof.verify.proofs.harness import Symbols, Values
from clusterproof.verify.proofs.logic import (
    both,
    choose,
    defined,
    either,
    every,
    implies,
    negation,
    script,
    some,
)

FORMULAS = [
    lambda n, f: every(n, lambda i: some(n, lambda j: f(j) > f(i) - 1 + i)),
    lambda n, f: every(n, lambda i: some(i, lambda i: f(i) == 0)),
    lambda n, f: some(n, n, lambda i, j: both(i != j, f(i) // 2 == -1 * f(j))),
    lambda n, f: every(n, lambda i: implies(f(i) <= 0, either(i == 0, negation(2 - f(i) >= 3)))),
    lambda n, f: some(n, lambda i: choose(f(i) < 0, -2, f(i) + i) == 3 - n),
    # The inner function binds the same name as the outer one, and must not capture it.
    lambda n, f: every(n, lambda i: (lambda x: some(n, lambda i: f(i) != x))(f(i))),
]


def satisfiable(*formulas):
    session = Session()
    return session.solver(*session.parsed(script(("", f) for f in formulas))).satisfiable()


@settings(max_examples=60)
@given(st.sampled_from(FORMULAS), st.lists(st.integers(-3, 3), max_size=3))
def test_computed_unfolded_and_quantified_readings_agree(formula, values):
    truth = formula(len(values), values.__getitem__)
    n, f = Symbols().constant("n"), Symbols().function("f")
    facts = [n == len(values), *(f(i) == value for i, value in enumerate(values))]
    for reading in (formula(len(values), f), formula(n, f)):
        assert not satisfiable(*facts, negation(reading) if truth else reading)


def test_reals_are_exact():
    x = Symbols().constant("x", "Real")
    assert satisfiable(x == Fraction(-1, 3), 3 * x + 1 == 0, 1 / x == -3)
    with pytest.raises(TypeError, match="not exact"):
        _ = x < 0.1
    with pytest.raises(TypeError, match="not of sort"):
        _ = x + Symbols().constant("n")


def test_a_formula_cannot_be_mistaken_for_a_truth_value():
    x = Symbols().constant("x")
    with pytest.raises(TypeError, match="no truth value"):
        _ = 0 <= x < 3
    with pytest.raises(TypeError, match="not of sort"):
        both(x == 0, 1)


def test_a_definition_brings_what_it_needs():
    f = Symbols().function("f")
    twice = defined("twice", lambda i: 2 * defined("once", lambda j: f(j))(i))
    assert not satisfiable(twice(3) != f(3) + f(3))


def test_a_circular_definition_is_refused():
    f = Symbols().function("f")
    with pytest.raises(ValueError, match="share a name"):
        script([("", defined("f", lambda i: f(i) + 1)(0) == 0)])


def test_given_values_replace_symbols():
    assert Values({"n": 3}).constant("n") == 3
