"""Proofs in a user's own file: edits of examples/peeling.py, and of a short argument on sums."""

import json
import re
import sys
import time
from functools import cache
from itertools import chain
from pathlib import Path

import pytest

from clusterproof.algorithms import BadInput
from clusterproof.reports.files import to_json
from clusterproof.verify import check_claims
from clusterproof.verify.core import budget
from clusterproof.verify.core.solver import GaveUp, Solver
from clusterproof.verify.proofs import counterexample
from clusterproof.verify.proofs.answers import Answers
from clusterproof.verify.questions import proof as proving
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck import proof as rechecking
from clusterproof.verify.recheck.results import exit_code
from clusterproof.verify.testing import Undecided, assert_holds

PEELING = (Path(__file__).parents[3] / "examples" / "peeling.py").read_text("utf-8")

SUMS = """
from dataclasses import replace
from fractions import Fraction
from msgspec import structs
from clusterproof.verify import claim, for_all
from clusterproof.verify.proving import *

def argument(proof):
    n = proof.constant("n")
    odd = proof.sum("odd", lambda i: 2 * i + 1)
    proof.premise("n is natural", n >= 0)
    proof.goal("the sum is a square", odd(n) == n * n)
    proof.foil("the sum is n", odd(n) == n)
    square = proof.step("by induction", odd(n) == n * n, by=[odd], induction=n)
    proof.conclude(by=[square])

SQUARES = Theorem("mine/squares", argument, statement="Odd numbers add up to squares.", tie=None)

def search(holds=True):
    return for_all([{"n": 1}], lambda n: holds, "One case.")

@claim("mine/squares", "The first odd numbers add up to a square.", verdict="proved")
def squares():
    return prove(SQUARES)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(proving, "FIRST_TRY", 0.5)


def written(source, *edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new, 1)
    Path("mine.py").write_text(source, "utf-8")
    return source


def checked(source, *edits, **options):
    written(source, *edits)
    return check_claims(claims="mine.py", **options)[0]


def unknown(source, *edits, **options):
    result = checked(source, *edits, **options)
    assert (result.verdict, result.proof) == ("unknown", None)
    return result


def rechecked(*code):
    report = recheck(Path("saved.json"), code)
    details = " ".join(f.detail for _, found in report for f in found if f.status != "trusted")
    return exit_code(report, strict=True), details


@cache
def certified():
    results = check_claims(claims="mine.py", certify=True)
    assert results[0].certification.certified
    return to_json(results)


@pytest.fixture
def saved():
    pytest.importorskip("cvc5")
    written(PEELING)
    Path("saved.json").write_bytes(certified())


# Proved, and only then


def test_a_claim_about_no_code_is_proved():
    result = assert_holds(checked(SUMS), at_least="proved")
    assert result.proof.tie == "It is about no code."


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("prove(replace(SQUARES, id='mine/other'))", "a proof of mine/other"),
        ("structs.replace(search(), verdict='proved')", "without a proof"),
        ("[search(), structs.replace(search(), verdict='proved')]", "without a proof"),
        ("[prove(SQUARES), prove(replace(SQUARES, id='mine/other'))]", "combines proofs"),
        ("structs.replace(prove(SQUARES), parts=[search(False)])", "does not hold"),
        (
            "structs.replace(r := prove(SQUARES), proof=structs.replace(r.proof, statement='All'))",
            "without a proof",
        ),
        ("prove(SQUARES, search(False))", "searched=result"),
        ("prove(SQUARES, searched=[search(False)])", "one result"),
    ],
)
def test_a_verdict_that_no_proof_of_the_claim_gave_is_refused(returned, message):
    with pytest.raises(BadInput, match=message) as refusal:
        checked(SUMS, "return prove(SQUARES)", f"return {returned}")
    assert "mine.py:2" in str(refusal.value)


def test_a_built_in_id_cannot_be_taken():
    with pytest.raises(BadInput, match="choose another id"):
        checked(SUMS.replace("mine/squares", "intervals/theorem-1"))


def test_a_proof_beside_a_search_of_something_else_is_only_verified():
    result = checked(SUMS, "return prove(SQUARES)", "return [prove(SQUARES), search()]")
    assert (result.verdict, result.standing) == ("verified", "refuted")


def test_a_search_beside_the_proof_refutes():
    result = checked(PEELING, '(bound="2*m - 3")', '(bound="m")', "2 * self.m - 3", "self.m")
    assert (result.verdict, result.proof) == ("refuted", None)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("n >= 0)", "both(n >= 0, n < 0))", "no small instance meets its premises"),
        ("    proof.goal", "    proof.premise('idle', n > -5)\n    proof.goal", "needs that idle"),
        ("odd(n) == n)", "odd(n) >= n)", "denies that the sum is n"),
        ("tie=None", "tie=lambda deep: 'They agree.'", "the tie compares nothing"),
        ("tie=None", "tie=lambda deep: compare(min, max, [], '')", "no case was compared"),
        ("tie=None", "tie=lambda deep: compare(dict, dict, [{}], '')", "with itself"),
        (
            "tie=None",
            "tie=lambda deep: compare(lambda n: n, lambda n: n * n, [{'n': 1}, {'n': 2}], '')",
            "at n=2 the code gives 4, the model 2",
        ),
    ],
)
def test_a_vacuous_or_untied_theorem_is_unknown(old, new, reason):
    assert reason in unknown(SUMS, old, new).reason


def test_a_tie_that_compares_is_quoted():
    tie = "tie=lambda deep: compare(lambda n: n * n, lambda n: n**2, [{'n': 3}] * 2, 'mine')"
    assert "all 2 cases of mine" in checked(SUMS, "tie=None", tie).proof.tie


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        (("for m in range(2, 7)", "for m in ()"), "no transition was compared"),
        (("for m in range(2, 7)", "for m in [2]"), "the tie compares no merge"),
        (("x > peeled, p + 1", "x > peeled + 1, p + 1"), "the learner has"),
        (("self.k == 2,", "self.k == 2, self.m < 4,"), "it is false that the target is two"),
        (("prove(THEOREM,", "prove(replace(THEOREM, tie=None),"), "does not follow Peeling"),
        (
            (
                "prove(THEOREM,",
                "prove(replace(THEOREM, tie=lambda _: compare(dict, list, [], '')),",
            ),
            "no case",
        ),
    ],
)
def test_a_machine_must_be_followed_beside_its_learner(edits, reason):
    imports = "from dataclasses import replace\nfrom clusterproof.verify.proving import compare\n"
    assert reason in unknown(imports + PEELING, *edits).reason


SINGLETONS = """
from typing import NamedTuple
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.verify import claim
from clusterproof.verify.proving import *

