"""What every engine reports to, and the result that it amounts to."""

from time import perf_counter
from typing import Any

from msgspec.structs import replace

from clusterproof.reports.records import Result
from clusterproof.verify.core.budget import publish


class Tally:
    """Each kind of question has a subclass, which takes what its engines find."""

    def __init__(self, placeholder: Result) -> None:
        self.placeholder, self.oracle = placeholder, placeholder.oracle
        self.notes, self.trusted = list(placeholder.notes), list(placeholder.trusted)
        self.exact = True
        """Whether the engine covers every case, or just some."""
        self.refutation: Result | None = None
        self._started = perf_counter()

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def result(self, **fields: Any) -> Result:
        """A result as of now. It is `unknown` unless the fields say otherwise."""
        known = {"oracle": self.oracle, "notes": list(self.notes), "trusted": list(self.trusted)}
        return replace(self.placeholder, seconds=perf_counter() - self._started, **known | fields)

    def refute(self, refutation: Result) -> Result:
        """Keep a refutation that has been replayed. It stands even if the search is cut short."""
        self.refutation = refutation
        publish(refutation)
        return refutation

    def completed(self, result: Result, covered: str, cases: int | None, **fields: Any) -> Result:
        """The result once the search is over. This is the one way to a pass.

        `cases` is None where a solver covers them without counting.
        """
        if result.verdict == "refuted":
            return result.covering(covered, cases=cases, **fields)
        if cases == 0:
            return self.result(cases=0, reason="no case met the premise", trusted=[])
        verdict = "verified" if self.exact else "tested"
        return result.covering(covered, verdict=verdict, cases=cases, **fields)
