"""Deciding one axiom: size by size, sampling first and then symbols, until it breaks."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import islice, repeat
from typing import TypeVar

from msgspec.structs import replace

from clusterproof.algorithms import Axiom
from clusterproof.algorithms.axioms.standard import consistency, determinism, scale_invariance
from clusterproof.reports import wording
from clusterproof.reports.changes import what_happened, what_was_done
from clusterproof.reports.records import Result, Verdict
from clusterproof.reports.records.violation import Violation, WholeFile
from clusterproof.verify.axioms.data import Data
from clusterproof.verify.axioms.domains import EXACT_UP_TO, rational
from clusterproof.verify.axioms.probing import Probe
from clusterproof.verify.axioms.question import Question
from clusterproof.verify.axioms.shrinking import Shrinker
from clusterproof.verify.axioms.subject import Misbehaved
from clusterproof.verify.axioms.symbolic.space import Escape
from clusterproof.verify.axioms.trials import Outcome
from clusterproof.verify.axioms.witnesses import moved_rows, needs_ties, violation
from clusterproof.verify.running.budget import Limits, attempt, publish
from clusterproof.verify.running.jobs import undecided

Value = TypeVar("Value")

PATIENCE = 120
"""Seconds that symbols get at one size, before sampling takes over."""

_POLISH = 10
"""Seconds that they get when a counterexample is in hand, and only its ties could be bettered."""

_MORE_FOR_TIES = 12
TRUSTED = "the function's output depends only on its input, and only through arithmetic on it"


class Search:
    """The state of one axiom's check."""

    def __init__(self, question: Question, axiom: Axiom, name: str) -> None:
        self.question, self.axiom, self.name = question, axiom, name
        self.probe = Probe(question.as_given) if axiom is determinism else question.probe
        self.subject = self.probe.subject
        self.cases = 0
        self.best: Result | None = None
        self.tied = True
        self.notes: list[str] = []

    def on_all_inputs(self) -> Result:
        question, axiom = self.question, self.axiom
        sizes, sampler = question.sizes, question.sampler(self.probe)
        symbols = question.oracle != "sampling" and axiom is not determinism
        proved, applied = list[int](), False
        for n in sizes:
            found, oracle = None, "sampling"
            if question.oracle != "symbolic" or axiom is determinism:
                found = self._first_broken(sampler.outcomes(axiom, sampler.inputs(n)))
            if symbols and (found is None or needs_ties(self.subject, found)):
                try:
                    exact, applies = self._symbolically(n, hurry=bool(found or self.best))
                except Escape as escape:
                    symbols = False
                    self._fall_back(n, escape, decided=bool(found or self.best))
                else:
                    proved, applied = [*proved, n], applied or applies
                    if exact is not None:
                        found, oracle = exact, "symbolic"
                    elif found is not None and self._is_rounding(found):
                        found = None
            if found is not None:
                self._adopt(found, oracle)
            if self.best is not None and not self.tied:
                break
            publish(self.best or self._so_far(proved))
        if self.best is None and proved != sizes and axiom in (scale_invariance, consistency):
            found = self._first_broken(sampler.nested(axiom, sizes[-1]))
            if found is not None:
                self.notes.append("It comes of two nested outputs, by Kleinberg's Theorem 3.1.")
                self._adopt(found, "construction")
        if self.best is not None:
            return replace(self.best, notes=self.notes)
        if proved == sizes:
            whole = replace(self._so_far(proved), oracle="symbolic", notes=self.notes)
            trusted = [] if self.subject.built_in else [TRUSTED]
            return _passed(replace(whole, trusted=trusted), "verified", applied)
        if proved:
            self.notes.append(f"It holds for all inputs on up to {proved[-1]} points.")
        return self._tested(f"{inputs_of(question)} on {_span(sizes)} points")

    def on_data(self, data: Data) -> Result:
        n, sampler = len(data.values), self.question.sampler(self.probe)
        self.notes += data.notes
        # Each change of a large file is dear, so fewer are tried.
        tries = min(self.question.examples, max(8, 20_000 // n))
        outcomes = sampler.outcomes(self.axiom, repeat(data.values, tries))
        if (found := self._first_broken(islice(outcomes, tries), more=0)) is None:
            return self._tested(f"the {n:,} rows of {data.name}")
        self._require_repeatable(found)
        first = violation(self.subject, self.axiom, self.name, found, data.ids)
        moved = [data.ids[x] for x in moved_rows(found, self.axiom)]
        whole = WholeFile(rows=n, change=what_was_done(first), moved=moved)

        def result(witness: Violation) -> Result:
            scope = f"{self.question}, on the {n:,} rows of {data.name}."
            return self._refuted(replace(witness, whole_file=whole), scope, "sampling")

        publish(result(first))
        shrinker = Shrinker(self.subject, self.axiom, found)
        shrinker.drop_rows()
        self._require_repeatable(shrinker.best)
        ids = [data.ids[row] for row in shrinker.rows]
        return result(violation(self.subject, self.axiom, self.name, shrinker.best, ids))

    def _first_broken(
        self, outcomes: Iterable[Outcome], more: int = _MORE_FOR_TIES
    ) -> Outcome | None:
        """A broken one, and one free of ties if that turns up soon after."""
        first = None
        for outcome in outcomes:
            self.cases += 1
            if outcome.broken:
                first = first or outcome
                if not more:
                    break
                if self.axiom is determinism or not needs_ties(self.subject, outcome):
                    return outcome
                more -= 1
        return first

    def _symbolically(self, n: int, hurry: bool) -> tuple[Outcome | None, bool]:
        patience = (_POLISH if hurry else PATIENCE) if self.question.oracle == "auto" else None
        return patiently(lambda: self.question.symbolic.decide(self.axiom, n), patience)

    def _fall_back(self, n: int, escape: Escape, decided: bool) -> None:
        if self.question.oracle == "symbolic" and not decided:
            raise escape
        if not decided and not self.subject.is_estimator:
            self.notes.append(f"Symbols cannot decide {n} points: {escape}. Sampling took over.")

    def _is_rounding(self, found: Outcome) -> bool:
        """Whether the outputs on floats are not those on the same numbers as fractions."""
        trial, subject = found.trial, self.subject
        with suppress(Misbehaved):
            exact = (
                subject(rational(trial.before) * Fraction(1), subject.k),
                subject(rational(trial.after) * Fraction(1), trial.move.k),
            )
            return exact != (found.clusters, found.changed_clusters)
        return False

    def _adopt(self, found: Outcome, oracle: str) -> None:
        """Keep the first counterexample, unless a later one needs no ties."""
        if self.best is not None and needs_ties(self.subject, found):
            return
        self._require_repeatable(found)
        if self.best is not None:
            self.notes.append(f"With ties it already fails on {self._size} points.")
        self._keep(found, oracle)
        if self.axiom is not determinism or found.left is not None:
            shrinker = Shrinker(self.subject, self.axiom, found)
            shrinker.drop_rows()
            shrinker.simplify_values()
            self._require_repeatable(shrinker.best)
            self._keep(shrinker.best, oracle)

    def _keep(self, found: Outcome, oracle: str) -> None:
        witness = violation(self.subject, self.axiom, self.name, found)
        self._size, self.tied = len(witness.input), witness.needs_ties
        scope = f"{self.question}, with {inputs_of(self.question)} on {self._size} points."
        self.best = self._refuted(witness, scope, oracle)
        publish(self.best)

    def _require_repeatable(self, found: Outcome) -> None:
        """Chance must not be blamed on any axiom but determinism."""
        if self.axiom is determinism:
            return
        trial, subject = found.trial, self.subject
        for _ in range(8 if len(trial.before) <= EXACT_UP_TO else 2):
            again = subject(trial.before, subject.k), subject(trial.after, trial.move.k)
            if again != (found.clusters, found.changed_clusters):
                raise Misbehaved(f"{subject.name} gives different clusters on one input; seed it")

    def _refuted(self, witness: Violation, scope: str, oracle: str) -> Result:
        return replace(
            self.question.placeholder(self.axiom.name),
            verdict="refuted",
            scope=scope,
            oracle=oracle,
            reason=what_happened(witness),
            witness=witness,
            notes=list(self.notes),
        )

    def _so_far(self, proved: list[int]) -> Result:
        result = self.question.placeholder(self.axiom.name)
        if not proved:
            return result
        return replace(result, scope=all_inputs(self.question, _span(proved)), oracle="symbolic")

    def _tested(self, where: str) -> Result:
        changes = wording.counted(self.cases, "repeats" if self.axiom is determinism else "changes")
        result = replace(
            self.question.placeholder(self.axiom.name),
            scope=f"{self.question}: {changes} of {where}, seed {self.question.seed}.",
            oracle="sampling",
            cases=self.cases,
            notes=self.notes,
        )
        return _passed(result, "tested", self.cases > 0)


def patiently(work: Callable[[], Value], seconds: float | None) -> Value:
    """The answer of symbolic work, or an `Escape` if it runs out of time or the solver gives up."""
    answers: list[Value] = []
    nothing = undecided("", "")

    def search() -> Result:
        answers.append(work())
        return nothing

    reason = attempt(search, nothing, Limits(seconds)).reason
    if not answers:
        raise Escape(reason)
    return answers[0]


def inputs_of(question: Question) -> str:
    form = question.as_given.form
    kind = {"any": "", "euclidean": "Euclidean "}.get(question.domain, f"{question.domain} ")
    return form if form == "coordinates" else kind + form


def all_inputs(question: Question, sizes: object) -> str:
    positive = "" if question.domain == "nonnegative" else "positive "
    return (
        f"{question}: all {positive}{inputs_of(question)} on {sizes} points, ties included, "
        "in exact real arithmetic."
    )


def _span(sizes: list[int]) -> str:
    return f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])


def _passed(result: Result, verdict: Verdict, applied: bool) -> Result:
    if not applied:
        return replace(result, reason="no case met the premise")
    return replace(result, verdict=verdict)
