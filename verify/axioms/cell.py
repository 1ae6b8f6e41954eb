"""One function with one choice of parameters, and how its axioms are to be checked."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from math import ceil
from typing import Any, get_args

from clusterproof.algorithms import Axiom
from clusterproof.algorithms.axioms import standard
from clusterproof.algorithms.axioms.shape import Richness
from clusterproof.algorithms.errors import BadInput, PastLimit, whole
from clusterproof.reports.records import Result
from clusterproof.reports.records.question import AxiomQuestion
from clusterproof.reports.records.violation import Domain, Form
from clusterproof.verify.axioms.coverage import exactly_covered
from clusterproof.verify.axioms.data import Data, prepared
from clusterproof.verify.axioms.domains import LARGEST
from clusterproof.verify.axioms.engines.symbolic.engine import Symbolic
from clusterproof.verify.axioms.engines.symbolic.space import Escape
from clusterproof.verify.axioms.guarding import guarding
from clusterproof.verify.axioms.probing import MOST_POINTS, Probe
from clusterproof.verify.axioms.sampling import Sampler
from clusterproof.verify.axioms.subject import Misbehaved, Subject
from clusterproof.verify.axioms.trials import MOST_RICH
from clusterproof.verify.core.budget import EXAMPLES
from clusterproof.verify.core.catalog import AXIOMS, FUNCTIONS
from clusterproof.verify.core.results import unanswered
from clusterproof.verify.inputs.parameters import recorded
from clusterproof.verify.purity.breach import Breach

ORACLES = ("auto", "symbolic", "sampling")
SYMBOLIC_POINTS, SAMPLED_POINTS = 4, 8
_PAST = 2
"""How far the default sizes go past the first at which a function does real work."""

_last: list[tuple[object, "AxiomsCell"]] = []


@dataclass(frozen=True)
class AxiomsCell:
    """Making one loads no code, so it can be sent to a worker. What it learns is kept for reuse."""

    function: Any
    parameters: Mapping[str, Any] = field(default_factory=dict)
    points: int | None = None
    input: Form | None = None
    domain: Domain = "any"
    oracle: str = "auto"
    examples: int = EXAMPLES
    seed: int = 0
    data: Data | None = None

    def __post_init__(self) -> None:
        options = [
            ("input", self.input or "distances", get_args(Form)),
            ("domain", self.domain, get_args(Domain)),
            ("oracle", self.oracle, ORACLES),
        ]
        for name, value, known in options:
            if value not in known:
                raise BadInput(f"the {name} must be one of {', '.join(known)}, not {value}")
        whole("examples", self.examples)
        if self.points is not None:
            whole("points", self.points, least=2, most=MOST_POINTS)
        if self.data is not None and (self.points is not None or self.oracle == "symbolic"):
            raise BadInput("--data samples changes to the file; leave out --points and --oracle")

    def __getstate__(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _sent=True)

    def resumed(self) -> "AxiomsCell":
        """In a worker, each axiom brings a new copy. The last one knows the paths already."""
        if "_sent" not in vars(self) or self.data is not None:
            return self
        key = repr(self), FUNCTIONS.resolve(self.function)
        if not (isinstance(self.function, str) and _last and _last[0][0] == key):
            _last[:] = [(key, self)]
        return _last[0][1]

    @cached_property
    def as_given(self) -> Subject:
        dtype = self.data.dtype if self.data else "float64"
        subject = Subject(self.function, self.parameters, self.input, self.domain, dtype=dtype)
        if subject.form == "similarities" and self.domain != "any":
            raise BadInput(f"--domain {self.domain} is for distances, not similarities")
        if self.input == "coordinates" != subject.form and self.data is None:
            raise BadInput(f"{subject.name} takes distances; did you mean --domain euclidean?")
        return subject

    @cached_property
    def probe(self) -> Probe:
        """With its seeds fixed, so that chance is not taken for a broken axiom."""
        return Probe(self.as_given.seeded(self.seed))

    @cached_property
    def symbolic(self) -> Symbolic:
        return Symbolic(self.probe)

    @cached_property
    def rows(self) -> Data | None:
        if self.data is None:
            return None
        if (largest := abs(self.data.values).max()) > LARGEST:
            raise PastLimit(f"{self.data.name} holds {largest:g}, past the limit of {LARGEST:g}")
        rows = prepared(self.data, self.as_given, self.input)
        return replace(rows, values=self.as_given.rounded(rows.values))

    @cached_property
    def sizes(self) -> list[int]:
        """By default the small sizes, and those around the first with real work to do."""
        if self.points is not None:
            return self.probe.sizes(self.points)
        small = self._small
        if self.as_given.built_in or (work := self.probe.work) is None:
            return self.probe.sizes(small)
        if work.points <= small and self._on_symbols:
            return self.probe.sizes(small)  # they cover all inputs, and each size is dear
        sizes = self.probe.sizes(min(max(small, work.points + _PAST), MOST_POINTS))
        return [n for n in sizes if n <= small or n >= work.points - _PAST]

    @property
    def richness_size(self) -> int:
        """Partitions grow so fast in number that this stays small by default."""
        most = self.points or max(min(self._small, MOST_RICH), self.probe.least)
        return self.probe.sizes(most)[-1]

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Any breach goes to `breaches`. It holds for later axioms, which reuse these calls."""
        if self.as_given.built_in:
            yield
            return
        with guarding(FUNCTIONS.resolve(self.function), self.parameters) as guard:
            yield
        self.breaches.extend(filter(None, [guard.breach]))

    @cached_property
    def breaches(self) -> list[Breach]:
        return []

    def sampler(self, probe: Probe) -> Sampler:
        return Sampler(
            probe, ceil(self.examples / (1 if self.data else len(self.sizes))), self.seed
        )

    def axioms(self, only: Sequence[Any] | None) -> list[Any]:
        """The axioms to check, each by its name if it has one."""
        if only is None:
            usual = standard.KLEINBERG + (() if self.as_given.built_in else standard.HYGIENE)
            return [axiom.name for axiom in usual if not self._misfit(axiom)]
        chosen = []
        for item in only:
            if item == "all":
                chosen += [name for name in AXIOMS.homes if not self._misfit(axiom_of(name))]
            elif why := self._misfit(axiom_of(item)):
                raise BadInput(f"{axiom_of(item).name} {why}")
            else:
                chosen.append(item)
        return list(dict.fromkeys(chosen))

    @property
    def inputs(self) -> str:
        """What the function is given, in words."""
        form = self.as_given.form
        kind = {"any": "", "euclidean": "Euclidean "}.get(self.domain, f"{self.domain} ")
        return form if form == "coordinates" else kind + form

    def all_inputs(self, paths: Mapping[int, int], points: str = "points") -> str:
        """What a symbolic verdict covers, from the number of paths at each size."""
        inputs = self.inputs if self.domain == "nonnegative" else f"positive {self.inputs}"
        return exactly_covered(f"{inputs} on {{sizes}} {points}", paths)

    def placeholder(self, name: str) -> Result:
        function, parameters = FUNCTIONS.name(self.function), recorded(self.parameters)
        question = AxiomQuestion(function=function, parameters=parameters, axiom=name)
        return unanswered(name, question).covering("nothing was decided")

    def _misfit(self, axiom: Axiom | Richness) -> str | None:
        if axiom in (standard.k_richness, standard.refinement_confined) and not self.as_given.k:
            return "needs a function with the parameter k or n_clusters"
        if isinstance(axiom, Richness) and self.data is not None:
            return "is about all inputs, so it cannot be checked on --data"
        if axiom is standard.duplicates_together and self.as_given.form == "similarities":
            return "needs distances or coordinates"
        return None

    @property
    def _small(self) -> int:
        usual = SYMBOLIC_POINTS if self._on_symbols else SAMPLED_POINTS
        return min(max(usual, self.probe.least + _PAST), MOST_POINTS)

    @cached_property
    def _on_symbols(self) -> bool:
        if self.oracle == "sampling" or self.probe.least > SYMBOLIC_POINTS + 1:
            return self.as_given.built_in
        try:
            self.symbolic.behaviour(max(self.probe.sizes(max(self.probe.least, 3))))
        except (Escape, Misbehaved):
            return False
        return True


def axiom_of(thing: Any) -> Axiom | Richness:
    found = AXIOMS.resolve(thing)
    if not isinstance(found, Axiom | Richness):
        raise BadInput(f"{AXIOMS.name(thing)} is not an axiom; make one with Axiom(name, allows=…)")
    return found


def reference(thing: Any) -> str:
    """What loads an axiom again. A live one of the user's own has its name in <>."""
    if isinstance(thing, str):
        return thing
    built_in = thing.name in AXIOMS.homes and AXIOMS.resolve(thing.name) is thing
    return str(thing.name) if built_in else f"<{thing.name}>"
