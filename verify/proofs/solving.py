"""Putting a proof's queries to z3.

Most take less time than a fresh context does to start. So each is first tried briefly in a context
that is kept, and only then in one of its own, where no earlier query can change how it goes.
"""

import threading
from contextlib import suppress

from clusterproof.verify.core.solver import GaveUp, Session

_EFFORT = 150_000
"""About a twentieth of a second."""

_kept = threading.local()


def has_model(script: str, patience: float) -> bool:
    """It raises `GaveUp` if z3 has no answer in that many seconds."""
    # A recursive definition would outlive its script.
    if "(define-funs-rec " not in script:
        with suppress(GaveUp):
            return _briefly(script, min(patience, 1))
    return has_model_afresh(script, patience)


def has_model_afresh(script: str, patience: float) -> bool:
    session = Session()
    return session.solver(*session.parsed(script), patience=patience).satisfiable()


def _briefly(script: str, patience: float) -> bool:
    """A context that gave no answer may have been cancelled, so it is not kept."""
    session = vars(_kept).pop("session", None) or Session()
    solver = session.brief_solver(*session.parsed(script), effort=_EFFORT, patience=patience)
    answer = solver.satisfiable()
    _kept.session = session
    return answer
