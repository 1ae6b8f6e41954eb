"""The kernel lists each built-in class from its definition, and gets the class's own targets."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterproof.algorithms import Impossible
from clusterproof.verify.core.catalog import CLASSES
from clusterproof.verify.game.family import Family
from clusterproof.verify.recheck.kernel import classes
from tests.twins import boolean_targets


def assert_same(name, rows=None, **parameters):
    try:
        own = set(next(Family(name, parameters, rows).instances()).targets)
    except Impossible:
        own = set()
    assert set(classes.targets(name, parameters, rows)) == own


def tables(values, width):
    return st.lists(st.tuples(*[st.integers(0, values - 1)] * width), min_size=1, max_size=6)


def test_each_built_in_class_is_defined_twice():
    assert set(CLASSES.homes) == classes.NAMES


@pytest.mark.parametrize("count", ["k", "kmax"])
def test_classes_on_a_line(count):
    for m, k in product(range(1, 8), range(1, 6)):
        assert_same("partitions", m=m, **{count: k})
        assert_same("intervals", m=m, **{count: k})
        assert_same("intervals", m=m, extended=True, **{count: k})


def test_classes_of_two_clusters():
    for size in range(1, 6):
        assert_same("half-circles", m=2 * size)
        assert_same("parities", n=size)
        assert_same("one-against-the-rest", m=size)


@given(tables(2, 3), st.integers(1, 4), st.booleans(), st.booleans())
def test_classes_over_the_cube(rows, k, extended, literals):
    options = {"k": k, "extended": extended, "literals": literals}
    for name, combine in ("disjunctions", any), ("conjunctions", all):
        assert_same(name, rows, **options)
        if len(set(rows)) == len(rows):
            expected = boolean_targets(rows, k, combine, extended, literals)
            assert set(classes.targets(name, options, rows)) == set(map(classes.ordered, expected))


@given(tables(4, 2), st.sampled_from(["k", "kmax"]), st.integers(1, 4))
def test_rectangles(rows, count, k):
    assert_same("rectangles", rows, **{count: k})
    assert_same("rectangles", side=3, **{count: k})
