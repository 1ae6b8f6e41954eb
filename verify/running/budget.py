"""Time and memory for a search, and the best answer so far in case they run out.

A search calls `tick` often, and `publish` whenever it learns more. `attempt` turns exhaustion
into an `unknown` result. Attempts nest, and an inner one never hides that an outer one is over.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Real
from time import monotonic

import psutil
from msgspec.structs import replace

from clusterproof.algorithms.errors import BadInput, whole
from clusterproof.reports.records import Result

MEGABYTE = 2**20
DEFAULT_MEMORY = 4096
EXAMPLES = 200
"""How many cases to sample, unless the user says."""
INTERRUPTED = "interrupted"
_STOPPED = "The search stopped: "
_WEIGH_EVERY = 0.05


class OutOfBudget(BaseException):
    """A search must stop undecided. It is no `Exception`, so users' handlers let it through."""


class Overdrawn(OutOfBudget):
    """The time or memory of one particular attempt is spent."""

    def __init__(self, reason: str, budget: "_Budget") -> None:
        super().__init__(reason)
        self.budget = budget


@dataclass(frozen=True)
class Limits:
    """Seconds and megabytes for one job."""

    timeout: float | None = None
    memory: int = DEFAULT_MEMORY

    def __post_init__(self) -> None:
        if self.timeout is not None and not (isinstance(self.timeout, Real) and self.timeout > 0):
            raise BadInput(
                f"the timeout must be a positive number of seconds, not {self.timeout!r}"
            )
        whole("memory", self.memory)

    @property
    def late(self) -> str:
        return f"the time limit of {self.timeout:g} s ran out"

    @property
    def heavy(self) -> str:
        return f"the memory budget of {self.memory} MB ran out"


@dataclass
class _Budget:
    limits: Limits
    best: Result
    listener: Callable[[Result], None] | None
    outer: "_Budget | None"
    started: float
    deadline: float
    resident: int
    weighed: float


_current: ContextVar[_Budget | None] = ContextVar("budget", default=None)


def attempt(
    search: Callable[[], Result],
    placeholder: Result,
    limits: Limits,
    listener: Callable[[Result], None] | None = None,
) -> Result:
    """Run a search within limits. `placeholder` stands until the search publishes better."""
    outer, now = _current.get(), monotonic()
    deadline = now + (limits.timeout or math.inf)
    budget = _Budget(limits, placeholder, listener, outer, now, deadline, _resident(), now)
    token = _current.set(budget)
    try:
        result = search()
    except OutOfBudget as stop:
        if isinstance(stop, Overdrawn) and stop.budget is not budget:
            raise
        return cut_short(budget.best, str(stop), monotonic() - now)
    except MemoryError:
        return cut_short(budget.best, "the machine ran out of memory", monotonic() - now)
    except KeyboardInterrupt:
        if outer is not None:
            raise
        return cut_short(budget.best, INTERRUPTED, monotonic() - now)
    finally:
        _current.reset(token)
    return result if result.seconds else replace(result, seconds=monotonic() - now)


def cut_short(best: Result, reason: str, seconds: float) -> Result:
    """What is known of a search that did not finish: a refutation stands, and nothing else."""
    if best.verdict == "refuted":
        return replace(best, notes=[*best.notes, f"{_STOPPED}{reason}."], seconds=seconds)
    return replace(best, verdict="unknown", value=None, reason=reason, seconds=seconds)


def was_cut_short(result: Result) -> bool:
    """Whether more time or memory could have said more."""
    return any(
        part.verdict == "unknown" or any(note.startswith(_STOPPED) for note in part.notes)
        for part in result.walk()
    )


def was_interrupted(result: Result) -> bool:
    """Whether Ctrl-C ended the search behind this result."""
    return result.reason == INTERRUPTED or f"{_STOPPED}{INTERRUPTED}." in result.notes


def tick() -> None:
    """Raise `OutOfBudget` if time or memory is spent. It takes well under a microsecond."""
    budget, now = _current.get(), monotonic()
    while budget is not None:
        if now > budget.deadline:
            raise Overdrawn(budget.limits.late, budget)
        if now > budget.weighed + _WEIGH_EVERY:
            budget.weighed = now
            if _resident() - budget.resident > budget.limits.memory * MEGABYTE:
                raise Overdrawn(budget.limits.heavy, budget)
        budget = budget.outer


def publish(best: Result) -> None:
    """Record what to answer if the search goes no further."""
    if (budget := _current.get()) is not None:
        budget.best = best
        if budget.listener is not None:
            budget.listener(best)


def remaining() -> float:
    """Seconds until the nearest deadline, or infinity."""
    budget, deadline = _current.get(), math.inf
    while budget is not None:
        deadline = min(deadline, budget.deadline)
        budget = budget.outer
    return deadline - monotonic()


def _resident() -> int:
    return psutil.Process().memory_info().rss
