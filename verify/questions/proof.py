"""Proving a theorem: the kernel makes a query of each step, and z3 decides it."""

from msgspec.structs import replace

from clusterproof.reports.mathematics import unmarked
from clusterproof.reports.records import Result
from clusterproof.reports.records.proof import Proof
from clusterproof.verify.core.budget import tick
from clusterproof.verify.core.results import undecided
from clusterproof.verify.proofs.answers import Answers
from clusterproof.verify.proofs.guards import guards
from clusterproof.verify.proofs.theorem import Theorem, Unproved, Untied
from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.proof import obligations

PATIENCE = 60
"""The most seconds for one query. Each takes a small fraction of one."""

Z3_ANSWERS = Answers(True, False)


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
    except (Unproved, Wrong) as error:
        return replace(result, reason=unmarked(str(error)))
    except Untied as error:
        return replace(result, reason=unmarked(f"the model is not the code: {error}"))
    scope = f"All sizes, by {len(proof.obligations)} steps."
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


def _checked(theorem: Theorem, deep: bool) -> Proof:
    tie, argument = theorem.tie(deep), theorem.written()
    derivation, premises = argument.derivation(), [each.name for each in argument.premises]
    scripts = obligations(derivation, premises)
    for script in scripts:
        if satisfiable(script.smtlib, f"the step “{script.name}”"):
            raise Unproved(f"this step does not follow: {script.name}")
    return Proof(
        name=theorem.id,
        statement=theorem.statement,
        premises=premises,
        obligations=scripts,
        guards=list(guards(argument, theorem.small, satisfiable)),
        tie=tie,
        derivation=derivation,
    )


def satisfiable(script: str, about: str = "a guard against vacuity") -> bool:
    # z3 is slow to import, and listing or explaining a claim does not need it.
    from clusterproof.verify.core.solver import GaveUp, Session

    def decide() -> bool:
        session = Session()
        return session.solver(*session.parsed(script), patience=PATIENCE).satisfiable()

    try:
        return Z3_ANSWERS.to(script, decide)
    except GaveUp as error:
        tick()
        raise Unproved(f"{error}, on {about}") from None
