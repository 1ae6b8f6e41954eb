"""Loading the paths of a predicate for the kernel, which confirms it for all positive distances."""

from collections.abc import Iterator

from clusterproof.reports.records import Result
from clusterproof.reports.records.paths import PredicatePaths
from clusterproof.verify.axioms.coverage import sizes_in_words
from clusterproof.verify.core.budget import ticking
from clusterproof.verify.inputs.code import blamed
from clusterproof.verify.recheck.axiom_paths import TRUSTED
from clusterproof.verify.recheck.findings import Code, Finding
from clusterproof.verify.recheck.kernel import Wrong, paths
from clusterproof.verify.recheck.matrices import solver, stored_matrix, with_ties


def recheck(result: Result, certificate: PredicatePaths, code: Code) -> Iterator[Finding]:
    if result.verdict != "verified":
        raise Wrong(f"such paths do not make the verdict {result.verdict}")
    # A part of a claim has no id, so it cannot pass for an axiom.
    if result.question is not None or (result.claim is None and result.id):
        raise Wrong("the paths of a predicate answer no question, and serve only a claim")
    name, sizes = certificate.predicate.rpartition(":")[2], sorted(certificate.inputs)
    if not sizes or result.parameters != {"predicate": name, "points": sizes_in_words(sizes)}:
        raise Wrong("the paths are for another predicate or other sizes than the result")
    if result.cases != sum(map(len, certificate.inputs.values())):
        raise Wrong(f"the result counts {result.cases} paths, and the certificate does not")
    predicate = code.resolve(certificate.predicate)
    holds = blamed(name)(lambda d: bool(predicate(d)))
    for n in sizes:
        inputs = [stored_matrix(entries, n) for entries in certificate.inputs[n]]
        found = [paths.follow(holds, x) for x in ticking(inputs)]
        on_numbers = map(holds, ticking([*inputs, *with_ties(inputs)]))
        if not (all(path.output for path in found) and all(on_numbers)):
            raise Wrong(f"{name} is false of an input on {n} points")
        paths.require_cover(found, n, "any", solver)
    covered = f"all positive distances on {sizes_in_words(sizes)} points"
    yield Finding("confirmed", f"the predicate {name} is true of {covered}")
    yield Finding("trusted", TRUSTED)