class Singletons:
    def start(self, instance):
        return tuple((x,) for x in range(instance.m))
    def propose(self, clusters):
        return clusters
    def update(self, clusters, request):
        rest = list(clusters)
        rest[request.first] += rest.pop(request.second)
        return tuple(rest)

class State(NamedTuple):
    size: Value
    at: Function

class Merging(Machine[State]):
    requests = ("merge",)
    def holds(self, state, p, x):
        return state.at(x) == p
    def start(self):
        return State(self.m, lambda x: x)
    def split(self, state, p):
        return state
    def merge(self, state, p, q):
        at = state.at
        return State(state.size - 1, lambda x: choose(at(x) == q, p, closing_up(q, at(x))))
    def invariant(self, state):
        at, label, m = state.at, self.label, self.m
        return {
            "pure": every(m, m, lambda x, y: implies(at(x) == at(y), label(x) == label(y))),
            "placed": both(state.size >= 1, every(m, lambda x: below(at(x), state.size))),
        }
    def rank(self, state):
        return state.size - 1
    def bound(self):
        return self.m - 1

lines = [intervals(4, k=2)]
T = learner_theorem("a", "m - 1", model=Merging, learner=Singletons(), instances=lines)
claim("a", "m - 1", verdict="proved")(lambda: prove(T))
"""


def test_a_learner_that_meets_only_merges_says_so():
    assert checked(SINGLETONS).verdict == "proved"
    assert "compares no split" in unknown(SINGLETONS, '    requests = ("merge",)\n', "").reason


def test_a_learner_may_be_a_class():
    assert checked(SINGLETONS, "learner=Singletons()", "learner=Singletons").verdict == "proved"


def test_a_named_learner_that_leaves_empty_clusters_is_proved_beside_its_search():
    # The ghosts number the clusters that are not empty.
    edits = {
        "learner=Singletons()": "learner='singletons'",
        "import claim": "import claim, worst_case",
        "prove(T)": "prove(T, searched=worst_case('singletons', 'intervals', m=5, k=2))",
        "    at: Function": "    at: Function\n    live: Value\n    slot: Function",
        "lambda x: x)": "lambda x: x, self.m, lambda i: i)",
        "state.size - 1, lambda x: choose(at(x) == q, p, closing_up(q, at(x)))": (
            "state.size, lambda x: choose(at(x) == q, p, at(x)), state.live - 1, "
            "lambda i: closing_up(state.slot(q), state.slot(i))"
        ),
        '"placed": both(state.size >= 1,': (
            '"apart": every(m, m, lambda x, y: '
            "implies(state.slot(at(x)) == state.slot(at(y)), at(x) == at(y))),"
            '"live": every(m, lambda x: below(state.slot(at(x)), state.live)),'
            '"placed": both(state.live >= 1,'
        ),
        "return state.size - 1": "return state.live - 1",
    }
    assert checked(SINGLETONS, *chain(*edits.items())).verdict == "proved"


OWN_CASE = """    @classmethod
    def case(cls, instance, target):
        return super().case(instance, target) | {"k": instance.k}

    def start(self"""


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        (("worst_case(peel,", "worst_case('singletons',"), "the searched learner has"),
        (
            (
                "return cluster[:1], cluster[1:]",
                "at = 1 if len(cluster) < 7 else 3\n    return cluster[:at], cluster[at:]",
            ),
            "the searched learner has ((0, 1, 2), (3, 4, 5, 6))",
        ),
        (("k=2, bound=bound", "k=[2, 3], bound='3*m'"), "false there that the target is two"),
        (
            ("k=2, bound=bound", "k=3, bound='3*m'", "    def start(self", OWN_CASE),
            "false there that the target is two",
        ),
        (("bound=bound", "count='splits', bound='m - 1'"), "is 3, which is weaker than m - 1 = 2"),
        (("bound=bound", "bound=bound, user=lambda *asked: paper_user(*asked)"), "paper's user"),
    ],
)
def test_the_search_must_be_about_what_is_proved(edits, reason):
    source = f"from clusterproof.algorithms.model import paper_user\n{PEELING}"
    result = unknown(source, "range(2, 11)", "range(3, 8)", "range(2, 7)", "[3]", *edits)
    assert result.reason.startswith("the proof does not cover the search beside it")
    assert reason in result.reason


def test_premises_that_cap_the_size_prove_nothing_of_all_sizes():
    assert "only small m" in unknown(PEELING, "self.k == 2,", "self.k == 2, self.m < 50,").reason


@pytest.mark.parametrize("name", ["may_split", "may_merge", "pure"])
def test_a_machine_cannot_narrow_the_legal_requests(name):
    with pytest.raises(BadInput, match=f"Peeling redefines {name}"):
        checked(PEELING, "    def start(", f"    def {name}(self, *_): ...\n    def start(")


def test_saying_that_there_are_no_splits_excuses_no_step():
    said = "class Peeling(Machine[State]):\n    requests = ('merge',)\n"
    edits = "class Peeling(Machine[State]):\n", said, "2 * (self.cut - state.peeled)", "self.cut"
    assert "a split lowers the ranking" in unknown(PEELING, *edits).reason


# Mistakes


@pytest.mark.parametrize(
    ("source", "old", "new", "at", "message"),
    [
        (SUMS, "n >= 0)", "n >= 0 and n < 9)", None, "no truth value"),
        (SUMS, "n >= 0)", "0 <= n < 9)", None, "no truth value"),
        (SUMS, "2 * i + 1", "1 if i == 0 else 2", None, "no truth value"),
        (SUMS, "2 * i + 1", "2 * i + 0.5", None, "0.5 is not exact"),
        (SUMS, "2 * i + 1", "i / 2", None, "use // or real"),
        (SUMS, "2 * i + 1", "[1, 3][i]", None, "no number in Python"),
        (SUMS, "2 * i + 1", "(i > 0) + 1", None, "is of sort Bool"),
        (SUMS, "2 * i + 1", "j", None, "NameError"),
        (SUMS, "odd(n) == n)", "odd(n, n) == n)", None, "odd takes 1 argument, not 2"),
        (
            SUMS,
            "n >= 0)",
            "every(n, lambda i, j: i < j))",
            None,
            "takes 2 arguments, but is given 1",
        ),
        (SUMS, "n >= 0)", "n + 1)", None, "not of sort Bool"),
        (SUMS, 'sum("odd"', 'sum("n"', None, "two different symbols are called n"),
        (SUMS, "by=[square]", "by=[]", "square = ", "no later step cites “by induction”"),
        (SUMS, "by=[square]", "by=[n > 0]", None, "only a fact or a defined function"),
        (SUMS, "by=[square]", "by=[proof.use(lemmas.sum_at_most)]", None, "choose its sort"),
        (
            SUMS,
            "by=[square]",
            "by=[proof.use(lemmas.pigeonhole, excuse=lambda i: i > 0)]",
            None,
            "in the value for excuse",
        ),
        (SUMS, "tie=None", "tie=None, small=[{'k': 1}]", None, "k, which is not an unknown"),
        (SUMS, "tie=None", "tie=lambda deep: True", None, "must return the sentence"),
        (PEELING, "both(peeled >= 0, ", "(peeled >= 0 and ", None, "no truth value"),
        (PEELING, "2 * self.m - 3", "17.0", "def bound", "in bound, 17.0 is not exact"),
        (PEELING, "return 2 * (self", "2 * (self", "def rank", "in rank, None is not a formula"),
        (PEELING, "lambda x: choose(x >", "lambda x, y: choose(x >", "def split", "arity of at"),
        (PEELING, "both(peeled >= 0, peeled <= self.cut)", "peeled", "def invar", "sort Bool"),
        (PEELING, '{"the target is two intervals": two}', "two", "def premises", "a dictionary"),
        (PEELING, "Machine[State]", "Machine", "def start", "Peeling(Machine[State])"),
        (PEELING, "def rank", "def ranking", "THEOREM = ", "rank"),
        (PEELING.replace("peeled", "m"), "", "", "def start", "the name m is used twice"),
        (
            PEELING.replace("peeled", "p"),
            "at, p = ",
            "at, _ = ",
            "def start",
            "name p is used twice",
        ),
        (PEELING, "learner=peel", "learner=3", "THEOREM = ", "start"),
    ],
    ids=lambda value: "" if value in (SUMS, PEELING) else str(value)[:24],
)
def test_a_mistake_is_placed(source, old, new, at, message):
    text = written(source, old, new)
    line = text[: source.index(old) if at is None else text.index(at)].count("\n") + 1
    with pytest.raises(BadInput) as refusal:
        check_claims(claims="mine.py")
    assert str(refusal.value).startswith(f"mine.py:{line}: ")
    assert message in str(refusal.value)


def test_a_mistake_is_one_line_and_exit_2(cli, tmp_path):
    written(SUMS, "n >= 0)", "n >= 0 and n < 9)")
    cli("check", "--claims", tmp_path / "mine.py").assert_refused("mine.py:11", "both")


# Steps that fail


def test_a_weak_invariant_gets_the_smallest_state_that_breaks_it():
    result = unknown(PEELING, "peeled <= self.cut", "peeled < self.cut")
    assert result.reason == "this step does not follow: on a split, peeling stops at the cut"
    assert result.notes[1:] == [
        "Given: m = 2, k = 2, label = [0, 1], member = {1: 1}",
        "State: size = 1, at = [0, 0], peeled = 0; proposal {0, 1}; rank 1",
        "Request: split {0, 1} at 0",
        "Next state: size = 2, at = [0, 1], peeled = 1; proposal {0} {1}; rank 0",
    ]
    with pytest.raises(Undecided, match="peeling stops at the cut"):
        assert_holds(result)


@pytest.mark.parametrize(
    ("old", "new", "step", "note"),
    [
        ("peeled >= 0,", "peeled >= 1,", "at the start, peeling", "Start: size = 1, at = [0, 0]"),
        ("2 * self.m - 3", "2 * self.m - 3 + choose(self.m > 6, -1, 0)", "starts within", "m = 7"),
        ("+ state.size - 2", "+ state.size - 3", "never negative", "rank -1"),
        (
            "2 * (self.cut - state.peeled) + state.size - 2",
            "self.cut - state.peeled",
            "a merge lowers",
            "Request: merge {0} at 0 with {1} at 1",
        ),
        ("below(at(x), size)", "at(x) == 0", "on a split, each point", "It fails at: x = 1"),
    ],
)
def test_each_kind_of_obligation_is_explained(old, new, step, note):
    result = unknown(PEELING, old, new)
    assert step in result.reason
    assert note in " ".join(result.notes)


def test_a_false_step_of_an_argument_gets_values_and_its_line():
    result = unknown(SUMS, '"by induction", odd(n) == n * n', '"by induction", odd(n) <= n + 1')
    assert result.notes[0] == "The step is at mine.py:14."
    assert result.notes[2:] == ["Given: n = 2", "Then: odd = [0, 1, 4]"]


def test_a_true_step_that_cites_too_little_gets_no_counterexample():
    result = unknown(SUMS, "by=[odd], ", "")
    assert "does not follow: by induction" in result.reason
    assert "may need to cite more" in result.notes[-1]


def test_a_model_that_evaluation_rejects_is_not_shown(monkeypatch):
    monkeypatch.setattr(counterexample.Counterexample, "_least", lambda *_: 0)
    result = unknown(PEELING, "peeled <= self.cut", "peeled < self.cut")
    assert not any(note.startswith("State") for note in result.notes)


@pytest.mark.parametrize(("limit", "why"), [("patience", "the solver"), ("time", "the time limit")])
def test_a_solver_that_stalls_names_the_step(monkeypatch, limit, why):
    real = Solver.satisfiable

    def satisfiable(self):
        if "33" in self._solver.sexpr():
            if limit == "patience":
                raise GaveUp("the solver found no answer")
            monkeypatch.setattr(budget, "monotonic", lambda: time.monotonic() + 1000)
        return real(self)

    monkeypatch.setattr(Solver, "satisfiable", satisfiable)
    hard = 'by=[square, proof.step("no square is 33", n * n != 33)]'
    result = unknown(SUMS, "by=[square]", hard, timeout=500)
    assert re.fullmatch(f"{why} .*, on the step “no square is 33”", result.reason)


def test_a_false_bound_with_no_search_beside_it_gets_a_run():
    result = unknown(PEELING, "2 * self.m - 3", "self.m")
    assert re.match("the run .* is longer than the model's bound, 4 at m = 4, for", result.reason)


# Saved proofs


def test_a_proof_that_cvc5_has_not_seen_is_not_certified(monkeypatch):
    monkeypatch.setitem(sys.modules, "cvc5", None)
    monkeypatch.setattr(rechecking, "CVC5_ANSWERS", Answers("sat", "unsat"))
    assert unknown(SUMS, certify=True).reason.startswith("z3 accepts the proof, but")


def test_a_saved_proof_needs_its_file(saved):
    assert rechecked("mine.py")[0] == rechecked("mine.py:THEOREM")[0] == 0
    code, details = rechecked()
    assert (code, "pass --code" in details) == (3, True)


@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ("2 * self.m - 3", "2 * self.m - 2", 1, "now states it"),
        ("self.k == 2,", "self.k == 2, self.m < 99,", 1, "premises and goal are not those"),
        ("peeled + 1)", "peeled + 2)", 1, "premises and goal are not those"),
        ("THEOREM.statement,", "'More.',", 1, "the stored claim is not worded as"),
        ("cluster[:1], cluster[1:]", "cluster[:-1], cluster[-1:]", 1, "the model is not the code"),
        ('"peeling/two-intervals"', '"peeling/other"', 3, "it needs the theorem"),
        ("@claim", "import copy\nTWIN = copy.copy(THEOREM)\n@claim", 3, "two theorems are called"),
        ("peeling stops at the cut", "another phrase", 0, "discharges each"),
    ],
)
def test_a_saved_proof_is_held_to_its_file_as_it_is_now(saved, old, new, code, message):
    written(PEELING, old, new)
    found, details = rechecked("mine.py")
    assert (found, message in details) == (code, True), details


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: r["proof"]["derivation"]["steps"].pop(2), "no earlier step"),
        (lambda r: r["proof"]["derivation"].update(goal="true"), "goal are not those"),
        (lambda r: r["proof"]["obligations"][0].update(smtlib=""), "not those of the steps"),
        (lambda r: r["proof"].pop("derivation"), "obligations are not those"),
        (lambda r: r["claim"].update(statement="All is true."), "not worded as"),
        (lambda r: r.update(id="peeling/three-intervals"), "does not make"),
    ],
)
def test_a_tampered_proof_fails(saved, change, message):
    content = json.loads(Path("saved.json").read_text("utf-8"))
    change(content["results"][0])
    Path("saved.json").write_text(json.dumps(content), "utf-8")
    code, details = rechecked("mine.py")
    assert (code, message in details) == (1, True), details
