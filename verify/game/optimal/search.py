"""One cell of `optimal`, solved instance by instance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from msgspec.structs import replace

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.errors import BadInput, whole
from clusterproof.reports.records import Bound, Result
from clusterproof.reports.records.question import OptimalQuestion
from clusterproof.reports.records.strategy import Strategy
from clusterproof.verify.core.budget import OutOfBudget, publish
from clusterproof.verify.core.results import unanswered
from clusterproof.verify.core.tally import Tally
from clusterproof.verify.game.family import Family
from clusterproof.verify.game.guarding import code_of, with_guard
from clusterproof.verify.game.listing import covered, purity_of
from clusterproof.verify.game.optimal.minimax import Minimax
from clusterproof.verify.game.optimal.plan import plan
from clusterproof.verify.inputs.parameters import recorded

Judge = Callable[[Strategy, Sequence[Partition]], int]
"""The most requests that a strategy takes, worked out apart from the search."""

_TRUSTED = "the minimax search, for the lower bound; the strategy certifies the upper bound"


@dataclass(frozen=True)
class OptimalCell:
    """One cell of `optimal`."""

    family: Family
    max_clusters: int | None = None
    bound: str | None = None
    certify: bool = False

    def __post_init__(self) -> None:
        if self.max_clusters is not None:
            whole("max-clusters", self.max_clusters)

    @property
    def placeholder(self) -> Result:
        question = OptimalQuestion(
            concept_class=self.family.name,
            parameters=recorded(self.family.parameters),
            max_clusters=self.max_clusters,
        )
        return unanswered("optimal", question, oracle="optimal", notes=list(self.family.notes))


def solve(cell: OptimalCell, judge: Judge) -> Result:
    """Answer one cell. A class of many instances has the value of its hardest."""
    family = cell.family
    return with_guard(code_of(family), family, lambda _: _searched(cell, judge), {})


def _searched(cell: OptimalCell, judge: Judge) -> Result:
    search = _Hardest(cell, judge)
    instances = chain(cell.family.instances(), [None])
    for index, (instance, upcoming) in enumerate(pairwise(instances)):
        assert instance is not None
        search.solve(instance, index, last=upcoming is None)
    return search.conclusion()


class _Hardest(Tally):
    """The instances solved so far. The one shown is the first to break the bound, if any does,
    and otherwise the first of the hardest."""

    def __init__(self, cell: OptimalCell, judge: Judge) -> None:
        super().__init__(replace(cell.placeholder, trusted=[_TRUSTED]))
        self.cell, self.judge, self.formula = cell, judge, None
        if cell.bound is not None:
            # SymPy is slow to import, and only a bound needs it.
            from clusterproof.verify.inputs.formula import Formula

            self.formula = Formula(cell.bound)
        self.shown = self.placeholder
        self.value = self.overlapping = self.targets = self.instances = 0

    def solve(self, instance: Instance, index: int, *, last: bool) -> None:
        cap, bound, purity = self.cell.max_clusters, self._bound(instance), purity_of(instance)
        if cap is not None and cap < (needed := max(map(len, purity.targets))):
            target = f"a target of {self.cell.family}"
            raise BadInput(f"{target} has {needed} clusters, which max-clusters={cap} cannot state")
        solver, space = Minimax(purity, cap), purity.everything
        # Until the last instance, a later one may be harder than any ceiling so far.
        upper = max(self.value, solver.overlapping.upper(space)) if last else None
        first, value = self.shown.verdict != "refuted", 0
        try:
            self._at_least(value, upper, bound)
            while not solver.wins(space, value):
                value += 1
                self._at_least(value, upper, bound)
            while not solver.overlapping.wins(space, self.overlapping):
                self.overlapping += 1
        except RecursionError:
            raise OutOfBudget("the search is too deep for Python's stack") from None
        if first and (not self.instances or value > self.value or self.shown.verdict == "refuted"):
            record = self.cell.family.record(instance, index)
            strategy = Strategy(instance=record, max_clusters=cap, nodes=plan(solver))
            if self.judge(strategy, purity.targets) != value:
                raise RuntimeError("the optimal strategy does not take the optimal value")
            self.shown = replace(self.shown, strategy=strategy, bound=bound)
        self.value = max(self.value, value)
        self.targets += len(purity.targets)
        self.instances += 1

    def conclusion(self) -> Result:
        result = self.shown
        assert result.strategy is not None
        if self.overlapping == self.value:
            overlap = "Overlapping clusters would not lower the value."
        else:
            overlap = f"With overlapping clusters the value would be {self.overlapping}."
        return self.completed(
            result,
            covered(self.targets, self.instances),
            self.targets,
            value=self.value,
            lower=None,
            upper=None,
            most_clusters=max(len(node.proposal) for node in result.strategy.nodes),
            notes=[*result.notes, overlap],
            seconds=self.result().seconds,
        )

    def _bound(self, instance: Instance) -> Bound | None:
        if self.formula is None:
            return None
        return self.formula.at(self.cell.family.variables(instance, self.formula.names))

    def _at_least(self, lower: int, upper: int | None, bound: Bound | None) -> None:
        result = replace(self.shown, lower=max(lower, self.value), upper=upper)
        if bound is not None and lower > bound.most and result.verdict != "refuted":
            equals = "" if bound.formula == bound.value else f" = {bound.value}"
            reason = f"every such learner can be made to take more than {bound.formula}{equals}"
            result = replace(result, verdict="refuted", reason=reason, bound=bound)
        self.shown = result
        # A strategy is evidence for the whole answer only once the search is over.
        publish(replace(result, strategy=None))
