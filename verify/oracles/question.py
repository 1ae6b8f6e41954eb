"""One cell of `worst-case`, as the oracles see it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from clusterproof.algorithms import Instance, Learner
from clusterproof.algorithms.model import Invariant, User
from clusterproof.algorithms.shapes import TwoForms
from clusterproof.reports.records import Result
from clusterproof.reports.records.question import WorstCaseQuestion
from clusterproof.reports.records.run import Count
from clusterproof.verify.catalog import USERS
from clusterproof.verify.inputs.classes import Family
from clusterproof.verify.inputs.parameters import recorded
from clusterproof.verify.inputs.players import learner_name, players
from clusterproof.verify.purity.guard import Guard
from clusterproof.verify.recheck.replay import Game
from clusterproof.verify.recheck.watched import code_of, watched, with_guard
from clusterproof.verify.running.budget import EXAMPLES
from clusterproof.verify.running.jobs import unanswered

if TYPE_CHECKING:
    from clusterproof.verify.inputs.formula import Formula

Value = TypeVar("Value")


@dataclass(frozen=True)
class Match(Game):
    """A game on the instance at `index` among those that the class yields."""

    index: int = 0
    share: tuple[int, int] = (0, 1)
    """Which of how many equal runs of the targets to search."""


def covered(cases: int, instances: int) -> str:
    """What an exact search has covered, in words."""
    number = f"{cases:,}" if cases < 10**15 else f"about 10^{len(str(cases)) - 1}"
    targets = "the one target" if cases == 1 else f"all {number} targets"
    among = f" of {instances:,} instances" if instances > 1 else ""
    return f"{targets}{among}, and every order of legal requests"


@dataclass(frozen=True)
class Question:
    """`learner` and `user` are names or live objects. No code is loaded until a search asks."""

    learner: Any
    family: Family
    user: Any = "paper"
    settings: Mapping[str, Any] = field(default_factory=dict)
    bound: str | None = None
    oracle: str = "auto"
    count: Count = "requests"
    max_clusters: int | None = None
    invariant: Invariant | None = None
    stop_early: bool = False
    adversary: str | None = None
    examples: int = EXAMPLES
    seed: int = 0
    share: tuple[int, int] = (0, 1)
    guard: Guard | None = None
    """Set by `under_guard`, if any of the code is the user's own."""

    @cached_property
    def learner_name(self) -> str:
        return learner_name(self.learner)

    @property
    def user_name(self) -> str:
        return USERS.name(self.user)

    @cached_property
    def placeholder(self) -> Result:
        question = WorstCaseQuestion(
            learner=self.learner_name,
            concept_class=self.family.name,
            parameters=recorded(self.family.parameters),
            user=self.user_name,
            settings=recorded(self.settings),
            count=self.count,
            max_clusters=self.max_clusters,
        )
        notes = list(self.family.notes)
        return unanswered("worst-case", question, oracle=self.oracle, notes=notes, count=self.count)

    @cached_property
    def players(self) -> tuple[Learner, User]:
        return players(self.learner, self.user, self.settings)

    @cached_property
    def formula(self) -> "Formula | None":
        if self.bound is None:
            return None
        # SymPy is slow to import, and only a bound needs it.
        from clusterproof.verify.inputs.formula import Formula

        return Formula(self.bound)

    def match(self, instance: Instance, index: int = 0) -> Match:
        def built() -> tuple[Learner, User]:
            learner, user = self.players
            if self.guard is not None and self.guard.careful:
                # Otherwise the guard has seen that one game leaves nothing for the next.
                learner, user = players(self.learner, self.user, self.settings)
            if type(learner) is TwoForms:
                learner = learner.form(instance.extended)  # the form may have a shape of its own
            return learner, user

        learner, user, invariant = watched(self.guard, built, self.invariant, instance)
        rules = self.count, self.max_clusters, invariant
        return Match(learner, instance, user, *rules, self.guard, index)

    def instances(self) -> Iterator[Instance]:
        instances = self.family.instances()
        return instances if self.guard is None else self.guard.between_games(instances)

    def under_guard(self, search: Callable[["Question"], Value]) -> Value:
        """The answer of a search on this question, if the user's code is pure."""
        code = code_of(self.family, self.learner, self.user, self.invariant)
        return with_guard(
            code,
            self.family,
            lambda guard: search(replace(self, guard=guard)),
            self.settings,
            # Hypothesis resets the shared generators between runs, which would hide a draw.
            careful=self.oracle == "random",
        )
