"""A learner or a construction, its claims and its proof name each other in their docstrings."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

from clusterproof.verify.core.catalog import ADVERSARIES, FUNCTIONS, LEARNERS

ROOT = Path(__file__).parents[1]
SHARED = {"__init__.py", "adversary.py", "consistent.py", "strategy.py"}
BUILT_IN = LEARNERS.homes | ADVERSARIES.homes | FUNCTIONS.homes


def modules(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).glob("*.py"))
    return {path.relative_to(ROOT).as_posix() for path in paths if path.name not in SHARED}


CODE = modules("algorithms/learners", "lowerbounds")
CLAIMS = modules("verify/claims/statements")
PROOFS = modules("verify/proofs/theorems")


@cache
def tree(module):
    return ast.parse((ROOT / module).read_text("utf-8"))


@cache
def uses(module):
    """The modules that it imports, or calls by a built-in name."""
    found = set()
    for node in ast.walk(tree(module)):
        if isinstance(node, ast.ImportFrom):
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Constant) and node.value in BUILT_IN:
            found.add(BUILT_IN[node.value].partition(":")[0])
    return {name.removeprefix("clusterproof.").replace(".", "/") + ".py" for name in found}


def related(module):
    pairs = {(claims, proof) for claims in CLAIMS for proof in uses(claims) & PROOFS}
    pairs |= {(claims, code) for claims, proof in pairs for code in uses(proof) & CODE}
    pairs |= {(user, code) for user in CLAIMS | PROOFS for code in uses(user) & CODE}
    return {other for pair in pairs if module in pair for other in pair} - {module}


@pytest.mark.parametrize("module", sorted(CODE | CLAIMS | PROOFS))
def test_a_docstring_names_just_the_related_modules(module):
    assert set(re.findall(r"[\w/]+\.py\b", ast.get_docstring(tree(module)))) == related(module)


def test_every_learner_construction_and_proof_has_a_claim():
    assert CODE
    assert PROOFS
    assert [module for module in CODE | PROOFS if not related(module) & CLAIMS] == []
