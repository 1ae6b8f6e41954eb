"""The one door to cvc5, which decides again what z3 has decided."""

from importlib import import_module
from typing import Any

from clusterproof.verify.core.budget import remaining, tick
from clusterproof.verify.recheck.findings import NotRun

PATIENCE = 60
"""The most seconds for one query, unless the user's time limit is nearer."""


def version() -> str:
    return str(_cvc5().__version__)


def answer(smtlib: str, seconds: float = PATIENCE, **options: str) -> str:
    """`sat`, `unsat` or something else. The script must be ours, and never text from a file."""
    cvc5 = _cvc5()
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(max(1, int(1000 * min(seconds, remaining())))))
    for name, value in options.items():
        solver.setOption(name.replace("_", "-"), value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, smtlib, "query")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    tick()
    return " ".join(output.split())


def _cvc5() -> Any:
    try:
        return import_module("cvc5")
    except ImportError:
        raise NotRun("it needs cvc5; install that with pip install cvc5") from None
