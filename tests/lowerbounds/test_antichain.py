from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from clusterproof.algorithms import BadInput, Impossible
from clusterproof.algorithms.partitions import all_partitions, labels_of, refines
from clusterproof.lowerbounds.antichain import antichain, antichains, forcing
from clusterproof.lowerbounds.nesting import breach
from clusterproof.verify.axioms.draws import consistent_transformations, distances, partitions


def test_antichains_are_the_sets_with_no_nested_pair():
    everything = list(all_partitions(3))
    subsets = (s for size in range(1, 6) for s in combinations(everything, size))
    plain = {s for s in subsets if not any(refines(*pair) for pair in permutations(s, 2))}
    assert set(antichains(3)) == plain
    assert (len(plain), len(set(antichains(4)))) == (9, 346)


@given(st.lists(partitions(6), min_size=1, max_size=8, unique=True), st.data())
def test_any_antichain_is_reached_and_kept(drawn, data):
    chosen = [p for p in drawn if not any(p != q and refines(p, q) for q in drawn)]
    assert [antichain(forcing(p), chosen) for p in chosen] == chosen
    d = data.draw(distances(6))
    clusters = antichain(d, chosen)
    assert antichain(data.draw(consistent_transformations(d, clusters)), chosen) == clusters


def test_what_is_no_antichain_is_refused():
    d = 1 - np.eye(4)
    assert antichain(d, "abab+aabb") == ((0, 1), (2, 3))
    for partitions_ in ("aabb+aabc", "aab+abab", [], [[[0, 1], [1, 2, 3]]], 11):
        with pytest.raises(BadInput):
            antichain(d, partitions_)
    with pytest.raises(Impossible):
        antichain(d, "aab")


@given(distances(4), distances(4), partitions(4), partitions(4), st.randoms(use_true_random=False))
def test_nested_outputs_of_any_function_give_a_real_breach(fine, coarse, small, large, random):
    assume(small != large and refines(small, large) and (fine != coarse).any())
    table = {fine.tobytes(): small, coarse.tobytes(): large}

    def f(d):
        other = random.choice([small, large, large, ((0, 3), (1, 2))])
        return table.setdefault(np.array(d, float).tobytes(), other)

    found = breach(f, fine, coarse)
    x, y = np.array(found.before), np.array(found.after)
    assert f(x) != f(y)
    if found.axiom == "scale-invariance":
        assert (y * x[0, 1] == x * y[0, 1]).all()
    else:
        together = np.equal.outer(labels_of(f(x)), labels_of(f(x)))
        assert np.where(together, y <= x, y >= x).all()


def test_a_nested_pair_is_refused_wherever_it_stands():
    for chosen in combinations(all_partitions(4), 3):
        if any(refines(p, q) or refines(q, p) for p, q in combinations(chosen, 2)):
            with pytest.raises(BadInput, match="no antichain"):
                antichain(1 - np.eye(4), chosen)
