"""Each proof goes through, and no longer does when it, or the code, is spoilt."""

from dataclasses import replace

import pytest

from clusterproof.algorithms import split_rule
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.algorithms.learners import disjunctions as learners
from clusterproof.algorithms.learners.intervals import cluster_intervals
from clusterproof.lowerbounds import nesting
from clusterproof.verify import check_claims, worst_case
from clusterproof.verify.core import solver
from clusterproof.verify.proofs import proving
from clusterproof.verify.proofs.harness import Lemma, Obligation, Symbols, Untied
from clusterproof.verify.proofs.proving import prove
from clusterproof.verify.proofs.theorems import THEOREMS, alpha
from clusterproof.verify.proofs.theorems.bucket import THEOREM_4, WithBucket
from clusterproof.verify.proofs.theorems.disjoint import THEOREM_3, DisjointMachine
from clusterproof.verify.proofs.theorems.disjunctions import THEOREM_2, OverlappingMachine
from clusterproof.verify.proofs.theorems.intervals import THEOREM_1, ClusterIntervals
from clusterproof.verify.proofs.theorems.kleinberg import THEOREM_3_1
from clusterproof.verify.proofs.tie import follow

MACHINES = {
    ClusterIntervals: THEOREM_1,
    OverlappingMachine: THEOREM_2,
    DisjointMachine: THEOREM_3,
    WithBucket: THEOREM_4,
}


def fails_when_small(argument, theorem):
    obligations = (each for given in theorem.small for each in argument(Symbols(given)))
    return any(proving._satisfiable(each.smtlib()) for each in obligations)


def unproved(theorem):
    result = prove(theorem)
    assert (result.verdict, result.proof) == ("unknown", None)
    return result.reason


@pytest.mark.parametrize("id", THEOREMS)
def test_each_theorem_is_proved_and_guarded(id):
    result = prove(THEOREMS[id])
    assert (result.verdict, result.proof.name) == ("proved", id), result.reason
    assert result.trusted
    assert len(result.proof.guards) > len(result.proof.premises) > 0


@pytest.mark.parametrize("machine", MACHINES)
def test_no_obligation_fails_when_small_until_the_bound_is_tightened(machine):
    class Tighter(machine):
        def bound(self):
            return super().bound() - 1

        def rank(self, state):
            return super().rank(state) - 1

    theorem = MACHINES[machine]
    assert not fails_when_small(theorem.argument, theorem)
    if machine is not DisjointMachine:  # its ranking has room to spare
        small = [{**given, "size": given["k"]} for given in theorem.small]
        assert fails_when_small(lambda new: Tighter(new).argument(), replace(theorem, small=small))


def test_a_false_obligation_is_named():
    def argument(new):
        x = new.constant("x")
        yield Obligation("x is positive", x > 0, {}, {"x is not negative": x >= 0})

    assert "does not hold: x is positive" in unproved(replace(THEOREM_2, argument=argument))


def test_a_proof_of_nothing_is_no_proof():
    assert "no obligation" in unproved(replace(THEOREM_2, argument=lambda _: []))
    assert "no guard" in unproved(replace(THEOREM_2, overreach=lambda _: []))


def test_contradictory_premises_are_noticed():
    class Absurd(OverlappingMachine):
        def premises(self):
            return {**super().premises(), "nonsense": self.label(0) < self.label(0)}

    theorem = replace(
        THEOREM_2,
        argument=lambda new: Absurd(new).argument(),
        overreach=lambda new: Absurd(new).overreach(),
    )
    assert "may be vacuous" in unproved(theorem)


def test_an_idle_premise_is_noticed():
    class Idle(OverlappingMachine):
        def premises(self):
            return {**super().premises(), "it is idle": self.new.constant("idle") > 0}

    theorem = replace(THEOREM_2, argument=lambda new: Idle(new).argument())
    assert "no small instance needs that it is idle" in unproved(theorem)


