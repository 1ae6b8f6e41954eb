"""Confirming a plain example, by putting it to the predicate of its claim."""

import inspect
from collections.abc import Iterator
from typing import Any

from clusterproof.reports.records import Example, Result
from clusterproof.verify.inputs.code import blamed, load
from clusterproof.verify.inputs.parameters import restored
from clusterproof.verify.recheck.findings import Code, Finding, Wrong

_OURS = "clusterproof.verify.claims.statements."


def recheck(result: Result, example: Example, code: Code) -> Iterator[Finding]:
    if example.predicate is None:
        yield Finding("not certified", "the example, which comes with no predicate to put it to")
        return
    name = example.predicate.rpartition(":")[2]
    if example.holds == (result.verdict == "refuted"):
        raise Wrong(f"such an example does not make the verdict {result.verdict}")
    predicate = _predicate(example.predicate, code)
    with blamed(name):
        holds = bool(predicate(**restored(example.parts)))
    if holds != example.holds:
        raise Wrong(f"{name} is {holds} on the stored example")
    yield Finding("confirmed", f"{name} is {holds} on the stored example")


def _predicate(name: str, code: Code) -> Any:
    if not name.startswith(_OURS) or not name[len(_OURS) :].replace(":", "", 1).isidentifier():
        return code.resolve(name)
    # Only a predicate that a module of claims defines, and nothing that it merely imports.
    found = load(name)
    ours = inspect.isfunction(found) and found.__module__ == name.partition(":")[0]
    if not ours or found.__annotations__.get("return") is not bool:
        raise Wrong(f"{name} is not a predicate")
    return found
