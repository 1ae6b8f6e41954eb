"""Checking a theorem: z3 discharges its obligations, and fails to discharge its variants."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from clusterproof.reports.mathematics import unmarked
from clusterproof.reports.records import Result
from clusterproof.reports.records.proof import Proof
from clusterproof.verify.core.results import undecided
from clusterproof.verify.proofs.harness import Obligation, Symbols, Theorem, Untied

PATIENCE = 60
"""The most seconds for one obligation. Each takes a small fraction of one."""


def prove(theorem: Theorem, deep: bool = False, searched: Result | None = None) -> Result:
    """`proved` if the proof goes through, and a search on the real code, if given, agrees.

    A proof that fails refutes nothing, so it leaves the claim `unknown`.
    """
    if searched is not None and not searched:
        return searched
    # The evidence is the proof. The search is kept as a summary, without a run for each cell.
    parts = [] if searched is None else [replace(searched, parts=[])]
    oracle = ", ".join(["z3", *(part.oracle for part in parts)])
    result = undecided(
        theorem.id, "Nothing was proved.", oracle=oracle, trusted=list(theorem.trusted), parts=parts
    )
    try:
        proof = _checked(theorem, deep)
    except Unproved as error:
        return replace(result, reason=unmarked(str(error)))
    except Untied as error:
        return replace(result, reason=unmarked(f"the model is not the code: {error}"))
    scope = f"All sizes, by {len(proof.obligations)} obligations."
    if searched is None:
        return replace(result, verdict="proved", scope=scope, proof=proof)
    return replace(
        result,
        verdict="proved",
        scope=f"{scope} Searched as well: {searched.scope[0].lower()}{searched.scope[1:]}",
        proof=proof,
        parameters=searched.parameters,
        value=searched.value,
        bound=searched.bound,
    )


class Unproved(Exception):
    """An obligation does not hold, or a guard shows that the proof would prove too much."""


def _checked(theorem: Theorem, deep: bool) -> Proof:
    tie, scripts, premises = theorem.tie(deep), theorem.scripts(), theorem.premises()
    if not scripts:
        raise Unproved("the proof has no obligation")
    for script in scripts:
        if _satisfiable(script.smtlib):
            raise Unproved(f"this obligation does not hold: {script.name}")
    return Proof(
        name=theorem.id,
        statement=theorem.statement,
        premises=premises,
        obligations=scripts,
        guards=list(_guards(theorem, premises)),
        tie=tie,
    )


def _guards(theorem: Theorem, premises: Iterable[str]) -> Iterator[str]:
    """At fixed sizes no quantifier is left, so a model is a true counterexample."""
    sizes = [Symbols(given) for given in theorem.small]
    stronger: dict[str, list[Obligation]] = {}
    for variant in (variant for new in sizes for variant in theorem.overreach(new)):
        stronger.setdefault(variant.name, []).append(variant)
    if not stronger:
        raise Unproved("the proof has no guard against vacuity")
    for name, variants in stronger.items():
        if not any(_satisfiable(variant.smtlib()) for variant in variants):
            raise Unproved(f"the proof may be vacuous, as no small instance denies that {name}")
        yield f"the statement that {name}"
    small = [obligation for new in sizes for obligation in theorem.argument(new)]
    for premise in premises:
        if not any(_satisfiable(each.smtlib(dropped=premise)) for each in small):
            raise Unproved(f"the proof may be vacuous, as no small instance needs that {premise}")
        yield f"the proof without the premise that {premise}"


def _satisfiable(script: str) -> bool:
    # z3 is slow to import, and listing or explaining a claim does not need it.
    from clusterproof.verify.core.solver import Session

    session = Session()
    return session.solver(*session.parsed(script), patience=PATIENCE).satisfiable()
