"""Deciding one axiom: size by size, sampling first and then symbols, until it breaks."""

from collections.abc import Iterable
from itertools import chain, islice, repeat

from msgspec.structs import replace

from clusterproof.algorithms import Axiom
from clusterproof.algorithms.axioms.moves import Repeats
from clusterproof.algorithms.axioms.standard import consistency, determinism, scale_invariance
from clusterproof.reports.changes import what_happened, what_was_done
from clusterproof.reports.records import Result, Verdict
from clusterproof.reports.records.violation import Violation, WholeFile
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.axioms.coverage import Cases, Coverage, sampled
from clusterproof.verify.axioms.data import Data
from clusterproof.verify.axioms.disputes import follow_up
from clusterproof.verify.axioms.domains import EXACT_UP_TO, scale_of, stored
from clusterproof.verify.axioms.engines.symbolic.engine import PATIENCE, TRUSTED, patiently
from clusterproof.verify.axioms.engines.symbolic.space import Escape
from clusterproof.verify.axioms.far_sampling import FarSampler
from clusterproof.verify.axioms.outputs import NOISE
from clusterproof.verify.axioms.probing import Probe
from clusterproof.verify.axioms.shrinking import Shrinker
from clusterproof.verify.axioms.subject import Misbehaved
from clusterproof.verify.axioms.trials import Outcome, Trial
from clusterproof.verify.axioms.witnesses import (
    is_doubtful,
    is_rounding,
    moved_rows,
    needs_ties,
    violation,
)
from clusterproof.verify.core.budget import publish

_POLISH = 10
"""Seconds that symbols get when a counterexample is in hand, but needs ties."""

_MORE_FOR_TIES = 12
_ROUNDING = "Some outputs changed by rounding alone. Those are not counted."
_TRIVIAL = "every output was trivial (all noise, one cluster or all singletons)"


