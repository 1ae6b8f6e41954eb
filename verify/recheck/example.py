"""Confirming a plain example, by putting it to the predicate of its claim."""

from collections.abc import Iterator

from clusterproof.reports.records import Example, Result
from clusterproof.verify.core.budget import Limits, Stopped, within
from clusterproof.verify.inputs.code import blamed
from clusterproof.verify.inputs.parameters import restored
from clusterproof.verify.recheck.findings import ENUMERATION, Code, Finding
from clusterproof.verify.recheck.kernel import Wrong

_NO_SEARCH = Limits(timeout=1e-12)
"""Every engine watches the time, so with none a predicate cannot turn to one."""


def recheck(result: Result, example: Example, code: Code) -> Iterator[Finding]:
    if example.holds == (result.verdict == "refuted"):
        raise Wrong(f"such an example does not make the verdict {result.verdict}")
    if example.predicate is None:
        yield Finding("not certified", ENUMERATION)
        return
    name = example.predicate.rpartition(":")[2]
    predicate = code.resolve(example.predicate)
    try:
        holds = within(_NO_SEARCH, blamed(name)(lambda: bool(predicate(**restored(example.parts)))))
    except Stopped:
        yield Finding("not certified", f"the example, since {name} rests on a search")
        return
    if holds != example.holds:
        raise Wrong(f"{name} is {holds} on the stored example")
    yield Finding("confirmed", f"{name} is {holds} on the stored example")
