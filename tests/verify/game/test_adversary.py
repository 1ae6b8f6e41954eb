"""`worst-case --adversary`."""

from itertools import pairwise
from random import Random

import pytest

from clusterproof.algorithms import BadInput, Merge, Split, split_rule
from clusterproof.algorithms.model import paper_user
from clusterproof.verify import optimal, worst_case
from clusterproof.verify.core.catalog import ADVERSARIES
from tests.minimax import random_class


class Guess:
    """Propose each target in turn."""

    def start(self, instance):
        return tuple(instance.targets)

    def propose(self, targets):
        return targets[0]

    def update(self, targets, request):
        return targets[1:]


def sizes(result):
    return [step.version_space for step in result.witness.steps]


def test_the_circle_adversary_gives_up_one_target_at_a_time():
    result = worst_case(Guess, "half-circles", m=16, adversary="circle", max_clusters=2)
    assert (result.verdict, result.lower, result.value) == ("tested", 7, None)
    assert sizes(result) == [7, 6, 5, 4, 3, 2, 1]
    assert "circle adversary" in result.scope


def test_the_parity_adversary_holds_even_the_best_learner_to_its_value():
    best = optimal("parities", n=4, max_clusters=4)
    result = worst_case(best, "parities", n=4, adversary="parity")
    assert sizes(result) == [12, 9, 6, 3, 1]


@pytest.mark.parametrize("learner", ["halving", "generic", "singletons", "ternary-intervals"])
def test_a_sixth_remains(learner):
    left = [40, *sizes(worst_case(learner, "intervals", m=40, kmax=2, adversary="one-sixth"))]
    assert left[-1] == 1
    assert all(6 * after >= before for before, after in pairwise(left))


@pytest.mark.parametrize("adversary", ADVERSARIES.homes)
def test_counts_are_true_and_never_above_the_worst_case(adversary):
    dice = Random(0)
    for _ in range(40):
        instance = random_class(dice, points=6, targets=12)
        learner = dice.choice(["halving", "singletons", "cluster-intervals"])
        count = dice.choice(["requests", "splits", "merges"])
        result = worst_case(learner, instance, adversary=adversary, count=count)
        assert result.lower <= worst_case(learner, instance, count=count).value
        assert result.witness.final == result.witness.target
        left = list(instance.targets)
        for step in result.witness.steps:
            request = (Split if step.request == "split" else Merge)(*step.positions)
            left = [target for target in left if paper_user(request, step.proposal, target)]
            assert step.version_space == len(left)


def test_a_bound_is_refuted_by_the_run():
    result = worst_case(Guess, "half-circles", m=32, adversary="circle", bound="2*log2(m)")
    assert (result.verdict, result.lower) == ("refuted", 15)


@pytest.mark.parametrize(
    ("learner", "options", "kind"),
    [
        (split_rule(lambda cluster: [cluster]), {}, "loop"),
        (split_rule(lambda cluster: [cluster[1:]]), {}, "uncovered"),
        (split_rule(lambda cluster: 1 / 0), {}, "raises"),
        ("singletons", {"max_clusters": 2}, "clusters"),
    ],
)
def test_a_failing_learner_is_refuted(learner, options, kind):
    result = worst_case(learner, "half-circles", m=8, adversary="circle", **options)
    assert (result.verdict, result.witness.failure.kind) == ("refuted", kind)


def test_a_users_own_adversary():
    def last_split(proposal, keeps):
        return Split(len(proposal) - 1)

    result = worst_case("cluster-intervals", "intervals", m=16, k=2, adversary=last_split)
    assert sizes(result)[:4] == [15, 7, 3, 1]


@pytest.mark.parametrize("answer", [Split(5), Split(-1), Merge(0, 0), "split", 0])
def test_an_adversary_must_name_real_clusters(answer):
    with pytest.raises(BadInput, match="must return None"):
        worst_case("halving", "intervals", m=4, k=2, adversary=lambda proposal, keeps: answer)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"adversary": "circel"}, "did you mean circle"),
        ({"adversary": "circle", "user": "eta-merge", "set": {"eta": 1}}, "paper's user"),
        ({"adversary": lambda proposal, keeps: 1 / 0}, "ZeroDivisionError"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(BadInput, match=words):
        worst_case("halving", "intervals", m=4, k=2, **options)
