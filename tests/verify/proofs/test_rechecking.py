"""Saved proofs, confirmed by cvc5."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from clusterproof.reports.files import to_json
from clusterproof.reports.records import Results
from clusterproof.verify.proofs.harness import Obligation
from clusterproof.verify.proofs.proving import prove
from clusterproof.verify.proofs.theorems import THEOREMS
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck import proof
from clusterproof.verify.recheck.results import exit_code

ID = "generic/alpha-inequality"


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "proof.json"
    path.write_bytes(to_json(Results([prove(THEOREMS[ID])])))
    return path


def rechecked(path):
    report = recheck(path)
    return exit_code(report), " ".join(f"{f.status}: {f.detail}" for _, fs in report for f in fs)


def edit(path, change):
    content = json.loads(path.read_text())
    change(content["results"][0])
    path.write_text(json.dumps(content))


@pytest.mark.parametrize("id", THEOREMS)
def test_cvc5_discharges_every_obligation(id):
    cvc5 = pytest.importorskip("cvc5")
    answers = {each.name: proof._answer(cvc5, each.smtlib()) for each in THEOREMS[id].obligations()}
    assert set(answers.values()) == {"unsat"}, answers


def test_check_saves_what_recheck_confirms(cli):
    pytest.importorskip("cvc5")
    checked = cli("check", "disjunctions/theorem-2", "--save", "proof.json")
    assert (checked.code, checked.out.split()[0]) == (0, "proved")
    outcome = cli("recheck", "proof.json")
    assert outcome.code == 0
    assert "discharges each of them" in outcome.out


@pytest.mark.parametrize(
    "change",
    [
        lambda result: result["proof"]["obligations"].pop(),
        lambda result: result["proof"]["obligations"].clear(),
        lambda result: result["proof"]["obligations"][0].update(smtlib="(assert false)(check-sat)"),
        lambda result: result["proof"].update(statement="Everything is true."),
        lambda result: result["proof"].update(premises=[]),
        lambda result: result["proof"].update(name="mine/theorem"),
        lambda result: result.update(id="intervals/theorem-1"),
        lambda result: result.update(verdict="refuted"),
    ],
)
def test_an_edited_proof_fails(saved, change):
    edit(saved, change)
    code, findings = rechecked(saved)
    assert code == 1
    assert "confirmed" not in findings


def test_without_cvc5_it_says_what_was_not_run(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "cvc5", None)
    code, findings = rechecked(saved)
    assert code == 3
    assert "not run: deciding the 2 stored obligations, which needs cvc5" in findings


def test_cvc5_giving_up_confirms_nothing(saved, monkeypatch):
    pytest.importorskip("cvc5")
    monkeypatch.setattr(proof, "_answer", lambda *_: "unknown (TIMEOUT)")
    code, findings = rechecked(saved)
    assert code == 3
    assert "discharges" not in findings


def test_cvc5_catches_an_obligation_that_z3_let_through(saved, monkeypatch):
    pytest.importorskip("cvc5")
    false = Obligation("false", False)
    monkeypatch.setitem(THEOREMS, ID, replace(THEOREMS[ID], argument=lambda _: [false]))
    stored = [{"name": "false", "smtlib": false.smtlib()}]
    edit(saved, lambda result: result["proof"].update(obligations=stored, premises=[]))
    code, findings = rechecked(saved)
    assert code == 1
    assert "cvc5 finds that this obligation does not hold" in findings


def test_rechecking_a_proof_loads_neither_z3_nor_an_oracle(saved):
    code = (
        "import sys, pathlib; from clusterproof.verify.questions.recheck import recheck;"
        "recheck(pathlib.Path(sys.argv[1]));"
        "assert not [name for name in sys.modules if name == 'z3' or 'verify.game.engines' in name]"
    )
    subprocess.run([sys.executable, "-c", code, saved], check=True, timeout=120)
