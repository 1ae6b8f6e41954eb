from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb, inf, nan
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterproof.algorithms import BadInput, Impossible
from clusterproof.algorithms.classes.rectangles import rectangles
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.learners import rectangles as learner
from clusterproof.algorithms.partitions import all_partitions
from clusterproof.verify import check_claims, worst_case
from clusterproof.verify.claims.statements import rectangles as claim

PINWHEEL = ((0, 1), (2, 5), (3, 6), (4,), (7, 8))


def point_sets(most):
    def rows(width):
        return st.lists(st.tuples(*[st.integers(0, 3)] * width), min_size=1, max_size=most)

    return st.sampled_from([2, 2, 1, 3]).flatmap(rows)


def by_definition(rows, k):
    """Try every rectangle, and keep the partitions made of their contents."""
    sides = [combinations_with_replacement(sorted(set(c)), 2) for c in zip(*rows, strict=True)]
    contents = {
        tuple(
            x
            for x, row in enumerate(rows)
            if all(low <= value <= high for value, (low, high) in zip(row, box, strict=True))
        )
        for box in product(*sides)
    }
    return [p for p in all_partitions(len(rows)) if len(p) <= k and contents.issuperset(p)]


@given(point_sets(6), st.integers(1, 5), st.randoms(use_true_random=False))
def test_targets_are_those_of_the_definition(rows, k, random):
    expected = by_definition(rows, k)
    targets = rectangles(kmax=k, data=rows).targets
    assert list(targets) == expected
    assert [p for p in all_partitions(len(rows)) if p in targets] == expected
    assert targets.draw(random.randrange) in expected
    if exactly_k := [p for p in expected if len(p) == k]:
        targets = rectangles(k, data=rows).targets
        assert list(targets) == exactly_k
        assert targets.draw(random.randrange) in exactly_k
    else:
        with pytest.raises(Impossible):
            rectangles(k, data=rows)


@pytest.mark.parametrize("side", [2, 3, 8])
def test_counts_on_a_grid(side):
    gaps = side - 1
    assert len(rectangles(2, side).targets) == 2 * gaps
    # Two parallel cuts, or a T in one of four directions.
    assert len(rectangles(3, side).targets) == 2 * comb(gaps, 2) + 4 * gaps**2


def test_targets_need_not_come_from_straight_cuts():
    assert PINWHEEL in rectangles(5, 3).targets
    cross, random = rectangles(2, data=[(0, 1), (2, 1), (1, 0), (1, 2)]).targets, Random(0)
    assert ((0, 1), (2, 3)) in cross
    assert {cross.draw(random.randrange) for _ in range(2000)} == set(cross)


def test_only_the_order_of_coordinates_matters():
    rows = [(0, 2), (1, 0), (2, 1), (2, 2)]
    stretched = [(10**400 * x + 1, Fraction(y, 3) - 7) for x, y in rows]
    expected = list(rectangles(2, data=rows).targets)
    assert list(rectangles(2, data=stretched).targets) == expected
    assert list(rectangles(2, data=np.array(rows) / 10).targets) == expected


def test_boundaries_are_counted_once_on_each_axis():
    count = rectangles(kmax=5, side=3).measures["boundaries"]
    assert count((tuple(range(9)),)) == 0
    assert count(((0, 1, 2), (3, 4, 5, 6, 7, 8))) == 1
    assert count(PINWHEEL) == 4


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({}, BadInput, "data file, or side"),
        ({"side": 2, "data": [(0, 0), (1, 1)]}, BadInput, "not both"),
        ({"side": 0}, BadInput, "side must be"),
        ({"side": 129}, PastLimit, "128"),
        ({"data": [(x, 0) for x in range(20_000)]}, PastLimit, "16,384 points"),
        ({"data": []}, BadInput, "rows of numbers"),
        ({"data": [1, 2]}, BadInput, "rows of numbers"),
        ({"data": [(0, 0), (1,)]}, BadInput, "one length"),
        ({"data": [(0, 0), (1, nan)]}, BadInput, "row 2"),
        ({"data": [(-inf, 0), (1, 1)]}, BadInput, "row 1"),
        ({"data": [(0, 0), (1, "2")]}, BadInput, "row 2"),
        ({"data": [(1, 1), (1.0, 1)]}, Impossible, "2 distinct points"),
    ],
)
def test_refusals(options, error, words):
    with pytest.raises(error, match=words):
        rectangles(2, **options)


def test_a_split_halves_the_values_of_all_points_between_the_cuts():
    rule = learner.Grid()
    state = rule.start(rectangles(2, data=[(0, 0), (10, 0), (20, 7), (30, 7), (99, 7)]))
    assert rule.base(state) == ((0, 1, 2, 3, 4),)
    state = rule.after_split(state, 0)
    assert rule.base(state) == ((0, 1), (2,), (3, 4))
    # The cell holds x = 0 and 10, but its range also holds 20, so they stay together for now.
    state = rule.after_split(state, 0)
    assert state == ((0, 2, 3, 5), (0, 1, 2))
    assert rule.base(rule.after_split(state, 0)) == ((0,), (1,), (2,), (3, 4))


@given(point_sets(6), st.integers(1, 3))
def test_the_learner_keeps_its_bound_on_any_points_by_either_engine(rows, k):
    def search(**options):
        return worst_case("grid-rectangles", "rectangles", kmax=k, data=rows, **options)

    fast, plain = search(), search(oracle="exhaustive")
    assert (fast.verdict, fast.oracle, fast.value) == ("verified", "restart-rule", plain.value)
    assert search(count="splits", bound="boundaries*ceil(log2(m))").verdict == "verified"


def test_the_learner_needs_coordinates():
    with pytest.raises(BadInput, match="rows of numbers"):
        worst_case("grid-rectangles", "intervals", m=4, k=2)


def test_the_claim_finds_the_known_worst_cases():
    [result] = check_claims("rectangles/grid")
    assert result.verdict == "verified"
    most = {(p.parameters["k"], p.parameters["side"]): p.value for p in result.parts if p.value}
    assert [most[2, side] for side in (2, 3, 4, 8)] == [1, 2, 2, 3]
    assert [most[3, side] for side in (2, 3, 4, 8)] == [1, 3, 3, 5]


def test_the_halving_check_can_fail(monkeypatch):
    target = (tuple(range(4)), tuple(range(4, 16)))  # one boundary, after the first row
    cuts = (0, 2, 4), (0, 2, 4)
    assert claim.halves_a_boundary(4, target, cuts, 0)
    assert not claim.halves_a_boundary(4, target, cuts, 3)
    monkeypatch.setattr(learner, "_halved", lambda cuts, rank: tuple(sorted({*cuts, 1})))
    assert not claim.halves_a_boundary(4, target, ((0, 4), (0, 4)), 0)


@pytest.mark.parametrize("points", [["side=3"], ["--data", "points.csv"]])
def test_a_saved_run_rechecks(cli, tmp_path, points):
    (tmp_path / "points.csv").write_text("id;x;y\na;0,5;1\nb;2;-3\nc;2;4,25\nd;7;1\n")
    run = cli("worst-case", "grid-rectangles", "rectangles", "k=2", *points, "--save", "run.json")
    assert run.code == 0, run.err
    assert cli("recheck", "run.json").code == 0
