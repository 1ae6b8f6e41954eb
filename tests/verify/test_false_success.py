"""Ways in which a wrong answer could pass for a success."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import networkx as nx
import numpy as np
import pytest

from clusterproof.algorithms import BadInput, Instance, Targets, split_rule
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.algorithms.learners.intervals import cluster_intervals
from clusterproof.verify import check_claims, worst_case


class Hinted:
    """Proposes the instance's data, whatever it is asked."""

    def start(self, instance):
        self.hint = instance.data
        return 0

    @cache  # noqa: B019
    def propose(self, state):
        return self.hint

    def update(self, state, request):
        return state


@pytest.mark.parametrize("learner", [Hinted, Hinted()], ids=["class", "object"])
@pytest.mark.parametrize(("hint", "verdict"), [([[0], [1]], "verified"), ([[0, 1]], "refuted")])
def test_a_memo_does_not_carry_over_to_the_next_instance(learner, hint, verdict):
    def two():
        yield Instance(1, [[[0]]], data=[[0]])
        yield Instance(2, [[[0], [1]]], data=[[0], [1]])
        yield Instance(2, [[[0], [1]]], data=hint)

    assert worst_case(learner, two).verdict == verdict


def test_a_named_tuple_is_not_the_plain_tuple_that_it_equals():
    class Marked(NamedTuple):
        depth: int

    class Mixed:
        def start(self, instance):
            return (0,)

        def propose(self, state):
            return [] if isinstance(state, Marked) else [[[0], [1], [2]], [[0, 1, 2]]][state[0]]

        def update(self, state, request):
            return Marked(1) if request.positions == (1, 2) else (1,)

    assert worst_case(Mixed, "intervals", m=3, k=1).verdict == "refuted"


def test_a_class_that_turns_impossible_does_not_erase_a_refutation():
    def both(m):
        yield from (intervals(m, k=k) for k in (2, 5))

    with pytest.raises(BadInput, match="after it has yielded"):
        worst_case("cluster-intervals", both, m=range(3, 7), bound="3*m - 7")


def test_claims_made_in_a_loop_are_all_checked(tmp_path):
    (tmp_path / "claims.py").write_text(
        "from clusterproof.verify import claim, worst_case\n"
        "for most in 0, 9:\n"
        "    @claim(f'at-most-{most}', '')\n"
        "    def check(most=most):\n"
        "        return worst_case('singletons', 'intervals', m=3, k=1, bound=most)\n"
    )
    results = check_claims(claims=tmp_path / "claims.py")
    assert [result.verdict for result in results] == ["refuted", "verified"]


@pytest.mark.parametrize("oracle", ["auto", "random"])
def test_an_invariant_must_answer_true_or_false(oracle):
    with pytest.raises(BadInput, match="True or False"):
        worst_case(
            "singletons", "intervals", m=3, k=1, oracle=oracle, invariant=lambda _: (False, "why")
        )


def test_a_setting_cannot_stand_in_for_a_parameter():
    rule = split_rule(lambda cluster, k: (cluster[:1], cluster[1:]))
    with pytest.raises(BadInput, match="rename one"):
        worst_case(rule, "intervals", m=8, k=2, set={"k": 8}, bound="2*k")


@pytest.mark.parametrize("many", [True, False])
def test_shares_cover_a_class_that_comes_in_a_new_order_in_each_process(many):
    def shuffled():
        import random

        import psutil

        targets = list(intervals(9, kmax=3).targets)
        random.Random(psutil.Process().pid).shuffle(targets)
        return [Instance(9, [target]) for target in targets] if many else Instance(9, targets)

    result = worst_case("cluster-intervals", shuffled, jobs=3)
    assert (result.value, result.cases) == (10, 37)


def test_a_store_does_not_present_a_share_as_a_cell(cli):
    words = ["worst-case", "halving", "intervals", "m=6", "k=2", "--jobs", 2, "--store", "s.db"]
    assert cli(*words).code == 0
    assert "Reused 2 of 2" in cli(*words).err
    assert cli("recheck", "s.db").code == 3


def test_a_divided_cell_that_z3_answers_keeps_its_scope():
    result = worst_case("cluster-disjunction", "disjunctions", n=5, k=2, jobs=2)
    assert (result.value, result.cases, result.most_clusters) == (3, None, None)


def test_a_cell_past_the_limit_is_unknown_and_the_others_stand():
    result = worst_case("singletons", "disjunctions", n=[2, 5], k=2)
    assert [part.verdict for part in result.parts] == ["verified", "unknown"]


@pytest.mark.parametrize("oracle", ["auto", "random"])
def test_a_users_own_targets_are_put_in_order(oracle):
    class Cuts(Targets):
        def __iter__(self):
            return ([list(range(cut, 4)), list(range(cut))] for cut in (1, 2, 3))

        def admits(self, partition):
            return partition in intervals(4, k=2).targets

    result = worst_case("cluster-intervals", Instance(4, Cuts(4, range(2, 3))), oracle=oracle)
    assert result
    assert result.witness.cost == 3


def test_arrays_cached_properties_and_graphs_are_no_breach():
    @dataclass(frozen=True)
    class State:
        labels: np.ndarray

        def __hash__(self):
            return hash(self.labels.tobytes())

        @cached_property
        def clusters(self):
            return tuple(tuple(np.flatnonzero(self.labels == x)) for x in np.unique(self.labels))

    class Labelled:
        def start(self, instance):
            self.line = nx.path_graph(instance.m)
            return State(np.zeros(instance.m, int))

        def propose(self, state):
            return state.clusters

        def update(self, state, request):
            labels = np.empty(len(self.line.nodes), int)
            for cluster in cluster_intervals.update(state.clusters, request):
                labels[list(cluster)] = cluster[0]
            return State(labels)

    assert worst_case(Labelled, "intervals", m=5, k=2).value == 5


def test_an_output_never_overwrites_an_input(cli, tmp_path):
    (tmp_path / "d.csv").write_text("1,0\n0,1\n")
    words = ["singletons", "disjunctions", "k=2", "--data", "d.csv", "--csv", "./d.csv"]
    cli("worst-case", *words).assert_refused("overwrite")
    cli("worst-case", "mine.py:rule", "a.json", "--save", "mine.py").assert_refused("overwrite")
    assert (tmp_path / "d.csv").read_text() == "1,0\n0,1\n"


@pytest.mark.parametrize("name", ["ClusterDisjunction.update", "merged"])
def test_an_encoding_never_stands_in_for_a_patched_built_in(monkeypatch, name):
    monkeypatch.setattr(f"clusterproof.algorithms.learners.disjunctions.{name}", lambda *_: None)
    with pytest.raises(BadInput, match="past the limit"):
        worst_case("cluster-disjunction", "disjunctions", n=6, k=2)


def test_a_parameter_is_not_shadowed_by_the_built_in_measure():
    result = worst_case(
        "singletons", lambda clusters: intervals(4, k=2), clusters=1, bound="clusters"
    )
    assert (result.verdict, result.bound.most) == ("refuted", 1)
