"""Confirming that a function reaches partitions, by running it on the input stored for each."""

from collections.abc import Iterator

from clusterproof.algorithms.axioms.shape import Richness
from clusterproof.algorithms.partitions import canonical
from clusterproof.reports import wording
from clusterproof.reports.records import Result
from clusterproof.reports.records.violation import Reach
from clusterproof.verify.axioms.domains import coincide, in_domain
from clusterproof.verify.axioms.subject import Misbehaved
from clusterproof.verify.axioms.trials import MOST_RICH
from clusterproof.verify.recheck.findings import Code, Finding
from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.violation import stored_axiom, stored_input, stored_subject


def recheck(result: Result, reach: Reach, code: Code) -> Iterator[Finding]:
    axiom = stored_axiom(result, reach.axiom, Richness, code)
    subject = stored_subject(result, reach.function, code)
    if not 2 <= reach.n <= MOST_RICH:
        raise Wrong(f"richness is checked on 2 to {MOST_RICH} points, not {reach.n}")
    required, reached = set(axiom.required(reach.n, subject.k)), set()
    for entry in reach.reached:
        x, clusters = stored_input(entry.input, subject.form), canonical(entry.clusters)
        if coincide(x, subject.form) and subject.domain != "nonnegative":
            raise Wrong("two points of a stored input coincide")
        if subject.form != "coordinates" and not in_domain(x, subject.domain):
            raise Wrong(f"a stored input is not {subject.domain}")
        try:
            if clusters not in required or subject(x, subject.k) != clusters:
                raise Wrong(f"the stored input does not give {wording.clustering(clusters)}")
        except Misbehaved as error:
            raise Wrong(str(error)) from None
        reached.add(clusters)
    missing = set(map(canonical, reach.missing))
    if reach.required != len(required) or not missing <= required - reached:
        raise Wrong("the stored partitions are not those that the axiom asks for")
    if bool(result) != (reached == required):
        raise Wrong(f"{len(reached)} of {len(required)} partitions do not make it {result.verdict}")
    if reached:
        share = f"{len(reached):,} of the {len(required):,} partitions of {reach.n} points"
        yield Finding("confirmed", f"{subject.name} reaches {share}")
    if result.verdict == "refuted":
        yield Finding("not certified", "that no input gives the others, which rests on the search")
