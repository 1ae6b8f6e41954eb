"""Confirming a saved proof: it must be the product's own, and a second solver must agree."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from clusterproof.reports.mathematics import unmarked
from clusterproof.reports.records import Result
from clusterproof.reports.records.proof import Proof, Script
from clusterproof.verify.proofs.theorems import THEOREMS
from clusterproof.verify.recheck.findings import Code, Finding
from clusterproof.verify.recheck.kernel import Wrong

MILLISECONDS = 60_000
"""The most time for one obligation."""


def recheck(result: Result, proof: Proof, code: Code) -> Iterator[Finding]:
    if (theorem := THEOREMS.get(proof.name)) is None:
        raise Wrong(f"the product has no proof called {proof.name}")
    if (result.id, result.verdict) != (proof.name, "proved"):
        raise Wrong(f"a proof of {proof.name} does not make {result.id} {result.verdict}")
    # Only what is generated here reaches the solver, never text from the file.
    scripts = theorem.scripts()
    stored = _content(proof.statement, proof.premises, proof.obligations)
    if stored != _content(theorem.statement, theorem.premises(), scripts):
        raise Wrong(f"the stored statement and obligations are not those of {proof.name}")
    these = f"the {len(scripts)} stored obligations"
    yield Finding("confirmed", f"{these} are the product's own for: {theorem.statement}")
    try:
        cvc5 = import_module("cvc5")
    except ImportError:
        advice = "install it with pip install cvc5"
        yield Finding("not run", f"deciding {these}, which needs cvc5; {advice}")
        return
    undecided = 0
    for script in scripts:
        answer = _answer(cvc5, script.smtlib)
        if answer == "sat":
            raise Wrong(f"cvc5 finds that this obligation does not hold: {script.name}")
        if answer != "unsat":
            undecided += 1
            yield Finding("not run", f"cvc5 answers {answer} on the obligation: {script.name}")
    if not undecided:
        yield Finding("confirmed", f"cvc5 {cvc5.__version__} discharges each of them")
    yield Finding("not certified", "the tie to the code and the guards, which `check` runs")
    if result.claim is not None:
        yield Finding("not certified", f"that the claim says no more: {result.claim.statement}")


def _content(statement: str, premises: list[str], scripts: list[Script]) -> tuple[object, ...]:
    """The words as they read, however their mathematics is marked, and the scripts as they are."""
    obligations = [(unmarked(script.name), script.smtlib) for script in scripts]
    return unmarked(statement), list(map(unmarked, premises)), obligations


def _answer(cvc5: Any, script: str) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(MILLISECONDS))
    solver.setOption("enum-inst", "true")  # when no pattern matches, try the terms at hand
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return " ".join(output.split())
