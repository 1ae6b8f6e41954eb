"""The built-in clustering functions, against plain definitions and against SciPy."""

from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from clusterproof.algorithms import BadInput, Impossible, argmax, argmin, greatest, least
from clusterproof.algorithms.axioms.helpers import same_ranking
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.functions import linkage as links
from clusterproof.algorithms.functions import objectives
from clusterproof.algorithms.partitions import canonical, from_labels
from clusterproof.verify.axioms.domains import distances_of, in_domain
from clusterproof.verify.axioms.draws import coordinates, distances, symmetric

matrices = st.integers(3, 5).flatmap(distances)


def inside(d, c):
    return [Fraction(d[i][j]) for i, j in combinations(c, 2)]


def leaving(d, c):
    return sum(Fraction(d[i][j]) for i in c for j in range(len(d)) if j not in c)


COSTS = {
    objectives.min_sum: lambda d, c: sum(inside(d, c)),
    objectives.k_means: lambda d, c: sum(x * x for x in inside(d, c)) / Fraction(len(c)),
    objectives.k_median: lambda d, c: min(sum(d[i][j] for j in c) for i in c),
    objectives.ratio_cut: lambda d, c: leaving(d, c) / len(c),
    objectives.normalized_cut: lambda d, c: leaving(d, c) / int(sum(sum(d[i]) for i in c)),
}


@pytest.mark.parametrize("function", COSTS)
@given(d=matrices, k=st.integers(1, 3))
def test_an_objective_returns_the_least_optimal_labelling(function, d, k):
    labellings = (labels for labels in product(range(k), repeat=len(d)) if len(set(labels)) == k)
    best = min(labellings, key=lambda ls: sum(COSTS[function](d, c) for c in from_labels(ls)))
    assert function(d, k) == from_labels(best)


@pytest.mark.parametrize("method", ["single", "complete", "average"])
@given(order=st.permutations(range(15)), k=st.integers(1, 6))
def test_linkages_agree_with_scipy_where_nothing_is_tied(method, order, k):
    d = symmetric(6, [1 + 1.7**i for i in order])
    expected = from_labels(cut_tree(linkage(squareform(d), method), k).ravel())
    assert getattr(links, f"{method}_linkage")(d, k) == expected


@given(d=matrices, r=st.integers(0, 8))
def test_linking_within_a_distance_gives_the_components(d, r):
    def components(most):
        return canonical(nx.connected_components(nx.from_numpy_array(d <= most)))

    assert links.single_linkage(d, r=r) == components(r)
    assert links.single_linkage(d, alpha=Fraction(r, 8)) == components(r * d.max() / 8)
    assert links.near_linkage(d, r) == components(r * d[d > 0].min())


def test_ties_go_by_pairs_of_points_or_by_the_least_members():
    d = symmetric(4, [9, 9, 1, 2, 2, 9])  # after {0,3}, the pairs 1-2 and 1-3 are tied
    assert links.single_linkage(d, 2) == ((0, 3), (1, 2))
    assert links.single_linkage_by_clusters(d, 2) == ((0, 1, 3), (2,))
    assert links.average_linkage(1 - np.eye(4), 2) == ((0, 1, 2), (3,))


def test_floats_are_summed_exactly():
    tiny = 2.0**-60  # lost beside 1 in floating point, where the first labelling would win
    d = symmetric(4, [1, 1, 9, 9, tiny, 2 * tiny])
    assert objectives.min_sum(d, 2) == ((0, 2), (1, 3))


def test_bad_parameters_are_refused():
    d = 1 - np.eye(3)
    for options in ({}, {"k": 2, "r": 1}, {"r": -1}, {"alpha": "x"}, {"k": 0}):
        with pytest.raises(BadInput):
            links.single_linkage(d, **options)
    with pytest.raises(Impossible):
        objectives.k_means(d, 4)
    with pytest.raises(PastLimit):
        objectives.k_means(1 - np.eye(11), 2)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=5))
def test_helpers_on_numbers(rows):
    xs, ys = zip(*rows, strict=True)
    assert (argmin(xs), argmax(xs)) == (np.argmin(xs), np.argmax(xs))
    assert (least(xs), greatest(xs)) == (min(xs), max(xs))
    alike = all((a < b) == (x < y) for (a, x), (b, y) in product(rows, repeat=2))
    assert all(same_ranking(xs, ys)) == alike


@given(d=matrices)
def test_domains_agree_with_their_definitions(d):
    triples = product(range(len(d)), repeat=3)
    assert in_domain(d, "metric") == all(d[i, j] <= d[i, k] + d[k, j] for i, j, k in triples)
    centre = np.eye(len(d)) - 1 / len(d)
    assert in_domain(d, "euclidean") == (np.linalg.eigvalsh(-centre @ d**2 @ centre)[0] > -1e-9)


@given(st.data(), st.sampled_from(["metric", "euclidean"]), st.integers(2, 7))
def test_drawn_distances_lie_in_their_domain(data, domain, n):
    assert in_domain(data.draw(distances(n, domain)), domain)
    assert in_domain(distances_of(data.draw(coordinates(n, 1))), "euclidean")
