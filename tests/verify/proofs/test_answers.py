"""A query is decided once, and never mistaken for another."""

from clusterproof.verify.core.solver import Solver
from clusterproof.verify.proofs import solving
from clusterproof.verify.proofs.answers import Answers
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.theorems.alpha import ALPHA_INEQUALITY
from tests.verify.proofs.support import follows


def script(x, y, formula, sort="Int"):
    declared = sorted([f"(declare-fun {x} () {sort})", f"(declare-fun {y} () Int)"])
    return "\n".join([*declared, f"(assert {formula})"])


def test_only_a_renaming_shares_an_answer():
    answers = Answers("first", "other")
    answers.to(script("$a", "$b", "(< $a $b $a)"), lambda: "first")
    assert answers.to(script("$z/a", "$b", "(< $z/a $b $z/a)"), lambda: "other") == "first"
    assert answers.to(script("$a", "$b", "(< $a $b $b)"), lambda: "other") == "other"
    assert answers.to(script("$a", "$b", "(< $a $b $a)", "Real"), lambda: "other") == "other"


def test_giving_up_is_not_remembered():
    answers = Answers("unsat")
    assert answers.to("", lambda: "unknown") == "unknown"
    assert answers.to("", lambda: "unsat") == "unsat"


def test_a_cited_theorem_is_not_proved_again(monkeypatch, no_answers):
    assert follows(ALPHA_INEQUALITY.written())
    asked, real = [], Solver.satisfiable
    monkeypatch.setattr(Solver, "satisfiable", lambda self: asked.append(self) or real(self))
    proof = Argument()
    fact = proof.use(ALPHA_INEQUALITY, k=2, alpha=1)
    proof.goal("an instance", fact.formula)
    proof.conclude(by=[fact])
    assert follows(proof)
    assert 1 <= len(asked) <= 2  # the instance and the goal, of five steps


def test_a_query_that_takes_more_than_a_brief_try_is_still_decided(monkeypatch, no_answers):
    monkeypatch.setattr(solving, "_EFFORT", 1)
    assert follows(ALPHA_INEQUALITY.written())


def test_one_query_leaves_nothing_behind_for_the_next():
    recursion = "(define-funs-rec (($f ((?n Int)) Int)) ({})) (assert (= ($f 0) 1))"
    assert solving.has_model(recursion.format(1), 60)
    assert not solving.has_model(recursion.format(2), 60)
    assert not solving.has_model("(declare-fun $x () Int) (assert (< 0 $x 1))", 60)
    assert solving.has_model("(declare-fun $x () Real) (assert (< 0.0 $x 1.0))", 60)
