from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterproof.algorithms import BadInput, Instance, Merge, Split
from clusterproof.algorithms.classes.conjunctions import conjunctions
from clusterproof.algorithms.classes.disjunctions import disjunctions
from clusterproof.algorithms.learners.conjunctions import ClusterConjunction, terms
from clusterproof.algorithms.learners.disjunctions import ClusterDisjunction, DisjointDisjunction
from clusterproof.algorithms.learners.generic import Generic, default_alpha
from clusterproof.algorithms.learners.halving import Halving
from clusterproof.algorithms.learners.intervals import cluster_intervals
from clusterproof.algorithms.model import all_requests, legal_requests, paper_user
from clusterproof.algorithms.partitions import members
from clusterproof.algorithms.users import EtaMerge
from tests.twins import every_partition, requests_on


def proposal_after(learner, instance, *requests):
    state = learner.start(instance)
    for request in requests:
        state = learner.update(state, request)
    return [sorted(cluster) for cluster in learner.propose(state)]


proposals = st.lists(st.sets(st.integers(0, 4)).map(sorted).map(tuple), max_size=5).map(tuple)


@given(proposals, st.sampled_from(every_partition(5)))
def test_the_quick_list_of_legal_requests_is_the_definition(proposal, target):
    expected = set(requests_on(proposal, target))
    assert set(legal_requests(proposal, target)) == expected
    assert {r for r in all_requests(proposal) if paper_user(r, proposal, target)} == expected
    assert set(legal_requests(proposal, target, EtaMerge(1).legal)) == expected


def test_the_eta_merge_user_needs_one_common_target_cluster():
    user, target = EtaMerge(Fraction(3, 4)).legal, ((0, 1, 2, 3), (4, 5, 6))
    assert user(Merge(0, 1), ((0,), (1, 2, 3, 4)), target)
    assert not user(Merge(0, 1), ((0,), (2, 3, 4)), target)
    assert not user(Merge(0, 1), ((5,), (1, 2, 3, 4)), target)


def test_halving_a_cluster_gives_the_larger_half_first():
    instance = Instance(5, [[range(5)]])
    assert proposal_after(cluster_intervals, instance, Split(0)) == [[0, 1, 2], [3, 4]]


def test_disjunction_learners_on_a_small_data_set():
    (instance,) = disjunctions(2, data=[(1, 1, 0), (1, 0, 1), (0, 0, 0)], extended=True)
    assert proposal_after(ClusterDisjunction(), instance) == [[0, 1], [0], [1], [2]]
    assert proposal_after(ClusterDisjunction(), instance, Split(0), Merge(0, 2)) == [[1], [0, 2]]
    assert proposal_after(ClusterDisjunction(), instance, Split(0), Split(0)) == [[1], [0, 2]]
    assert proposal_after(DisjointDisjunction(), instance) == [[0, 1], [], [], [2]]
    assert proposal_after(DisjointDisjunction(), instance, Split(0)) == [[0], [1], [2]]


def test_terms_are_multisets_of_negated_variables():
    (instance,) = conjunctions(2, data=[(0, 1), (1, 0), (0, 0)], extended=True)
    assert list(map(members, terms(instance, 3))) == [(0, 2), (2,), (1, 2)]
    # Deleting ¬x₀ leaves point 0 uncovered, and it goes to the bucket.
    assert proposal_after(ClusterConjunction(), instance, Split(0)) == [[1, 2], [0]]


spaces = st.lists(st.sampled_from(every_partition(5)), min_size=1, max_size=12, unique=True)


@given(spaces)
def test_each_request_on_a_halving_proposal_keeps_at_most_half(targets):
    proposal = tuple(map(tuple, proposal_after(Halving(), Instance(5, targets))))
    for request in all_requests(proposal):
        assert 2 * sum(request in requests_on(proposal, t) for t in targets) <= len(targets)


@given(spaces, st.permutations(range(5)))
def test_generic_follows_the_papers_steps(targets, order):
    instance = Instance(5, targets)
    alpha = default_alpha(instance.k)

    def share(bucket):
        return Fraction(sum(any(bucket <= set(c) for c in t) for t in targets), len(targets))

    buckets, output = [set() for _ in range(instance.k)], []
    for x in order:
        bucket = next(b for b in buckets if share(b | {x}) >= alpha)
        bucket.add(x)
        if share(bucket) < 1 - alpha:
            output.append(bucket)
            buckets = [*(b for b in buckets if b is not bucket), set()]
    expected = [sorted(bucket) for bucket in output + buckets if bucket]
    assert proposal_after(Generic(order=order), instance) == expected


@pytest.mark.parametrize(
    "options", [{"alpha": 0}, {"alpha": "a"}, {"order": "0-0-1"}, {"order": 1}]
)
def test_generic_refuses_bad_settings(options):
    with pytest.raises(BadInput):
        Generic(**options).start(Instance(3, [[range(3)]]))


def test_halving_keeps_points_apart_on_a_tie():
    instance = Instance(2, [[[0, 1]], [[0], [1]]])
    assert proposal_after(Halving(), instance) == [[0], [1]]
