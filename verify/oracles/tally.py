"""What an oracle reports to: the best runs so far, and the result that they amount to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from msgspec.structs import replace

from clusterproof.algorithms import BadInput, Partition, Proposal, Request
from clusterproof.reports.records import Bound, Result, Run
from clusterproof.reports.wording import counted
from clusterproof.verify.inputs.classes import measures_of, with_measures
from clusterproof.verify.inputs.code import name_of
from clusterproof.verify.inputs.parameters import plain
from clusterproof.verify.oracles.question import Match, Question, covered
from clusterproof.verify.oracles.shares import matches_in
from clusterproof.verify.purity.breach import Unrepeatable
from clusterproof.verify.recheck.replay import Chooser, IllegalRequest, Trace, play
from clusterproof.verify.running.budget import publish, tick

_MOST_SHOWN_STEPS = 1000


@dataclass(frozen=True)
class Lead:
    """A run that an oracle has found. `chooser()` makes its requests afresh."""

    match: Match
    target: Partition
    chooser: Callable[[], Chooser]
    cost: int = 0
    version_spaces: Sequence[int] = ()
    """How many targets remain after each request, if the oracle keeps count."""


class Stumble(Exception):
    """This run refutes the learner, and the search need go no further."""

    def __init__(self, lead: Lead) -> None:
        super().__init__()
        self.lead = lead


class Enough(Exception):
    """The bound is broken, and the exact value is not wanted."""


class Tally:
    """An oracle offers the costliest run of each instance, and raises `Stumble` at a failure.

    It may offer shorter runs on the way. If `each_target(match)`, it must offer the costliest
    run of every target. It also sets `oracle`, adds to `cases`, and may fill in the other fields.
    Nothing is shown until it has been replayed.
    """

    def __init__(self, question: Question) -> None:
        self.question = question
        self.oracle = question.oracle
        self.cases: int | None = 0
        self.instances = 0
        self.most_clusters: int | None = None
        self.coverage: str | None = None
        """What was covered, in words, if not every target and every legal request."""
        self.exact = True
        """False if the oracle gives only a lower bound."""
        self.notes = list(question.family.notes)
        self.trusted: list[str] = []
        self.longest: Lead | None = None
        self._breach: tuple[int, Lead] | None = None
        self._refutation: Result | None = None
        self._started = perf_counter()

    def each_target(self, match: Match) -> bool:
        """Whether the bound names a measure, and so differs from target to target."""
        formula = self.question.formula
        return formula is not None and not formula.names.isdisjoint(measures_of(match.instance))

    def count(self, cases: int) -> None:
        self.cases = (self.cases or 0) + cases

    def saw_clusters(self, clusters: int) -> None:
        self.most_clusters = max(self.most_clusters or 0, clusters)

    def offer(self, lead: Lead) -> None:
        longer = self.longest is None or lead.cost > self.longest.cost
        if longer:
            self.longest = lead
        bound = self.bound_for(lead.match, lead.target)
        excess = 0 if bound is None else lead.cost - bound.most
        if excess > 0 and (self._breach is None or excess > self._breach[0]):
            self._breach = excess, lead
            if self._refutation is None:
                self.refute(lead)
        if longer:
            publish(self.so_far())

    def matches(self) -> Iterator[Match]:
        """The question's instances in turn. The search may stop between two of them."""
        for match in matches_in(self.question):
            tick()
            if self._breach is not None and self.question.stop_early:
                raise Enough
            self.instances += 1
            if (formula := self.question.formula) is not None:
                formula.require({*self._variables(match), *measures_of(match.instance)})
            yield match

    def bound_for(self, match: Match, target: Partition) -> Bound | None:
        formula = self.question.formula
        if formula is None:
            return None
        values = self._variables(match, formula.names)
        return formula.at(with_measures(values, match.instance, target, formula.names))

    def so_far(self, *, witness: bool = False) -> Result:
        """The result if the search stops here."""
        lower = None if self.longest is None else self.longest.cost
        if self._refutation is not None:
            shown = self._refutation.lower  # None if the learner fails
            return replace(self._refutation, lower=shown and max(shown, lower or 0))
        if witness and self.longest is not None:
            return self._shown(self.longest, finish=False)
        return replace(self._blank(), lower=lower)

    def conclusion(self, *, complete: bool) -> Result:
        """The result once the oracle has returned."""
        if self.longest is None:
            return replace(self._blank(), cases=0, reason="no case was searched")
        exact = complete and self.exact
        value = self.longest.cost
        result = self._shown(self.longest, finish=True, maximal=exact)
        if self._breach is not None and result.verdict != "refuted":
            result = self._shown(self._breach[1], finish=True, maximal=exact)
        if isinstance(result.witness, Run) and result.witness.failure is not None:
            return result
        if not exact:
            verdict = "tested" if complete and result.verdict != "refuted" else result.verdict
            return replace(result, verdict=verdict, lower=max(value, result.lower or 0))
        return result.covering(
            self.coverage or covered(self.cases or 0, self.instances),
            verdict="refuted" if result.verdict == "refuted" else "verified",
            cases=self.cases,
            instances=self.instances if self.instances > 1 else None,
            value=value,
            lower=None,
            most_clusters=self.most_clusters,
        )

    def refute(self, lead: Lead) -> Result:
        """The result for a run that fails or breaks the bound. It stands if the search is cut."""
        result = self._shown(lead, finish=False)
        if result.verdict != "refuted":
            raise unrepeatable()
        self._refutation = result
        publish(result)
        return result

    def _variables(self, match: Match, names: Iterable[str] = ()) -> dict[str, Any]:
        return {**self.question.family.variables(match.instance, names), **self.question.settings}

    def _shown(self, lead: Lead, *, finish: bool, maximal: bool = False) -> Result:
        """Replay a lead, and say what that run alone shows."""
        result = self._blank()
        trace = _replayed(lead, finish)
        if trace.failure is None:
            exceeds = trace.cost > lead.cost and (maximal or not finish)
            if trace.cost < lead.cost or exceeds:
                raise unrepeatable()
        bound = self.bound_for(lead.match, lead.target)
        result = replace(result, lower=trace.cost, bound=bound, witness=self._run(lead, trace))
        if trace.failure is not None:
            at = f" ({trace.failure.location})" if trace.failure.location else ""
            reason = trace.failure.message + at
            return replace(result, verdict="refuted", reason=reason, lower=None, bound=None)
        if bound is not None and trace.cost > bound.most:
            reason = (
                f"a run takes {counted(trace.cost, self.question.count)}, above {bound.formula}"
            )
            equals = "" if bound.formula == bound.value else f" = {bound.value}"
            return replace(result, verdict="refuted", reason=reason + equals)
        return result

    def _run(self, lead: Lead, trace: Trace) -> Run:
        question, steps = self.question, trace.steps
        for step, left in zip(steps, lead.version_spaces, strict=False):
            step.version_space = left
        if len(steps) > _MOST_SHOWN_STEPS:
            steps = [replace(step, proposal=None) for step in steps]
        broken = trace.failure is not None and trace.failure.kind == "invariant"
        return Run(
            instance=question.family.record(lead.match.instance, lead.match.index),
            learner=question.learner_name,
            user=question.user_name,
            settings=plain(question.settings),
            count=question.count,
            max_clusters=question.max_clusters,
            invariant=name_of(question.invariant) if broken else None,
            target=list(map(list, lead.target)),
            steps=steps,
            final=None if trace.final is None else list(map(list, trace.final)),
            failure=trace.failure,
        )

    def _blank(self) -> Result:
        result = replace(
            self.question.placeholder,
            oracle=self.oracle,
            seconds=perf_counter() - self._started,
            notes=list(self.notes),
            trusted=list(self.trusted),
        )
        if not self.exact and self.coverage:
            return result.covering(self.coverage, cases=self.cases)
        return result


def _replayed(lead: Lead, finish: bool) -> Trace:
    game, choose = lead.match, lead.chooser()

    def to_the_end(proposal: Proposal) -> Request | None:
        tick()
        return choose(proposal) or game.first_legal(proposal, lead.target)

    if lead.target not in game.instance.targets:
        raise BadInput("the class does not recognise one of its own targets")
    try:
        return play(game, lead.target, to_the_end if finish else choose)
    except IllegalRequest:
        raise unrepeatable() from None


def unrepeatable() -> Unrepeatable:
    return Unrepeatable(
        "the learner or the user is nondeterministic: a run went differently when it was "
        "replayed; all that changes must be kept in the state"
    )
