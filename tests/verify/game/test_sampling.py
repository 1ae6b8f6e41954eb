import pytest

from clusterproof.algorithms import BadInput
from clusterproof.verify import worst_case


def sample(learner, concepts, **options):
    return worst_case(learner, concepts, oracle="random", **{"examples": 30} | options)


def test_a_class_too_large_to_list_gives_a_lower_bound_that_repeats():
    first, again, other = (
        sample("cluster-intervals", "intervals", m=300, k=6, extended=True, seed=seed)
        for seed in (1, 1, 2)
    )
    assert (first.verdict, first.value) == ("tested", None)
    assert first.lower == first.witness.cost > 60
    assert first.witness == again.witness != other.witness


def test_a_broken_bound_is_shrunk():
    result = sample("cluster-intervals", "partitions", m=12, kmax=5, bound=2)
    assert result.verdict == "refuted"
    assert 2 < result.witness.cost <= 7


@pytest.mark.parametrize(
    ("learner", "concepts"),
    [("disjoint-disjunction", "disjunctions"), ("cluster-conjunction", "conjunctions")],
)
def test_data_sets_are_drawn_where_they_cannot_be_listed(learner, concepts):
    result = sample(learner, concepts, n=9, k=2)
    assert result.verdict == "tested"
    assert result.lower >= 2
    assert len(result.witness.instance.data[0]) == 9


def test_no_sample_is_no_success():
    assert sample("cluster-disjunction", "disjunctions", n=2, k=3).verdict == "unknown"


def test_a_seed_is_not_silently_ignored():
    with pytest.raises(BadInput, match="random"):
        worst_case("singletons", "intervals", m=3, k=2, seed=1)


def test_nothing_is_left_in_the_working_folder(cli, tmp_path):
    outcome = cli(
        "worst-case",
        "singletons",
        "partitions",
        "m=30",
        "k=3",
        "--oracle",
        "random",
        "--examples",
        5,
        "--json",
    )
    assert outcome.results[0]["lower"] == 27
    assert list(tmp_path.iterdir()) == []
