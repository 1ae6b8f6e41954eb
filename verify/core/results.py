"""The results from which every search starts."""

from typing import Any

from clusterproof.reports.records import Result
from clusterproof.reports.records.question import Question


def undecided(id: str, scope: str, **fields: Any) -> Result:
    """A result that claims nothing yet. `msgspec.structs.replace` makes the others from it."""
    defaults: dict[str, Any] = {"oracle": "none", "parameters": {}, "seconds": 0.0}
    return Result(id=id, verdict="unknown", scope=scope, **defaults | fields)


def unanswered(id: str, question: Question, **fields: Any) -> Result:
    """The same, for a question that can be put as a record."""
    return undecided(id, f"{question}.", question=question, parameters=question.values, **fields)
