"""Confirming a plain example, by putting it to the predicate of its claim."""

from collections.abc import Iterator

from clusterproof.reports.records import Example, Result
from clusterproof.verify.inputs.code import blamed
from clusterproof.verify.inputs.parameters import restored
from clusterproof.verify.recheck.findings import Code, Finding, Wrong


def recheck(result: Result, example: Example, code: Code) -> Iterator[Finding]:
    if example.holds == (result.verdict == "refuted"):
        raise Wrong(f"such an example does not make the verdict {result.verdict}")
    if example.predicate is None:
        yield Finding("not certified", "the example, which comes with no predicate to put it to")
        return
    name = example.predicate.rpartition(":")[2]
    predicate = code.resolve(example.predicate)
    with blamed(name):
        holds = bool(predicate(**restored(example.parts)))
    if holds != example.holds:
        raise Wrong(f"{name} is {holds} on the stored example")
    yield Finding("confirmed", f"{name} is {holds} on the stored example")
