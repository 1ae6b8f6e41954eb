"""The proofs that count targets fail when the code changes, or the model claims too much."""

from dataclasses import replace
from fractions import Fraction

import pytest

from clusterproof.algorithms import Split
from clusterproof.algorithms.learners import generic as learner
from clusterproof.algorithms.learners.halving import Halving
from clusterproof.algorithms.learners.near_misses import FirstConsistent
from clusterproof.algorithms.model import all_requests
from clusterproof.algorithms.version_space import Purity
from clusterproof.lowerbounds import circle as adversary
from clusterproof.lowerbounds import version_space
from clusterproof.verify.proofs.theorem import Untied
from clusterproof.verify.proofs.theorems import halving
from clusterproof.verify.proofs.theorems.circle import THEOREM_7
from clusterproof.verify.proofs.theorems.generic import REMOVES_ALPHA, THEOREM_6
from clusterproof.verify.proofs.theorems.halving import LOG_TARGETS
from clusterproof.verify.proofs.theorems.one_sixth import THEOREM_9
from clusterproof.verify.questions.proof import prove

GENERATE = learner.interesting_clustering


def with_a_spare_bucket(purity, space, k, alpha, order):
    return GENERATE(purity, space, k + 1, alpha, order)


def in_the_usual_order(purity, space, k, alpha, order):
    return GENERATE(purity, space, k, alpha, sorted(order))


def rounding_down(purity, space, k, alpha, order):
    size = space.bit_count()
    return GENERATE(purity, space, k, Fraction(max(1, int(alpha * size)), size), order)


def without_the_third_split(proposal, six=version_space._six_requests):
    return (request for request in six(proposal) if request != Split(2))


def last_consistent(self, space):
    return self.purity.targets[space.bit_length() - 1]


@pytest.mark.parametrize("theorem", [REMOVES_ALPHA, THEOREM_6], ids=lambda each: each.id)
def test_each_tie_holds(theorem):
    assert "the learner's own clusters" in theorem.tie(False)


@pytest.mark.parametrize(
    ("theorem", "owner", "name", "other"),
    [
        (THEOREM_7, adversary, "_splits_largest_first", lambda p: list(all_requests(p))),
        (THEOREM_7, FirstConsistent, "clustering", last_consistent),
        (THEOREM_7, FirstConsistent, "update", lambda _, space, request: space),
        (THEOREM_9, version_space, "_six_requests", lambda p: list(all_requests(p))[:2]),
        (THEOREM_9, version_space, "_six_requests", without_the_third_split),
        (THEOREM_9, Purity, "allowing", lambda purity, *_: purity.everything),
        (LOG_TARGETS, Halving, "clustering", last_consistent),
        (REMOVES_ALPHA, learner, "interesting_clustering", in_the_usual_order),
        (REMOVES_ALPHA, learner, "interesting_clustering", rounding_down),
        (THEOREM_6, learner, "interesting_clustering", with_a_spare_bucket),
        (THEOREM_6, learner, "default_alpha", lambda k: Fraction(1, 4)),
    ],
)
def test_changed_code_is_noticed(monkeypatch, theorem, owner, name, other):
    monkeypatch.setattr(owner, name, other)
    with pytest.raises(Untied):
        theorem.tie(False)


def test_a_learner_that_joins_on_a_third_is_not_proved_to_halve(monkeypatch):
    def is_enough(self, r, targets):
        return 3 * targets > self.run.size(r)

    monkeypatch.setattr(halving.Majority, "is_enough", is_enough)
    result = prove(replace(LOG_TARGETS, tie=str))
    assert result.verdict == "unknown"
    assert "each request keeps at most half" in result.reason