def test_a_lemma_cannot_be_used_without_being_proved():
    false = Lemma("all numbers are small", lambda n: n < 5, lambda _: ())

    def argument(new):
        yield Obligation("anything", False, uses=[false.at(7)])

    reason = unproved(replace(THEOREM_2, argument=argument))
    assert "all numbers are small: from n to n + 1" in reason


def test_the_tie_notices_another_halving():
    @split_rule
    def rounds_down(cluster):
        return cluster[: len(cluster) // 2], cluster[len(cluster) // 2 :]

    with pytest.raises(Untied, match="the learner has"):
        follow(ClusterIntervals, rounds_down, [intervals(3, k=2)], "")


def test_the_tie_notices_a_case_outside_the_premises():
    with pytest.raises(Untied, match="false that the target's clusters are intervals"):
        follow(ClusterIntervals, cluster_intervals, [intervals(3, k=2, extended=True)], "")
    with pytest.raises(Untied, match="no transition"):
        follow(ClusterIntervals, cluster_intervals, [intervals(3, k=1)], "")


@pytest.mark.parametrize(
    ("theorem", "owner", "name", "other"),
    [
        (THEOREM_2, learners, "merged", lambda clusters, request: clusters[1:]),
        (THEOREM_4, learners, "uncovered", lambda columns, m: 0),
        (THEOREM_3, learners.FirstVariables, "after_split", lambda _, columns, i: columns[1:]),
        (alpha.ALPHA_INEQUALITY, alpha, "default_alpha", lambda k: 1 / k**2),
        (THEOREM_3_1, nesting, "stretched", lambda coarse, fine: coarse),
        (THEOREM_3_1, nesting, "spliced", lambda inside, between, clusters: inside),
    ],
)
def test_changed_code_unties_its_proof(monkeypatch, theorem, owner, name, other):
    monkeypatch.setattr(owner, name, other)
    assert unproved(theorem).startswith("the model is not the code")


def test_a_search_that_disagrees_outranks_the_proof():
    searched = worst_case("cluster-intervals", "intervals", m=5, k=2, bound=4)
    result = prove(THEOREM_1, searched=searched)
    assert (result.verdict, result.proof) == ("refuted", None)


@pytest.mark.parametrize("stop", [solver.GaveUp("it gave up"), KeyboardInterrupt()])
@pytest.mark.parametrize("answered", [0, 1, 2, 5])
def test_a_solver_that_stops_proves_nothing(monkeypatch, stop, answered):
    real, allowance = solver.Solver.satisfiable, iter(range(answered))

    def satisfiable(self):
        if next(allowance, None) is None:
            raise stop
        return real(self)

    monkeypatch.setattr(solver.Solver, "satisfiable", satisfiable)
    results = check_claims("generic/alpha-inequality")
    assert (results[0].verdict, results[0].proof, results.exit_code) == ("unknown", None, 3)


def test_explain_prints_what_stays_trusted(cli):
    out = " ".join(cli("explain", "intervals/theorem-1").out.split())
    assert "proved" in out
    assert all(item in out for item in THEOREM_1.trusted)


def failing(machine):
    """The obligations of a variant of Theorem 2 that have a small counterexample."""
    small = (each for given in THEOREM_2.small for each in machine(Symbols(given)).argument())
    return {each.name for each in small if proving._satisfiable(each.smtlib())}


def test_a_ranking_that_stands_still_proves_no_bound():
    class Still(OverlappingMachine):
        def rank(self, state):
            return self.bound()

    assert {"a split lowers the ranking", "a merge lowers the ranking"} <= failing(Still)


def test_an_invariant_that_holds_only_at_the_start_is_not_inductive():
    class Hopeful(OverlappingMachine):
        def invariant(self, state):
            return {**super().invariant(state), "no cluster goes": state.size == self.n}

    assert failing(Hopeful) == {"on a split, no cluster goes", "on a merge, no cluster goes"}
