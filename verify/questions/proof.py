"""Proving a theorem: the kernel makes a query of each step, and z3 decides it."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from msgspec import json
from msgspec.structs import replace

from clusterproof.algorithms import BadInput
from clusterproof.reports.mathematics import unmarked
from clusterproof.reports.records import Result
from clusterproof.reports.records.proof import Proof, Script
from clusterproof.reports.records.question import AxiomQuestion
from clusterproof.verify.core.budget import Limits, Overdrawn, Stopped, remaining, tick, within
from clusterproof.verify.core.results import undecided
from clusterproof.verify.proofs.answers import Answers
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.guards import guards, require_large_sizes
from clusterproof.verify.proofs.mistakes import placed
from clusterproof.verify.proofs.theorem import Overrun, Theorem, Unproved, Untied
from clusterproof.verify.proofs.theorems import THEOREMS
from clusterproof.verify.proofs.tie import tied
from clusterproof.verify.questions.proof_search import require_same_subject
from clusterproof.verify.questions.sweep import summary_of
from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.proof import obligations

PATIENCE = 60
"""The most seconds for one query. Each takes a small fraction of one."""

FIRST_TRY, SEARCH = 3, 5
"""The seconds that a step gets before a counterexample is sought, and the seconds for that."""

Z3_ANSWERS = Answers(True, False)

_PROVED: dict[bytes, Theorem] = {}
_UNREFUTED = "No case was found in which it is false. It may need to cite more, or to be split."


def prove(theorem: Theorem, deep: bool = False, searched: Result | None = None) -> Result:
    """`proved` if the proof goes through, and a search on the real code, if given, agrees.

    A proof that fails refutes nothing, so it leaves the claim `unknown`.
    """
    if not (isinstance(theorem, Theorem) and isinstance(deep, bool)):
        raise TypeError("write prove(theorem), or prove(theorem, searched=result)")
    if not isinstance(searched, Result | None):
        raise TypeError("searched must be one result, as worst_case and for_all give")
    if searched is not None and not searched:
        return searched
    # The evidence is the proof. The search is kept as a summary, without a run for each cell.
    # One on axioms stays whole, since its parts hold the counterexamples that a claim states.
    parts = [] if searched is None else [searched]
    parts = [part if _is_on_axioms(part) else summary_of(part) for part in parts]
    oracle = ", ".join(["z3", *(part.oracle for part in parts)])
    result = undecided(
        theorem.id, "Nothing was proved.", oracle=oracle, trusted=list(theorem.trusted), parts=parts
    )
    try:
        proof = _checked(theorem, deep, searched)
    except Unproved as error:
        return replace(result, reason=unmarked(str(error)), notes=list(error.notes))
    except (Overrun, Wrong) as error:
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


def theorem_behind(proof: Proof) -> Theorem | None:
    """The theorem that `prove` made just this proof of, in this process."""
    return _PROVED.get(_digest(proof))


def _is_on_axioms(searched: Result) -> bool:
    return any(isinstance(part.question, AxiomQuestion) for part in searched.walk())


def _checked(theorem: Theorem, deep: bool, searched: Result | None) -> Proof:
    argument = theorem.written()
    with placed(theorem.line):
        derivation, premises = argument.derivation(), [each.name for each in argument.premises]
    tie = tied(theorem, argument, deep, on_its_word=theorem.id in THEOREMS)
    scripts = obligations(derivation, premises)
    _require_citations(argument)
    for script in scripts:
        with _working_on(f"the step “{unmarked(script.name)}”"):
            _discharge(argument, script)
    with _working_on("a guard against vacuity"), placed(theorem.line, Unproved):
        passed = list(guards(argument, theorem.small, satisfiable))
        require_large_sizes(argument, satisfiable)
    # A built-in claim may search variants of its learner too.
    if searched is not None and len(argument.models) == 1 and theorem.id not in THEOREMS:
        with placed(theorem.line, Unproved):
            require_same_subject(argument.models[0], searched)
    proof = Proof(
        name=theorem.id,
        statement=theorem.statement,
        premises=premises,
        obligations=scripts,
        guards=passed,
        tie=tie,
        derivation=derivation,
    )
    _PROVED[_digest(proof)] = theorem
    return proof


@contextmanager
def _working_on(what: str) -> Iterator[None]:
    try:
        yield
    except Overdrawn as stop:
        raise Overdrawn(f"{stop}, on {what}", stop.budget) from None


def _require_citations(argument: Argument) -> None:
    """No step uses an earlier one unless it says so, which is easy to forget."""
    steps = argument.draft.steps
    cited = {each.name for step in steps for each in step.cites if each.name != step.name}
    for step in steps[:-1]:
        if step.name not in cited and (line := argument.draft.lines.get(step.name)):
            name = unmarked(step.name)
            raise BadInput(f"{line}: no later step cites “{name}”; add it to a by=[...]")


def _discharge(argument: Argument, script: Script) -> None:
    """A solver seldom finds a model of quantified formulas, so on a false step it tends to stall.
    A small counterexample is therefore sought before it is given its full time."""
    about = f"the step “{script.name}”"
    line = argument.draft.lines.get(script.name)
    place = [f"The step is at {line}."] if line else []
    try:
        if not satisfiable(script.smtlib, about, min(FIRST_TRY, remaining() / 3)):
            return
    except Unproved:
        pass
    if not (notes := _counterexample(argument, script.name)):
        try:
            if not satisfiable(script.smtlib, about):
                return
        except Unproved as stall:
            raise Unproved(str(stall), [*place, _UNREFUTED]) from None
    raise Unproved(f"this step does not follow: {script.name}", place + (notes or [_UNREFUTED]))


def _counterexample(argument: Argument, name: str) -> list[str]:
    # These import z3.
    from clusterproof.verify.proofs.counterexample import counterexample
    from clusterproof.verify.proofs.explaining import explained

    def search() -> list[str]:
        found = counterexample(argument, step := argument.draft.facts[name])
        return [] if found is None else explained(argument, step, found)

    try:
        return within(Limits(max(min(SEARCH, remaining() / 2), 0.01)), search)
    except Stopped:
        return []


def satisfiable(
    script: str, about: str = "a guard against vacuity", seconds: float | None = None
) -> bool:
    # z3 is slow to import, and listing or explaining a claim does not need it.
    from clusterproof.verify.core.solver import GaveUp
    from clusterproof.verify.proofs.solving import has_model

    try:
        patience = PATIENCE if seconds is None else seconds
        return Z3_ANSWERS.to(script, lambda: has_model(script, patience))
    except GaveUp as error:
        tick()
        raise Unproved(f"{error}, on {about}") from None


def _digest(proof: Proof) -> bytes:
    return sha256(json.encode(proof)).digest()
