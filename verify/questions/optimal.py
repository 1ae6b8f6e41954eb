"""The fewest requests that any deterministic learner proposing partitions needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from time import perf_counter
from typing import Any

from msgspec.structs import replace

from clusterproof.algorithms import Instance
from clusterproof.algorithms.errors import BadInput, whole
from clusterproof.reports.records import Bound, Result
from clusterproof.reports.records.question import OptimalQuestion
from clusterproof.reports.records.strategy import Strategy
from clusterproof.verify.inputs.classes import Family, families
from clusterproof.verify.inputs.listing import purity_of
from clusterproof.verify.inputs.parameters import recorded
from clusterproof.verify.oracles.optimal.plan import plan
from clusterproof.verify.oracles.optimal.solver import Solver
from clusterproof.verify.oracles.question import covered
from clusterproof.verify.questions.sweep import as_one
from clusterproof.verify.recheck.strategy import longest_play
from clusterproof.verify.recheck.watched import code_of, with_guard
from clusterproof.verify.running.budget import DEFAULT_MEMORY, Limits, OutOfBudget, publish
from clusterproof.verify.running.execution import Runner
from clusterproof.verify.running.jobs import Job, unanswered

_TRUSTED = "the minimax search, for the lower bound; the strategy certifies the upper bound"


@dataclass(frozen=True)
class Question:
    """One cell of `optimal`."""

    family: Family
    max_clusters: int | None = None
    bound: str | None = None

    @property
    def placeholder(self) -> Result:
        question = OptimalQuestion(
            concept_class=self.family.name,
            parameters=recorded(self.family.parameters),
            max_clusters=self.max_clusters,
        )
        return unanswered("optimal", question, oracle="optimal", notes=list(self.family.notes))


def optimal(
    concept_class: Any,
    /,
    *,
    data: Any = None,
    id_column: str | None = None,
    columns: Sequence[str] | None = None,
    max_clusters: int | None = None,
    bound: str | int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    timeout: float | None = None,
    memory: int = DEFAULT_MEMORY,
    **parameters: Any,
) -> Result:
    """The worst case of the best learner on a class, and a strategy that attains it.

    The class is a name or a live object, and other keywords go to it. A `range` or a `list`
    makes a sweep, whose cells are the result's `parts`. `worst_case` takes the result's
    `strategy` as a learner.
    """
    family = Family(concept_class, parameters)
    question = Question(family, max_clusters, None if bound is None else str(bound))
    cells = jobs_for(question, data, id_column, columns)
    results = Runner(Limits(timeout, memory), jobs, scheduler, store).results(cells)
    return as_one(results, parameters, question.placeholder)


def jobs_for(
    question: Question, data: Any, id_column: str | None, columns: Sequence[str] | None
) -> list[Job[Result]]:
    """One job for each cell of a question whose parameters may hold ranges."""
    if question.max_clusters is not None:
        whole("max-clusters", question.max_clusters)
    source, parameters = question.family.source, question.family.parameters
    questions = [
        Question(family, question.max_clusters, question.bound)
        for family in families(source, parameters, data, id_column, columns)
    ]
    return [Job(partial(decide, cell), cell.placeholder) for cell in questions]


def decide(question: Question) -> Result:
    """Answer one cell. A class of many instances has the value of its hardest."""
    family = question.family
    return with_guard(code_of(family), family, lambda _: _searched(question), {})


def _searched(question: Question) -> Result:
    search = _Search(question)
    instances = chain(question.family.instances(), [None])
    for index, (instance, upcoming) in enumerate(pairwise(instances)):
        assert instance is not None
        search.solve(instance, index, last=upcoming is None)
    return search.conclusion()


class _Search:
    """The instances solved so far. The one shown is the first to break the bound, if any does,
    and otherwise the first of the hardest."""

    def __init__(self, question: Question) -> None:
        self.question, self.formula = question, None
        if question.bound is not None:
            # SymPy is slow to import, and only a bound needs it.
            from clusterproof.verify.inputs.formula import Formula

            self.formula = Formula(question.bound)
        self.result = replace(question.placeholder, trusted=[_TRUSTED])
        self.value = self.overlapping = self.targets = self.instances = 0
        self.started = perf_counter()

    def solve(self, instance: Instance, index: int, *, last: bool) -> None:
        cap, bound, purity = self.question.max_clusters, self._bound(instance), purity_of(instance)
        if cap is not None and cap < (needed := max(map(len, purity.targets))):
            target = f"a target of {self.question.family}"
            raise BadInput(f"{target} has {needed} clusters, which max-clusters={cap} cannot state")
        solver, space = Solver(purity, cap), purity.everything
        # Until the last instance, a later one may be harder than any ceiling so far.
        upper = max(self.value, solver.overlapping.upper(space)) if last else None
        first, value = self.result.verdict != "refuted", 0
        try:
            self._at_least(value, upper, bound)
            while not solver.wins(space, value):
                value += 1
                self._at_least(value, upper, bound)
            while not solver.overlapping.wins(space, self.overlapping):
                self.overlapping += 1
        except RecursionError:
            raise OutOfBudget("the search is too deep for Python's stack") from None
        if first and (not self.instances or value > self.value or self.result.verdict == "refuted"):
            record = self.question.family.record(instance, index)
            strategy = Strategy(instance=record, max_clusters=cap, nodes=plan(solver))
            if longest_play(strategy, purity) != value:
                raise RuntimeError("the optimal strategy does not take the optimal value")
            self.result = replace(self.result, strategy=strategy, bound=bound)
        self.value = max(self.value, value)
        self.targets += len(purity.targets)
        self.instances += 1

    def conclusion(self) -> Result:
        result = self.result
        assert result.strategy is not None
        if self.overlapping == self.value:
            overlap = "Overlapping clusters would not lower the value."
        else:
            overlap = f"With overlapping clusters the value would be {self.overlapping}."
        return result.covering(
            covered(self.targets, self.instances),
            verdict="refuted" if result.verdict == "refuted" else "verified",
            cases=self.targets,
            value=self.value,
            lower=None,
            upper=None,
            most_clusters=max(len(node.proposal) for node in result.strategy.nodes),
            notes=[*result.notes, overlap],
            seconds=perf_counter() - self.started,
        )

    def _bound(self, instance: Instance) -> Bound | None:
        if self.formula is None:
            return None
        return self.formula.at(self.question.family.variables(instance, self.formula.names))

    def _at_least(self, lower: int, upper: int | None, bound: Bound | None) -> None:
        result = replace(self.result, lower=max(lower, self.value), upper=upper)
        if bound is not None and lower > bound.most and result.verdict != "refuted":
            equals = "" if bound.formula == bound.value else f" = {bound.value}"
            reason = f"every such learner can be made to take more than {bound.formula}{equals}"
            result = replace(result, verdict="refuted", reason=reason, bound=bound)
        self.result = result
        # A strategy is evidence for the whole answer only once the search is over.
        publish(replace(result, strategy=None))
