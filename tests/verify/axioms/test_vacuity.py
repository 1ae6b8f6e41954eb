"""A pass says what it covered, and one that tested nothing is no pass."""

from math import ceil

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans

from clusterproof.algorithms import Axiom
from clusterproof.algorithms.axioms.standard import consistency
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.axioms.coverage import sizes_in_words
from clusterproof.verify.axioms.draws import symmetric
from clusterproof.verify.axioms.engines.sampling.disputes import follow_up
from clusterproof.verify.axioms.engines.sampling.sampler import Sampler
from clusterproof.verify.axioms.sizes import richness_size, sizes_of
from tests.verify.axioms.clusterers import kruskal
from tests.verify.axioms.test_black_box import assert_real
from tests.verify.axioms.test_symbolic import on_symbols, one


@pytest.mark.parametrize("estimator", [DBSCAN(), HDBSCAN(copy=True)], ids=["DBSCAN", "HDBSCAN"])
def test_default_parameters_get_enough_points_to_show_the_row_order(estimator):
    result = one(estimator, "permutation-invariance", examples=1)
    assert result.verdict == "refuted"
    assert_real(estimator, result.witness)


def test_default_sizes_go_past_the_first_two_clusters():
    assert sizes_of(AxiomsCell(DBSCAN)) == list(range(2, 13))
    assert sizes_of(AxiomsCell(DBSCAN, {"min_samples": 12})) == [*range(2, 9), *range(22, 27)]
    assert sizes_of(AxiomsCell(kruskal, {"k": 2})) == [2, 3, 4]


def test_richness_stays_small():
    assert richness_size(AxiomsCell(DBSCAN)) == 8
    assert richness_size(AxiomsCell(KMeans)) == 9


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (HDBSCAN(copy=True), {"points": 6}),
        (DBSCAN(), {"points": 4}),
        (DBSCAN(), {"points": 2}),
        (DBSCAN(min_samples=100), {}),
        (DBSCAN(), {"data": [[0], [10], [25], [70]]}),
        (DBSCAN(eps=100, min_samples=1), {"data": [[0], [10], [25], [70]]}),
    ],
)
def test_trivial_outputs_alone_are_no_pass(function, options):
    result = one(function, "permutation-invariance", examples=2, **options)
    assert (result.verdict, result.cases) == ("unknown", 0)
    assert "trivial" in result.reason


def halves_from_six(d):
    return [0] * len(d) if len(d) < 6 else [2 * x // len(d) for x in range(len(d))]


@pytest.mark.parametrize("oracle", ["auto", "sampling"])
def test_a_function_that_is_idle_on_few_points(oracle):
    few = one(halves_from_six, "permutation-invariance", points=4, oracle=oracle, examples=2)
    assert (few.verdict, "try --points 6" in few.reason) == ("unknown", True)
    assert one(halves_from_six, "permutation-invariance", oracle=oracle).verdict == "refuted"


def test_trivial_outputs_count_if_there_can_be_no_others():
    options = {"oracle": "sampling", "points": 3, "examples": 2}
    for k in (1, 3):
        assert one(kruskal, "consistency", k=k, **options).verdict == "tested"
    assert one(lambda d: [0] * len(d), "consistency", **options).verdict == "tested"


@pytest.mark.parametrize(("oracle", "verdict"), [("auto", "verified"), ("sampling", "tested")])
def test_only_sizes_with_cases_are_named(oracle, verdict):
    pair = Axiom("pair", allows=lambda c: len(c.points) == 2 and c.after[0, 1] > c.before[0, 1])
    result = one("single-linkage", pair, k=2, points=4, oracle=oracle, examples=5)
    assert (result.verdict, " on 2 points" in result.scope) == (verdict, True)


def test_a_pass_gives_its_cases_at_each_size_and_its_scales():
    result = one(kruskal, "scale-invariance", k=2, points=4, oracle="sampling", examples=5)
    each = result.scope.partition("on 2 to 4 points (")[2].partition(")")[0].split(", ")
    counts = {int(n): int(count) for count, n in (part.split(" on ") for part in each)}
    assert (list(counts), sum(counts.values())) == ([2, 3, 4], result.cases)
    low, high = result.scope.partition("scales from ")[2].partition(",")[0].split(" to ")
    assert float(low) < 1e-16
    assert float(high) > 1e18


def test_sizes_in_words():
    assert list(map(sizes_in_words, [[3], [4, 3, 5], [2, 4, 5]])) == ["3", "3 to 5", "2, 4 and 5"]


@pytest.mark.parametrize("points", [4, 5])
def test_a_disagreement_is_followed_up(points):
    def nearer_half(d):
        """Like an unstable sort, numbers take three equal distances in another order."""
        order = sorted(range(len(d)), key=lambda x: d[0][x])
        if len(d) == points and not on_symbols(d) and d[0][1] == d[0][2] == d[0][3] == 77:
            order = sorted(range(len(d)), key=lambda x: (d[0][x], -x))
        elif len(d) == points:
            _ = d[0][1] == d[0][2] == d[0][3] == 77
        near = ceil(len(d) / 2)
        return [order[:near], order[near:]]

    options = {"points": points, "examples": 2}
    assert one(nearer_half, "consistency", oracle="sampling", **options).verdict == "tested"
    assert one(nearer_half, "consistency", **options).verdict == "refuted"


def test_a_disputed_input_may_be_where_the_change_ends():
    def function(d):
        return [0, 0] if d[0][1] == 77 else [0, 1]

    question = AxiomsCell(function, points=2)
    outcomes = follow_up(Sampler(question.probe, 200, 0), consistency, [symmetric(2, [77])], 2)
    assert any(o.broken and o.trial.after[0, 1] == 77 for o in outcomes)


def test_a_disagreement_that_breaks_nothing_is_still_told():
    def function(d):
        return np.arange(len(d)) if on_symbols(d) else [0] * len(d)

    result = one(function, "consistency", points=2, examples=2)
    assert result.verdict == "tested"
    assert any("disagree on [[0, " in note for note in result.notes)
