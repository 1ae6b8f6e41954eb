"""A claim reads as `proved` only by a proof of its own id that `prove` has checked."""

from clusterproof.algorithms import BadInput
from clusterproof.reports.records import Result
from clusterproof.verify.proofs.theorem import Theorem
from clusterproof.verify.proofs.theorems import THEOREMS
from clusterproof.verify.questions.proof import theorem_behind


def require_proofs(id: str, whole: Result, line: str | None) -> None:
    """`whole` is what the check of the claim gave, and `line` is where that is defined."""
    for result in whole.walk():
        own = id if result is whole else result.id
        if result.verdict == "proved" and (fault := _fault(result, own)):
            raise BadInput(f"{f'{line}: ' if line else ''}the check of {id} {fault}")


def theorems_of(whole: Result) -> dict[str, Theorem]:
    """The theorems behind a result that was made in this process, by id."""
    found = (theorem_behind(result.proof) for result in whole.walk() if result.proof)
    return {theorem.id: theorem for theorem in found if theorem is not None}


def _fault(result: Result, id: str) -> str | None:
    if result.proof is None and any(part.proof for part in result.parts):
        return "combines proofs; a claim is proved by one theorem, which may use the others"
    if result.proof is None or (theorem := theorem_behind(result.proof)) is None:
        return "says proved, without a proof that prove(theorem) has checked"
    if theorem.id != id:
        return f"returns a proof of {theorem.id}; a theorem must have the id of its claim"
    if THEOREMS.get(theorem.id, theorem).argument is not theorem.argument:
        return "proves another theorem than the built-in one of that id; choose another id"
    if not all(result.parts):
        return "says proved, although one of its parts does not hold"
    return None
