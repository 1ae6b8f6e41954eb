"""A proof as a referee reads it."""

import re
from html import unescape

import pytest
from msgspec import structs

from clusterproof.reports.evidence import view_of
from clusterproof.reports.evidence.proof.notation import WIDTH, equation, written
from clusterproof.reports.notebook import html
from clusterproof.reports.records import Results
from clusterproof.verify.proving import Theorem, below, every, lemmas, prove


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(- $a (- $b $c))", "a − (b − c)"),
        ("(- (- $a $b) $c)", "a − b − c"),
        ("(* (+ $a 1) (div $b 2))", "(a + 1) · (b div 2)"),
        ("(/ 1.0 (* $a $b))", "1 / (a · b)"),
        ("(* (to_real (+ $a 1)) (- 0.0 2.0))", "(a + 1) · (−2)"),
        ("(= (< $a $b) $c)", "(a < b) = c"),
        ("(not (= $a $b))", "¬(a = b)"),
        ("(or (and $a $b) (or $c $d))", "(a ∧ b) ∨ c ∨ d"),
        ("(=> (=> $a $b) (=> $c $d))", "(a ⇒ b) ⇒ (c ⇒ d)"),
        ("(+ (ite $a 1 0) 2)", "(if a then 1 else 0) + 2"),
        ("(and (>= $a 0) (< $b $n))", "a ≥ 0 ∧ b < n"),
        ("(forall (?x.1) (=> (and (>= ?x.1 0) (< ?x.1 $m)) ($f ?x.1 $x)))", "∀ x′ < m: f(x′, x)"),
        ("(exists (?y.1) (=> (and (>= ?y.1 0) (< ?y.1 $m)) $a))", "∃ y: 0 ≤ y < m ⇒ a"),
        ("(forall (?y.1) (=> (and (>= ?y.1 1) (< ?y.1 $m)) $a))", "∀ y: y ≥ 1 ∧ y < m ⇒ a"),
        ("(and (forall (?y.1) $a) $b)", "(∀ y: a) ∧ b"),
        ("(and $a", "(and $a"),
        ("())", "())"),
    ],
)
def test_notation(text, expected):
    assert written(text) == expected


def test_only_a_sum_is_written_as_one():
    text = "(ite (<= ?n.1 0) 0 (+ ($f (- ?n.1 1)) ($g {})))"
    assert equation("$f", text.format("(- ?n.1 1)"), ["?n.1"]) == "f(n) := Σ i < n: g(i)"
    for other in ("?n.1", "($f (- ?n.1 1))"):
        assert "Σ" not in equation("$f", text.format(other), ["?n.1"])


def test_a_long_formula_is_broken_at_its_connectives():
    lines = written(f"(and {' '.join(f'(< $first{i} $last{i})' for i in range(9))})").splitlines()
    assert lines[:2] == ["first0 < last0", "∧ first1 < last1"]
    assert max(map(len, lines)) <= WIDTH


@pytest.fixture(scope="module")
def result():
    def argument(proof):
        n, k, c = map(proof.constant, "nkc")
        is_pure = proof.function("is_pure", 2, sort="Bool")
        pure = proof.count("pure", lambda t, c: is_pure(t, c))
        proof.premise("there are targets", n >= 0)
        proof.goal("the count is bounded", every(k, lambda c: pure(n, c) <= n))
        proof.foil("it is smaller", every(k, lambda c: pure(n, c) < n))
        with proof.suppose("c is a cluster", below(c, k)):
            bounded = proof.use(lemmas.sum_at_most["Int"], total=pure.at(c), most=1)
            one = proof.step("each counts once", pure(n, c) <= n, by=[bounded])
        proof.conclude(by=[one.for_all(c)])

    return prove(Theorem("counting/all", argument, statement="At most all.", tie=None))


def test_a_page_has_the_statement_and_what_each_step_cites(result):
    text = " ".join(unescape(re.sub("<[^>]*>", " ", html(Results([result])))).split())
    for words in (
        "P1 there are targets n ≥ 0",
        "∀ c < k: pure(n, c) ≤ n",
        "pure(i, j) := Σ x < i: if is_pure(x, j) then 1 else 0",
        "2 each counts once by P1, 1 Suppose that c is a cluster: 0 ≤ c < k",
        "A1: sum_at_most: so is the sum, with",
        "most := 1",
        "2: each counts once, for all c",
        "itself, by induction, where n is smaller",
    ):
        assert words in text


def test_the_terminal_gives_a_lemma_one_line(result):
    lines = list(view_of(result.proof).terminal())
    assert "  1. an instance of sum_at_most (by A1)" in lines
    assert "  A. sum_at_most, in 1 step" in lines


@pytest.mark.parametrize(
    "change", [{"steps": []}, {"goal": "(("}, {"symbols": {"$n": ""}}, {"assumptions": {}}]
)
def test_an_edited_proof_can_still_be_drawn(result, change):
    derivation = structs.replace(result.proof.derivation, **change)
    edited = structs.replace(result, proof=structs.replace(result.proof, derivation=derivation))
    assert "At most all." in html(Results([edited]))
