"""`optimal` through the Python API: known values, bounds, limits, and the strategy as a learner."""

from random import Random

import pytest

from clusterproof.algorithms import BadInput, Instance
from clusterproof.algorithms.classes.disjunctions import disjunctions
from clusterproof.algorithms.errors import PastLimit
from clusterproof.verify import optimal, worst_case
from tests.minimax import minimax, partitions_of, random_class


@pytest.mark.parametrize(
    ("name", "options", "step", "largest"),
    [
        ("intervals", {"kmax": 2}, 1, [4, 10, 28, 82]),
        ("intervals", {"kmax": 2, "max_clusters": 2}, 1, [4, 8, 16, 32, 64]),
        ("intervals", {"kmax": 3}, 1, [2, 4, 6, 10, 16, 28]),
        ("half-circles", {}, 2, [8, 24, 70]),
    ],
)
def test_the_largest_m_for_each_value(name, options, step, largest):
    for value, m in enumerate(largest, 1):
        assert optimal(name, m=m, **options).value == value
        assert optimal(name, m=m + step, **options).value == value + 1


@pytest.mark.parametrize(
    ("name", "options", "values"),
    [
        ("parities", {"n": range(2, 7)}, [1, 2, 3, 4, 5]),
        ("parities", {"n": range(2, 5), "max_clusters": 2}, [2, 6, 14]),
        ("parities", {"n": range(2, 5), "max_clusters": 3}, [2, 6, 14]),
        ("parities", {"n": range(2, 5), "max_clusters": 4}, [1, 3, 5]),
        ("partitions", {"m": range(3, 7), "kmax": 2}, [2, 3, 4, 5]),
        ("partitions", {"m": range(3, 7), "kmax": 2, "max_clusters": 2}, [2, 3, 9, 14]),
        ("half-circles", {"m": [2, 3, 4, 600], "max_clusters": 2}, [0, 1, 299]),
    ],
)
def test_known_values(name, options, values):
    result = optimal(name, **options)
    assert result.verdict == "verified"
    assert [part.value for part in result.parts] == values


def test_no_learner_beats_the_optimum_and_the_strategy_attains_it():
    dice = Random(0)
    for _ in range(60):
        instance = random_class(dice, points=6, targets=16)
        best = optimal(instance)
        assert worst_case(best.strategy, instance).value == best.value
        for learner in ("singletons", "cluster-intervals", "halving", "generic"):
            result = worst_case(learner, instance)
            assert result.value >= best.value
            capped = optimal(instance, max_clusters=result.most_clusters)
            assert result.value >= capped.value >= best.value


def test_a_result_is_a_learner_that_keeps_its_cap():
    best = optimal("parities", n=3, max_clusters=4)
    assert best.most_clusters == 4
    assert worst_case(best, "parities", n=3, max_clusters=4).value == 3


def test_a_strategy_on_another_class():
    best = optimal("intervals", m=6, k=2)
    with pytest.raises(BadInput, match="for 6 points"):
        worst_case(best, "intervals", m=7, k=2)
    result = worst_case(best, "intervals", m=6, k=3)
    assert result.verdict == "refuted"
    assert "no reply" in result.reason
    with pytest.raises(BadInput, match="holds 2 strategies"):
        worst_case(optimal("intervals", m=[5, 6], k=2), "intervals", m=6, k=2)


def test_a_class_of_many_instances_has_the_value_of_its_hardest():
    instances = list(disjunctions(k=2, n=3))
    result = optimal("disjunctions", k=2, n=3)
    assert result.value == max(minimax(i.targets, partitions_of(i.m)) for i in instances) == 1
    assert result.cases == sum(len(instance.targets) for instance in instances)
    assert f"of {len(instances)} instances" in result.scope


def test_bounds():
    assert optimal("intervals", m=28, kmax=2, bound="ceil(log(m - 1, 3))").verdict == "verified"
    result = optimal("intervals", m=29, kmax=2, bound="floor(log(targets, 3))")
    assert (result.verdict, result.value, result.bound.most) == ("refuted", 4, 3)
    assert optimal("intervals", m=1, k=1, bound=-1).verdict == "refuted"
    with pytest.raises(BadInput, match="clusters"):
        optimal("intervals", m=4, k=2, bound="clusters")


def test_the_instance_that_breaks_the_bound_is_the_one_shown():
    def lines():
        for m in (4, 2, 11):
            yield Instance(m, [[range(cut), range(cut, m)] for cut in range(m)])

    result = optimal(lines, bound="m - 2")
    assert (result.verdict, result.value, result.strategy.instance.m) == ("refuted", 3, 2)
    assert optimal(lines).strategy.instance.m == 11


@pytest.mark.parametrize("limit", [{"timeout": 0.5}, {"memory": 1, "timeout": 3}])
def test_out_of_budget_is_unknown_with_both_bounds(limit):
    result = optimal("intervals", m=46, kmax=4, **limit)
    assert (result.verdict, result.value, result.strategy) == ("unknown", None, None)
    assert "ran out" in result.reason
    if "memory" not in limit:
        assert 1 <= result.lower < result.upper == 13


def test_a_lower_bound_above_the_bound_refutes_before_the_end():
    result = optimal("intervals", m=80, kmax=3, bound=2, timeout=1)
    assert (result.verdict, result.value) == ("refuted", None)
    assert result.lower > 2


def test_bad_input():
    with pytest.raises(BadInput, match="3 clusters"):
        optimal("intervals", m=5, kmax=3, max_clusters=2)
    with pytest.raises(BadInput, match="max-clusters"):
        optimal("intervals", m=5, k=1, max_clusters=0)
    with pytest.raises(BadInput, match="even"):
        optimal("half-circles", m=7)
    with pytest.raises(PastLimit):
        optimal("partitions", m=100, k=3)
