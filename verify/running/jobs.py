"""Jobs, the unit of work that gets one budget and gives one answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from clusterproof.algorithms import BadInput, Impossible
from clusterproof.algorithms.errors import PastLimit
from clusterproof.reports.records import Result, Results
from clusterproof.verify.core.budget import (
    INTERRUPTED,
    Limits,
    attempt,
    cut_short,
    was_interrupted,
)

Answer = TypeVar("Answer")


class Unsound(BadInput):
    """No pass would mean anything, though a refutation that another job has found still stands."""


@dataclass(frozen=True)
class Refusal:
    """A job was too large, or unsound. Beside other results, it may stand as `unknown`."""

    result: Result
    error: PastLimit | Unsound


Outcome = Result | Impossible | Refusal
"""What is known of a job that gave no answer of its own kind, or why nothing is."""


@dataclass(frozen=True)
class Job(Generic[Answer]):
    """A search, and the result to show if it says nothing before it is stopped.

    To reach a worker, `search` must pickle. A search that can be divided has `divide(n)`, which
    gives n jobs, and `unite`, which makes one outcome of theirs.
    """

    search: Callable[[], Answer]
    placeholder: Result
    divide: Callable[[int], Sequence["Job[Answer]"]] | None = None
    unite: Callable[[Sequence[Answer | Outcome]], Answer | Outcome] | None = None

    def shares(self, workers: int) -> Sequence["Job[Answer]"]:
        return self.divide(workers) if self.divide and workers > 1 else [self]

    def united(self, outcomes: Sequence[Answer | Outcome]) -> Answer | Outcome:
        return self.unite(outcomes) if self.unite and len(outcomes) > 1 else outcomes[0]

    def run(
        self, limits: Limits, listener: Callable[[Result], None] | None = None
    ) -> Answer | Outcome:
        try:
            return attempt(self.search, self.placeholder, limits, listener)
        except Impossible as reason:
            return reason
        except (PastLimit, Unsound) as reason:
            return Refusal(cut_short(self.placeholder, str(reason), 0.0), reason)


@dataclass(frozen=True)
class Parcel:
    """A job as a pickle, which only the worker that runs it need open."""

    job: bytes
    placeholder: Result
    whole: bool = True
    """False for a share, whose result says nothing of its cell until it is united."""


def run_here(jobs: Iterable[Job[Answer]], limits: Limits) -> Iterator[Answer | Outcome]:
    """Run jobs one by one in this process. After Ctrl-C the rest are `unknown`."""
    interrupted = False
    for job in jobs:
        outcome = cut_short(job.placeholder, INTERRUPTED, 0.0) if interrupted else job.run(limits)
        interrupted = isinstance(outcome, Result) and was_interrupted(outcome)
        yield outcome


def gather(outcomes: Sequence[Outcome]) -> Results:
    """Keep the results and count the impossible cells. If no job ran, say why."""
    kept = [outcome for outcome in outcomes if not isinstance(outcome, Impossible)]
    results = [outcome.result if isinstance(outcome, Refusal) else outcome for outcome in kept]
    errors = [outcome.error for outcome in kept if isinstance(outcome, Refusal)]
    unsound = [error for error in errors if isinstance(error, Unsound)]
    if unsound and not any(result.verdict == "refuted" for result in results):
        raise unsound[0]
    if errors and len(errors) == len(kept):
        raise errors[0]
    if not results:
        raise BadInput(str(outcomes[0]) if outcomes else "there is nothing to check")
    return Results(results, skipped=len(outcomes) - len(results))