class Search:
    """The state of one axiom's check."""

    def __init__(self, question: AxiomsCell, axiom: Axiom, name: str) -> None:
        self.question, self.axiom, self.name = question, axiom, name
        self.probe = Probe(question.as_given) if axiom is determinism else question.probe
        self.subject = self.probe.subject
        self.sampler = question.sampler(self.probe)
        self.far = FarSampler(self.sampler)
        self.symbols = question.oracle != "sampling" and axiom is not determinism
        self.proved: list[int] = []
        self.best: Result | None = None
        self.sampled, self.exact = Coverage(self.subject.k), Coverage(self.subject.k)
        self.size = 0
        self.disputed = self.tied = self.varies = self.keeps_size = False
        self.notes: list[str] = []

    def on_all_inputs(self) -> Result:
        axiom, sizes = self.axiom, self.question.sizes
        if isinstance(axiom.moves, Repeats):
            sizes = sizes[:-1] or sizes  # the copy is one of the points
        try:
            for n in sizes:
                self._at_size(n)
                if self.best is not None and not self.tied:
                    break
                publish(self.best if self.best is not None else self._so_far())
        except Misbehaved:
            if self.best is None:
                raise
        undecided = self.best is None and self.proved != sizes
        if undecided and axiom in (scale_invariance, consistency):
            found = self._first_broken(self.sampler.nested(axiom, sizes[-1]))
            if found is not None:
                self.notes.append("It comes of two nested outputs, by Kleinberg's Theorem 3.1.")
                self._adopt(found, "construction")
        if self.best is not None:
            return replace(self.best, notes=self.notes)
        if self.proved == sizes:
            trusted = [] if self.subject.built_in else [TRUSTED]
            return self._passed(replace(self._so_far(), trusted=trusted), "verified", self.exact)
        if self.proved:
            self.notes.append(f"It holds for all inputs on up to {self.proved[-1]} points.")
        return self._tested(f"{self.question.inputs} on {{sizes}} {self._points}")

    def counterexample_on(self, n: int) -> Result:
        """A counterexample on exactly n points, or else `unknown`."""
        self.keeps_size = True
        self._at_size(n)
        if self.best is not None:
            return self.best
        reason = f"no counterexample on {n} points was found"
        return replace(self.question.placeholder(self.axiom.name), reason=reason)

    def on_data(self, data: Data) -> Result:
        n = len(data.values)
        self.notes += data.notes
        # Each change of a large file is dear, so fewer are tried.
        tries = min(self.question.examples, max(8, 20_000 // n))
        outcomes = self.sampler.outcomes(self.axiom, repeat(data.values, tries))
        outcomes = chain(islice(outcomes, tries), self.far.rescaled(self.axiom, data.values))
        if (found := self._first_broken(outcomes, more=0)) is None:
            return self._tested(f"the {n:,} rows of {data.name}")
        first = violation(self.subject, self.axiom, self.name, found, data.ids)
        moved = [data.ids[x] for x in moved_rows(found, self.axiom)]
        whole = WholeFile(rows=n, change=what_was_done(first), moved=moved)

        def result(witness: Violation) -> Result:
            covered = f"the {n:,} rows of {data.name}"
            return self._refuted(replace(witness, whole_file=whole), covered, "sampling")

        publish(result(first))
        shrinker = Shrinker(self.subject, self.axiom, found)
        shrinker.drop_rows(wanted=moved_rows(found, self.axiom))
        if len(shrinker.rows) > EXACT_UP_TO:
            shrinker.drop_rows()
        if not self._repeats(shrinker.best):
            return result(first)
        ids = [data.ids[row] for row in shrinker.rows]
        return result(violation(self.subject, self.axiom, self.name, shrinker.best, ids))

    def _first_broken(
        self, outcomes: Iterable[Outcome], more: int = _MORE_FOR_TIES
    ) -> Outcome | None:
        """A broken one, and one free of ties if that turns up soon after."""
        first = None
        for outcome in outcomes:
            if not outcome.broken and self._is_a_case(outcome.trial):
                self._count(outcome)
            if outcome.broken and self._repeats(outcome) and self._is_real(outcome):
                first = first or outcome
                if not more:
                    break
                if self.axiom is determinism or not needs_ties(self.subject, outcome):
                    return outcome
                more -= 1
        return first

    def _at_size(self, n: int) -> None:
        question, axiom, found = self.question, self.axiom, None
        if question.oracle != "symbolic" or axiom is determinism:
            inputs = list(self.sampler.inputs(n))
            near = self.sampler.outcomes(axiom, self.sampler.with_little_noise(inputs))
            found = self._first_broken(chain(near, self.far.outcomes(axiom, inputs)))
        if self.symbols and (found is None or needs_ties(self.subject, found)):
            decided = found is not None or self.best is not None
            seconds = (_POLISH if decided else PATIENCE) if question.oracle == "auto" else None
            try:
                exact, applied = patiently(lambda: question.symbolic.decide(axiom, n), seconds)
            except Escape as escape:
                self.symbols, self.disputed = False, bool(question.symbolic.disputed)
                if question.oracle == "symbolic" and not decided:
                    raise
                if not decided and not self.subject.is_estimator:
                    self.notes.append(f"Sampling took over at {n} points, as {escape}.")
                if not decided and self.disputed:
                    x = stored(question.symbolic.disputed[-1])
                    self.notes.append(f"Symbols and numbers disagree on {x}; it was followed up.")
            else:
                if exact is not None:
                    self._adopt(exact, "symbolic")
                    return
                self.proved.append(n)
                if applied:
                    behaviour = question.symbolic.behaviour(n)
                    self.exact.add(behaviour.outputs, self._noisy, behaviour.paths)
        if found is None and self.disputed and self.best is None:
            found = self._first_broken(
                follow_up(self.sampler, axiom, question.symbolic.disputed, n)
            )
        if found is not None:
            self._adopt(found, "sampling")

    def _count(self, outcome: Outcome) -> None:
        scales = [
            scale_of(x, self.subject.form) for x in (outcome.trial.before, outcome.trial.after)
        ]
        # Copies that stay together are no sign of work, so the first output must then show it.
        outputs = [outcome.clusters, outcome.changed_clusters]
        repeats = len(outcome.trial.after) > len(outcome.trial.before)
        self.sampled.add(outputs[:1] if repeats else outputs, self._noisy, scales=scales)

    @property
    def _noisy(self) -> bool:
        return NOISE in self.subject.labels

    def _is_a_case(self, trial: Trial) -> bool:
        """To change nothing is a test of determinism alone."""
        stays = trial.move.stays(len(trial.before), self.subject.k)
        return self.axiom is determinism or not stays or trial.alters_values(self.subject.form)

    def _is_real(self, found: Outcome) -> bool:
        if self.axiom is determinism:
            return True
        if is_rounding(self.subject, found):
            self.notes += [_ROUNDING] * (_ROUNDING not in self.notes)
            return False
        return not is_doubtful(self.subject, self.axiom, found)

    def _adopt(self, found: Outcome, oracle: str) -> None:
        """Keep the first counterexample, unless a later one needs no ties."""
        shakes = oracle != "symbolic" and self.axiom is not determinism
        if shakes:
            shrinker = Shrinker(self.subject, self.axiom, found)
            shrinker.shed_ties()
            found = shrinker.best
        if self.best is not None and needs_ties(self.subject, found):
            return
        if not self._repeats(found):
            return
        if self.axiom is not determinism and is_doubtful(self.subject, self.axiom, found):
            return
        if self.best is not None and self.size < len(found.trial.before):
            self.notes.append(f"With ties it already fails on {self.size} points.")
        self._keep(found, oracle)
        if self.axiom is not determinism or found.left is not None:
            shrinker = Shrinker(self.subject, self.axiom, found)
            if not self.keeps_size:
                shrinker.drop_rows()
            if shakes:
                shrinker.shed_ties()
            shrinker.simplify_values()
            if self._repeats(shrinker.best):
                self._keep(shrinker.best, oracle)

    def _keep(self, found: Outcome, oracle: str) -> None:
        witness = violation(self.subject, self.axiom, self.name, found)
        self.size, self.tied = len(witness.input), witness.needs_ties
        self.best = self._refuted(witness, f"{self.question.inputs} on {self.size} points", oracle)
        publish(self.best)

    def _repeats(self, found: Outcome) -> bool:
        """Chance must not be blamed on any axiom but determinism."""
        trial, subject = found.trial, self.subject
        for _ in range(16 if len(trial.before) <= EXACT_UP_TO else 2):
            if self.axiom is determinism:
                break
            again = subject(trial.before, subject.k), subject(trial.after, trial.move.k)
            if again != (found.clusters, found.changed_clusters):
                self.varies = True
                return False
        return True

    def _refuted(self, witness: Violation, covered: str, oracle: str) -> Result:
        return self.question.placeholder(self.axiom.name).covering(
            covered,
            verdict="refuted",
            oracle=oracle,
            reason=what_happened(witness),
            witness=witness,
            notes=list(self.notes),
        )

    def _so_far(self) -> Result:
        result = self.question.placeholder(self.axiom.name)
        if not (paths := self._counted(self.exact).cases):
            return result
        return result.covering(self.question.all_inputs(paths, self._points), oracle="symbolic")

    @property
    def _points(self) -> str:
        return "distinct points" if isinstance(self.axiom.moves, Repeats) else "points"

    def _counted(self, coverage: Coverage) -> Cases:
        question = self.question
        return coverage.counted(lambda: bool(question.data or question.probe.work))

    def _tested(self, inputs: str) -> Result:
        question, cases = self.question, self._counted(self.sampled)
        result = replace(
            question.placeholder(self.axiom.name), oracle="sampling", cases=cases.total
        )
        if cases.total:
            noun = "repeats" if self.axiom is determinism else "changes"
            result = result.covering(sampled(cases, noun, inputs, question.seed))
        return self._passed(result, "tested", self.sampled)

    def _passed(self, result: Result, verdict: Verdict, coverage: Coverage) -> Result:
        if self.varies:
            raise Misbehaved(f"{self.subject.name} gives different clusters on one input; seed it")
        if self._counted(coverage).total:
            return replace(result, notes=self.notes, verdict=verdict)
        reason = _TRIVIAL if coverage.met_premise else "no case met the premise"
        if coverage.met_premise and self.question.points and (work := self.question.probe.work):
            reason += f"; try --points {work.points}" * (work.points > self.question.points)
        return replace(result, notes=self.notes, reason=reason, trusted=[])
