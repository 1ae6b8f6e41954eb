import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterproof.algorithms import BadInput, Impossible, Instance
from clusterproof.algorithms.classes.conjunctions import conjunctions
from clusterproof.algorithms.classes.disjunctions import disjunctions
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.algorithms.classes.unrestricted import partitions
from tests.twins import boolean_targets, every_partition


def assert_same_class(targets, expected):
    listed = list(targets)
    assert len(listed) == len(set(listed)) == len(targets)
    assert set(listed) == set(expected)
    assert {p for p in every_partition(targets.m) if p in targets} == set(expected)


@pytest.mark.parametrize("m", range(1, 8))
@pytest.mark.parametrize("exact", [True, False])
def test_classes_on_a_line_are_their_definitions(m, exact):
    for k in range(1, m + 1):
        size = {"k" if exact else "kmax": k}
        sized = [p for p in every_partition(m) if len(p) == k or (len(p) < k and not exact)]
        assert_same_class(partitions(m, **size).targets, sized)
        for extended in (False, True):
            broken = {p: sum(c != tuple(range(c[0], c[-1] + 1)) for c in p) for p in sized}
            expected = [p for p in sized if broken[p] <= extended]
            assert_same_class(intervals(m, extended=extended, **size).targets, expected)


@given(
    rows=st.integers(1, 4).flatmap(
        lambda n: st.lists(st.tuples(*[st.integers(0, 1)] * n), min_size=1, max_size=6)
    ),
    k=st.integers(1, 3),
    extended=st.booleans(),
    literals=st.booleans(),
)
@pytest.mark.parametrize(("concepts", "combine"), [(disjunctions, any), (conjunctions, all)])
def test_boolean_classes_agree_with_trying_every_formula(
    concepts, combine, rows, k, extended, literals
):
    expected = boolean_targets(rows, k, combine, extended, literals)
    if expected:
        (instance,) = concepts(k, data=rows, extended=extended, literals=literals)
        assert_same_class(instance.targets, expected)
    else:
        with pytest.raises(Impossible):
            concepts(k, data=rows, extended=extended, literals=literals)


def test_every_data_set_is_each_set_of_rows_with_a_target():
    cube = [(a, b, c) for a in (0, 1) for b in (0, 1) for c in (0, 1)]
    subsets = [tuple(row for i, row in enumerate(cube) if n >> i & 1) for n in range(1, 256)]
    expected = [rows for rows in subsets if boolean_targets(rows, 2, any, False, False)]
    assert sorted(instance.data for instance in disjunctions(2, n=3)) == sorted(expected)


@pytest.mark.parametrize(
    "instance",
    [
        intervals(6, kmax=3),
        intervals(6, k=3, extended=True),
        partitions(5, kmax=3),
        *disjunctions(2, data=[(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1)], extended=True),
    ],
)
def test_drawing_reaches_every_target_and_nothing_else(instance):
    pick = random.Random(0).randrange
    assert {instance.targets.draw(pick) for _ in range(2000)} == set(instance.targets)


def test_a_huge_class_is_counted_and_drawn_without_listing():
    targets = intervals(65536, k=16).targets
    assert targets.size > 10**59
    assert targets.draw(random.Random(0).randrange) in targets
    with pytest.raises(BadInput, match="past the limit"):
        targets[0]


@pytest.mark.parametrize(
    ("targets", "cause"),
    [
        ([[[0, 1], [1, 2]]], "overlap"),
        ([[[0, 1]]], "leaves out point 2"),
        ([[[0, 1, 2, 3]]], "names point 3"),
        ([[0, 1, 2]], "not a list of clusters"),
        ([], "no target"),
    ],
)
def test_listed_targets_are_checked(targets, cause):
    with pytest.raises(BadInput, match=cause):
        Instance(3, targets)


def test_a_target_counts_once_however_it_is_written():
    instance = Instance(3, [[[0], [2, 1]], [range(1, 3), {0}, []]])
    assert (list(instance.targets), instance.k) == ([((0,), (1, 2))], 2)
