"""The constant α of Generate-Interesting-Clustering, which is too large at k = 2.

Learner: algorithms/learners/generic.py
Proof: verify/proofs/theorems/alpha.py
"""

import json
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from clusterproof.algorithms import Instance
from clusterproof.algorithms.learners.generic import HaltedWithFailure
from clusterproof.reports.records import Result
from clusterproof.verify.claims.shape import claim
from clusterproof.verify.claims.statements import BALCAN_BLUM, generic
from clusterproof.verify.core.results import undecided
from clusterproof.verify.proofs.proving import prove
from clusterproof.verify.proofs.theorems.alpha import ALPHA_INEQUALITY
from clusterproof.verify.questions.sweep import combined
from clusterproof.verify.questions.worst_case import worst_case

_PRINTED = Fraction(1, 4)
_MOST_POINTS = 6
_TRUSTED = (
    "z3, and the encoding of Generate-Interesting-Clustering, a second copy of it, at the sizes "
    "where no version space makes it fail."
)


@claim(
    "generic/never-fails-as-printed",
    "With ⟦α = 1/k²⟧, Generate-Interesting-Clustering never halts with failure.",
    verdict="refuted",
    failure=HaltedWithFailure,
    source=BALCAN_BLUM,
    section=generic.SECTION,
    repair="Take ⟦α = 1/5⟧ at ⟦k = 2⟧. For ⟦k ≥ 3⟧ the printed ⟦α⟧ is right, and Theorem 6 stands.",
    trusted=[_TRUSTED],
)
def never_fails() -> Result:
    """For ⟦k = 2⟧ and ⟦m = 2⟧, 3, ..., let z3 choose a version space on which it halts, with as few
    targets as it can. Then run the real learner on that class."""
    parts = list(_until_it_fails())
    safe = ", ".join(str(part.parameters["m"]) for part in parts if part)
    scope = f"Every version space for ⟦k = 2⟧, on ever more points. None fails at ⟦m = {safe}⟧."
    return replace(combined(parts, scope), notes=parts[-1].notes)


@claim(
    ALPHA_INEQUALITY.id,
    f"{ALPHA_INEQUALITY.statement} That is the learner's default ⟦α⟧.",
    verdict="proved",
    source=BALCAN_BLUM,
    section=generic.SECTION,
    trusted=ALPHA_INEQUALITY.trusted,
)
def alpha_inequality(deep: bool) -> Result:
    """Decide it in real arithmetic, for ⟦k = 1⟧, ⟦k = 2⟧ and every real ⟦k ≥ 3⟧."""
    return prove(ALPHA_INEQUALITY, deep)


def _until_it_fails() -> Iterator[Result]:
    from clusterproof.verify.game.engines.smt.version_spaces import SymbolicSpace

    for m in range(2, _MOST_POINTS + 1):
        scope = f"Every version space for ⟦k = 2⟧ on {m} points."
        searched = undecided("", scope, oracle="smt", parameters={"m": m})
        targets = SymbolicSpace(m, 2, _PRINTED).failing()
        if targets is None:
            yield replace(searched, verdict="verified")
            continue
        run = worst_case("generic", Instance(m, targets, k=2), set={"alpha": _PRINTED})
        file = json.dumps({"points": m, "targets": targets})
        if run.verdict == "refuted":
            yield replace(run, parameters={"m": m}, notes=[f"As a class file: {file}"])
        else:
            yield replace(searched, reason=f"the learner does not fail on z3's class, {file}")
        return
