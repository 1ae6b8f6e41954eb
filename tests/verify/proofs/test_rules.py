"""The kernel's rules: each allows a sound use, and refuses the classic unsound one."""

import pytest
from msgspec.structs import replace

from clusterproof.reports.records.proof import Binding, Citation, Derivation, Step
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.lemmas import sum_at_most
from clusterproof.verify.proofs.logic import below, every, some
from clusterproof.verify.questions.proof import satisfiable
from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.proof import obligations
from tests.verify.proofs.support import follows

SYMBOLS = {"$n": "I", "$c": "I", "$f": "II", "$g": "II"}


def proves(*steps, definitions=(), symbols=SYMBOLS, premises=(), **assumptions):
    derivation = Derivation(
        goal=steps[-1].formula,
        symbols=symbols,
        definitions=list(definitions),
        assumptions=assumptions,
        steps=list(steps),
    )
    return not any(satisfiable(each.smtlib) for each in obligations(derivation, premises))


def step(name, formula, *cites, supposes=(), induction=None):
    cites = [Citation(name=each) if isinstance(each, str) else each for each in cites]
    return Step(name=name, formula=formula, cites=cites, supposes=supposes, induction=induction)


def let(symbol, body, *variables):
    return Binding(symbol=symbol, variables=list(variables), body=body)


def at(name, *values, variables=()):
    return Citation(name=name, values=list(values), variables=list(variables))


@pytest.mark.parametrize("cited", ["a", "b", "nothing"])
def test_a_step_cites_only_what_is_earlier(cited):
    with pytest.raises(Wrong, match=f"“a” cites “{cited}”, no earlier step"):
        proves(step("a", "false", cited), step("b", "false", "a"))


def test_only_a_premise_may_be_assumed():
    assumed = step("a", "(> $n 0)", "h", supposes=["h"])
    assert proves(assumed, premises=["h"], h="(> $n 0)")
    with pytest.raises(Wrong, match="more than the premises"):
        proves(assumed, h="(> $n 0)")
    assert not proves(step("a", "(> $n 0)", "h"), h="(> $n 0)")
    assert not proves(assumed, step("b", "(> $n 0)", "a"), h="(> $n 0)")
    assert proves(assumed, step("b", "(=> (> $n 1) (> $n 0))", "a"), h="(> $n 0)")


def test_what_is_known_of_a_constant_limits_its_instances():
    known = step("a", "(> $n 0)", "h", supposes=["h"])
    for citation in (at("a", let("$n", "0")), at("a", let("$n", "?x"), variables=["?x"])):
        absurd = step("b", "false", citation, supposes=["h"])
        assert not proves(known, absurd, premises=["h"], h="(> $n 0)")


def test_a_definition_limits_instances_too():
    definitions = [[let("$f", "(+ ?x $n)", "?x")], [let("$c", "($f 0)")]]
    known = step("a", "(= $c $n)", "$c", "$f")
    for value in (let("$n", "(+ $n 1)"), let("$c", "(+ $n 1)")):
        assert not proves(
            known, step("b", "(< $n $c)", at("a", value), "a"), definitions=definitions
        )
    follow = let("$n", "3"), let("$f", "(+ ?x 3)", "?x"), let("$c", "3")
    assert proves(known, step("b", "(= 3 3)", at("a", *follow)), definitions=definitions)


def test_an_instance_captures_no_variable():
    known = step("a", "(exists (?x) (distinct ?x $n))")
    assert not proves(known, step("b", "false", at("a", let("$n", "?x"), variables=["?x"])))


@pytest.mark.parametrize("value", ["(/ 1.0 2.0)", "?free", "$unknown", "true"])
def test_an_instance_keeps_the_sort(value):
    known = step("a", "(or (<= $n 0) (>= $n 1))")
    with pytest.raises(Wrong, match="unknown, or is given the wrong sorts"):
        proves(known, step("b", "false", at("a", let("$n", value))))


