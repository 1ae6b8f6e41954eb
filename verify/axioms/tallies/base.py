"""What all checks of a property share: turns of engines, and calls that limit the verdict."""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from clusterproof.algorithms.axioms.shape import Property
from clusterproof.reports.records import Result
from clusterproof.reports.records.paths import AxiomPaths, Call
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.axioms.coverage import narrowed
from clusterproof.verify.axioms.failures import is_crash
from clusterproof.verify.axioms.probing import Probe
from clusterproof.verify.core.tally import Tally

_MOST_NOTES = 2
_DOUBTFUL = (
    "the function returns the label -1 but never 0, so -1 could be noise or a cluster; "
    "number its clusters from 0"
)


class AxiomTally(Tally):
    """At each of the `sizes`, each engine gets one turn, and searches inputs of `n` points.

    `reference` is what loads the axiom again.
    """

    def __init__(self, cell: AxiomsCell, axiom: Property, reference: str) -> None:
        super().__init__(cell.placeholder(axiom.name, cell.as_given.parameters))
        self.cell, self.reference, self.reruns = cell, reference, axiom.reruns
        self.probe = Probe(cell.as_given) if axiom.reruns else cell.probe
        self.probe.left_out.clear()
        self.subject = self.probe.subject
        self.sizes: list[int] = []
        self.n = 0
        self.alone = False
        """Whether there is no other engine to take over."""
        self.withdrawn: dict[str, str] = {}
        self._proof_trusts: list[str] = []
        self._calls: dict[tuple[int | None, ...], Call] = {}
        self._refused: dict[tuple[int, int | None], None] = {}

    def rounds(self) -> Iterator[int]:
        """The sizes, for as long as there is more to learn."""
        return iter(self.sizes)

    def is_settled(self) -> bool:
        """Whether the other engines can add nothing at this size."""
        raise NotImplementedError

    def withdraw(self, reason: str) -> None:
        """The engine cannot decide this size, and is asked about no larger one."""
        self.withdrawn[self.oracle] = reason

    def keep(self, calls: Iterable[Call], refused: Iterable[tuple[int, int | None]] = ()) -> None:
        """Take the paths behind a proof, and the rows and k that it left out, to be certified."""
        if self.cell.certify:
            self._calls |= {(call.k, *call.points): call for call in calls}
            self._refused |= dict.fromkeys(refused)

    def conclusion(self, failure: Exception | None = None) -> Result:
        """The result once the engines have returned, or the function has failed on some input."""
        if self.refutation is not None:
            return replace(self.refutation, notes=[*self.notes, *self._on_the_function()])
        if failure is not None:
            result = replace(self.placeholder, reason=f"the function {failure}")
        elif self.alone and self.withdrawn:
            result = self.result(reason=self.withdrawn[self.oracle])
        else:
            result = self._verdict()
        if self.subject.noise_is_doubtful and not self.reruns:
            return replace(self.placeholder, reason=_DOUBTFUL, notes=self._on_the_function())
        for call, error in self.probe.left_out.items():
            if is_crash(error):
                reason = f"the axiom needs a call on {call}, but {error}"
                result = replace(result, verdict="unknown", reason=reason, trusted=[])
                result = replace(result, certificate=None)
                break
        return replace(result, notes=[*result.notes, *self._on_the_function(), *self._left_out()])

    def _verdict(self) -> Result:
        raise NotImplementedError

    def _trust(self, what: str) -> None:
        """Note what an exact engine's word rests on."""
        if not self.exact:
            raise TypeError(f"the oracle {self.oracle} is not exact, so it can prove nothing")
        self._proof_trusts = [] if self.subject.built_in else [what]

    def _narrowed(self, covered: str) -> str:
        return narrowed(covered, bool(self.probe.left_out))

    def _certificate(self, sizes: list[int], named: Collection[int]) -> AxiomPaths | None:
        if not self._calls:
            return None
        return AxiomPaths(
            axiom=self.reference,
            function=self.subject.record,
            sizes=sizes,
            trivial=[n for n in sizes if n not in named],
            calls=list(self._calls.values()),
            left_out=list(self._refused),
        )

    def _on_the_function(self) -> list[str]:
        notes = [f"The function warned: {' '.join(w.split())}" for w in self.subject.warned]
        if not self.reruns and self.cell.as_given.unseeded:
            notes.append(f"Each random_state that was None is set to {self.cell.seed}.")
        if self.subject.gives_noise:
            notes.append(
                "The label -1 is read as noise, so each such point is a cluster of its own."
            )
        return notes

    def _left_out(self) -> list[str]:
        calls = list(self.probe.left_out)
        notes = [f"Left out: {call}, as {self.probe.left_out[call]}." for call in calls]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"Also left out: {'; '.join(calls[_MOST_NOTES:])}."]
        return notes
