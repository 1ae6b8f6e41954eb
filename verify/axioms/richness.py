"""Deciding richness. An input for each partition confirms it, and only symbols can refute it."""

from msgspec.structs import replace

from clusterproof.algorithms.axioms.shape import Richness
from clusterproof.reports import wording
from clusterproof.reports.records import Result
from clusterproof.reports.records.violation import Reach, Reached
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.axioms.domains import stored
from clusterproof.verify.axioms.engines.symbolic.engine import PATIENCE, TRUSTED, patiently
from clusterproof.verify.axioms.engines.symbolic.space import Escape
from clusterproof.verify.axioms.trials import MOST_RICH
from clusterproof.verify.axioms.witnesses import lists

_MOST_MISSING = 100


def decide_richness(question: AxiomsCell, axiom: Richness, name: str) -> Result:
    subject, n = question.probe.subject, question.richness_size
    result = question.placeholder(axiom.name)
    if n > MOST_RICH:
        return replace(result, reason=f"richness is checked on at most {MOST_RICH} points")
    required = list(axiom.required(n, subject.k))
    inputs = {}
    if question.oracle != "symbolic":
        # Those with k clusters come first, as the survey gives up after enough misses.
        wanted = sorted(required, key=lambda partition: len(partition) != subject.k)
        inputs = question.sampler(question.probe).survey(n, wanted)
    oracle, notes, unreachable = "sampling", [], []
    if question.oracle != "sampling" and not all(partition in inputs for partition in required):
        try:
            patience = PATIENCE if question.oracle == "auto" else None
            behaviour = patiently(lambda: question.symbolic.behaviour(n), patience)
            if not inputs.keys() <= behaviour.tree.outputs:
                raise Escape("it answers differently on numbers and on symbols")
        except Escape as escape:
            if question.oracle == "symbolic":
                raise
            notes = [] if subject.is_estimator else [f"Symbols cannot decide it, as {escape}."]
        else:
            oracle, inputs = "symbolic", behaviour.inputs | inputs
            unreachable = [p for p in required if p not in behaviour.tree.outputs]
    reached = [p for p in required if p in inputs and subject(inputs[p], subject.k) == p]
    missing = unreachable or sorted(set(required) - set(reached))
    result = result.covering(
        f"{question.inputs} on {n} points",
        oracle=oracle,
        cases=len(required),
        notes=notes,
        witness=Reach(
            axiom=name,
            function=subject.record,
            n=n,
            required=len(required),
            reached=[Reached(input=stored(inputs[p]), clusters=lists(p)) for p in reached],
            missing=list(map(lists, missing[:_MOST_MISSING])),
        ),
    )
    if not missing:
        return replace(result, verdict="verified")
    share = f"{len(missing):,} of the {wording.counted(len(required), 'partitions')}"
    if not unreachable:
        return replace(result, reason=f"sampling never saw {share}, and cannot refute richness")
    return result.covering(
        question.all_inputs({n: behaviour.paths}),
        verdict="refuted",
        reason=f"no input gives {share}",
        trusted=[] if subject.built_in else [TRUSTED],
    )
