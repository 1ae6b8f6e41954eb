from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from clusterproof.algorithms import BadInput, Instance, Merge, split_rule
from clusterproof.algorithms.partitions import all_partitions, canonical, is_partition
from clusterproof.verify.axioms.draws import drawn
from clusterproof.verify.testing import Refuted, Undecided
from clusterproof.verify.testing import strategies as cs

LINE = [[0, 1, 4], [1, 0, 3], [4, 3, 0]]
FEW = settings(max_examples=40)


def smallest(strategy, condition):
    phases = [Phase.generate, Phase.shrink]
    return find(strategy, condition, settings=settings(max_examples=1000, phases=phases))


@pytest.mark.parametrize(
    ("k", "counts"), [(None, range(1, 5)), (2, range(2, 3)), ([3, 4, 9], range(3, 5))]
)
def test_partitions_are_all_reached_and_nothing_else(k, counts):
    assert set(drawn(cs.partitions(4, k=k), 300, 0)) == set(all_partitions(4, counts))


def test_sizes_are_drawn_and_shrink():
    assert len(smallest(cs.distances(range(2, 9)), lambda d: len(d) > 3)) == 4
    assert smallest(cs.partitions(range(1, 9), k=3), bool) == ((0,), (1,), (2,))


@FEW
@given(cs.distances(range(1, 6)), cs.distances(4, domain="metric"), cs.coordinates(5, width=3))
def test_inputs_are_well_formed(d, metric, points):
    assert (d == d.T).all()
    assert ((d > 0) == ~np.eye(len(d), dtype=bool)).all()
    assert all(metric[x, z] <= metric[x, y] + metric[y, z] for x, y, z in permutations(range(4), 3))
    assert np.unique(points, axis=0).shape == (5, 3)


@FEW
@given(cs.distances(5), st.lists(st.integers(-1, 2), min_size=5, max_size=5), st.data())
def test_consistent_transformations_take_labels(d, labels, data):
    changed = data.draw(cs.consistent_transformations(d, labels))
    assert (changed == changed.T).all()
    for pair in combinations(range(5), 2):
        inside = labels[pair[0]] == labels[pair[1]] != -1  # noise is no cluster
        assert 0 < changed[pair] <= d[pair] if inside else changed[pair] >= d[pair]


def test_consistent_transformations_take_clusters_and_do_change_them():
    changes = cs.consistent_transformations(LINE, [{2}, {1, 0}])
    assert smallest(changes, lambda d: True).tolist() == LINE
    assert smallest(changes, lambda d: d[0, 1] < 1 and d[0, 2] > 4)[1, 2] == 3


def test_instances_cover_the_possible_cells():
    found = drawn(cs.instances("intervals", m=[2, 3], k=[2, 3]), 50, 0)
    assert {(instance.m, instance.k) for instance in found} == {(2, 2), (3, 2), (3, 3)}


def test_instances_come_from_a_users_class_and_from_a_file(tmp_path):
    def mine(m):
        yield from (Instance(m, [[range(m)]], data=name) for name in "ab")

    assert {instance.data for instance in drawn(cs.instances(mine, m=2), 20, 0)} == {"a", "b"}
    (tmp_path / "points.csv").write_text("x,y\n0,0\n5,1\n")
    [instance] = drawn(cs.instances("rectangles", k=2, data=tmp_path / "points.csv"), 1, 0)
    assert instance.data == ((0, 0), (5, 1))


@FEW
@given(cs.instances("disjunctions", n=8, k=2), cs.arbitrary_instances(range(1, 6), k=3))
def test_instances_have_targets(on_the_cube, arbitrary):
    assert len(on_the_cube.data[0]) == 8
    assert len(next(iter(on_the_cube.targets))) == 2
    assert all(len(t) == 3 and is_partition(t, arbitrary.m) for t in arbitrary.targets)


@FEW
@given(cs.legal_runs("halving", cs.arbitrary_instances(range(1, 7))))
def test_runs_are_legal_and_end_at_the_target(run):
    assert run.target in run.instance.targets
    assert 2**run.cost <= len(run.instance.targets)
    for step, request in zip(run.transitions, run.requests, strict=True):
        named = {x for position in request.positions for x in step.proposal[position]}
        assert isinstance(request, Merge) == any(named <= set(c) for c in run.target)
    if run.transitions:
        assert canonical(run.transitions[-1].next_proposal) == run.target


def test_every_order_of_requests_is_reached():
    runs = drawn(cs.legal_runs("singletons", Instance(4, [[range(4)]])), 300, 0)
    assert len({tuple(run.requests) for run in runs}) == 6 * 3


def test_a_run_shrinks_and_prints_as_a_table():
    runs = cs.legal_runs("cluster-intervals", cs.instances("intervals", m=range(2, 12), k=2))
    run = smallest(runs, lambda run: run.cost >= 3)
    assert (run.instance.m, run.cost) == (3, 3)
    assert repr(run).startswith("Target:")
    assert "split {0..2}" in repr(run)


def test_a_run_that_fails_is_never_handed_to_the_test():
    @split_rule
    def drops_a_point(cluster):
        return cluster[:1], cluster[2:]

    line = cs.instances("intervals", m=7, k=2)
    with pytest.raises(Refuted, match="Target:"):
        drawn(cs.legal_runs(drops_a_point, line), 10, 0)
    noisy = cs.legal_runs("cluster-intervals", line, user="eta-merge", set={"eta": Fraction(3, 4)})
    with pytest.raises(Refuted, match="loops"):
        drawn(noisy, 100, 0)


def test_a_run_that_never_ends_is_undecided():
    class Counts:
        def start(self, instance):
            return 0

        def propose(self, state):
            return [[0, 1]]

        def update(self, state, request):
            return state + 1

    with pytest.raises(Undecided, match="keeps growing"):
        drawn(cs.legal_runs(Counts, Instance(2, [[[0], [1]]])), 1, 0)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: cs.partitions(0),
        lambda: cs.partitions([]),
        lambda: cs.partitions(2, k=3),
        lambda: cs.distances(3, domain="metrik"),
        lambda: cs.coordinates(3, width=0),
        lambda: cs.consistent_transformations(LINE, [0, 1]),
        lambda: cs.consistent_transformations([[0, 1], [2, 0]], [0, 1]),
        lambda: cs.instances("intervals", m=[1, 2], k=3),
        lambda: cs.instances("intervals", n=4),
        lambda: cs.arbitrary_instances(2, k=3),
        lambda: cs.legal_runs("halving", "intervals"),
    ],
)
def test_mistakes_are_bad_input(mistake):
    with pytest.raises(BadInput):
        mistake()
