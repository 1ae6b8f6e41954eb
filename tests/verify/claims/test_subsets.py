"""The recursion over all subsets of a class, against a search of each subset alone."""

import math
from random import Random

import pytest

from clusterproof.algorithms import BadInput, Instance
from clusterproof.algorithms.classes.unrestricted import partitions
from clusterproof.algorithms.learners.generic import Generic
from clusterproof.algorithms.learners.halving import Halving
from clusterproof.algorithms.learners.near_misses import FirstConsistent
from clusterproof.algorithms.partitions import members
from clusterproof.verify.claims.statements.generic import ends_within
from clusterproof.verify.claims.subsets import Subsets
from tests.twins import brute_worst_case


@pytest.mark.parametrize("learner", [Generic, Halving, FirstConsistent])
def test_all_subsets_at_once_agree_with_each_alone(learner):
    whole = partitions(4, kmax=3)
    subsets = Subsets(learner(), whole)
    for space in Random(0).sample(range(1, 2 ** len(whole.targets)), 100):
        instance = Instance(4, [whole.targets[i] for i in members(space)], k=3)
        assert subsets.longest_run(space) == brute_worst_case(learner(), instance)[0]


def test_the_predicate_tells_the_worst_case_from_one_request_fewer():
    value = brute_worst_case(Halving(), partitions(4, kmax=4))[0]
    assert ends_within("halving", 4, 4, 2**15 - 1, value)
    assert not ends_within("halving", 4, 4, 2**15 - 1, value - 1)


@pytest.mark.parametrize("proposal", [((0, 1, 2),), ((0,), (1,))], ids=["loops", "drops a point"])
def test_a_learner_that_fails_meets_no_bound(proposal):
    class Fixed(Halving):
        def clustering(self, space):
            return proposal

    assert Subsets(Fixed(), partitions(3, kmax=2)).longest_run(0b1111) == math.inf


def test_a_state_that_is_not_the_version_space_is_refused():
    class Forgetful(Halving):
        def update(self, space, request):
            return space

    with pytest.raises(BadInput, match="version space"):
        Subsets(Forgetful(), partitions(3, kmax=2)).longest_run(0b1111)