def test_induction_needs_a_smaller_natural_number():
    twice = [[let("$f", "(ite (<= ?x 0) 0 (+ ($f (- ?x 1)) 2))", "?x")]]
    less = at("a", let("$n", "(- $n 1)"))
    even = step("a", "(=> (>= $n 0) (= ($f $n) (* 2 $n)))", "$f", less, induction="$n")
    assert proves(even, definitions=twice)
    assert not proves(step("a", "(< $n 0)", "a", induction="$n"))
    assert not proves(step("a", "false", less, induction="$n"))
    with pytest.raises(Wrong, match="no earlier step"):
        proves(replace(even, induction=None), definitions=twice)


@pytest.mark.parametrize(
    "definitions",
    [
        [[let("$c", "(+ $c 1)")]],
        [[let("$c", "(+ $n 1)")], [let("$n", "$c")]],
        [[let("$c", "(+ $n 1)"), let("$n", "$c")]],
        [[let("$c", "0")], [let("$c", "1")]],
        [[let("$c", "(/ 1.0 2.0)")]],
        [[let("$c", "?x")]],
        [[let("+", "0", "?x", "?y")]],
        [[let("$f", "(+ ($f (- ?x 1)) 1)", "?x")]],
        [[let("$f", "(ite (<= ?x 0) 0 (+ ($f ?x) 1))", "?x")]],
        [[let("$f", "(ite (<= ?x 0) ($f (- ?x 1)) 0)", "?x")]],
        [[let("$f", "(ite (<= ?x 0) 0 ($f (- ?x 10)))", "?x")]],
        [[let("$f", "(ite (<= $n 0) 0 ($f (- $n 1)))", "?x")]],
        [[let("$f", "(ite (<= ?x 0) 0 (ite (exists (?x) (= ($f (- ?x 1)) 1)) 0 1))", "?x")]],
        [
            [let("$f", "(ite (<= ?x 0) 0 (+ ($g (- ?x 1)) 1))", "?x")],
            [let("$g", "($f (+ ?x 1))", "?x")],
        ],
    ],
)
def test_a_definition_cannot_assert_anything(definitions):
    with pytest.raises(Wrong, match=r"in a circle|defined twice|wrong sorts"):
        proves(step("a", "true"), definitions=definitions)


@pytest.mark.parametrize(
    ("formula", "symbols"),
    [
        ("true))(exit", {}),
        ("(exit)", {}),
        ("()", {}),
        ("((true))", {}),
        ("(forall (|x|) true)", {}),
        ("(forall ?x true)", {}),
        ("(forall () true)", {}),
        ("(forall (?x) true true)", {}),
        ("(not " * 5000 + "true" + ")" * 5000, {}),
        ("true", {"$x () Int)(exit": "I"}),
        ("false", {"false": "B"}),
        ("true", {"$x": ".*"}),
    ],
    ids=lambda value: str(value)[:24],
)
def test_only_formulas_reach_the_solver(formula, symbols):
    with pytest.raises(Wrong):
        proves(step("a", formula), symbols=symbols)


def test_a_witness_may_be_taken_for_each_index():
    proof = Argument()
    n, likes = proof.constant("n"), proof.function("likes", 2, sort="Bool")
    proof.premise("each likes one", every(n, lambda x: some(n, lambda y: likes(x, y))))
    friend, chosen = proof.witness("friend", n, lambda y, x: likes(x, y))
    proof.goal("each likes its friend", every(n, lambda x: likes(x, friend(x))))
    proof.conclude(by=[chosen])
    assert follows(proof)


def test_a_lemma_on_sums_serves_a_family_of_counts():
    proof = Argument()
    n, k, c = map(proof.constant, "nkc")
    holds = proof.function("holds", 2, sort="Bool")
    count = proof.count("count", holds)
    proof.premise("there are targets", n >= 0)
    proof.goal("no count is above n", every(k, lambda c: count(n, c) <= n))
    with proof.suppose("c is a cluster", below(c, k)):
        bounded = proof.use(sum_at_most["Int"], total=count.at(c), most=1)
        one = proof.step("its count is not", count(n, c) <= n, by=[bounded])
    proof.conclude(by=[one.for_all(c)])
    assert follows(proof)
