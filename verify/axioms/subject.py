"""The function under test, behind one way of calling it."""

import traceback
import warnings
from collections.abc import Hashable, Mapping
from copy import copy
from fractions import Fraction
from typing import Any

import numpy as np

from clusterproof.algorithms import Partition
from clusterproof.algorithms.errors import BadInput, Impossible, whole
from clusterproof.reports.records.violation import Domain, Form, FunctionRecord, Precision
from clusterproof.verify.axioms.domains import Array, stored
from clusterproof.verify.axioms.failures import Malformed, Misbehaved, Refused
from clusterproof.verify.axioms.forms import FORMS
from clusterproof.verify.axioms.forms.form import InputForm
from clusterproof.verify.axioms.guarding import recorded
from clusterproof.verify.axioms.kinds.flat.estimators import is_estimator
from clusterproof.verify.axioms.kinds.flat.outputs import NOISE
from clusterproof.verify.axioms.kinds.kind import Kind, NotOfItsKind
from clusterproof.verify.axioms.kinds.signatures import rebuilding_settings
from clusterproof.verify.axioms.threads import one_thread
from clusterproof.verify.core.budget import tick
from clusterproof.verify.core.catalog import FUNCTIONS, KINDS
from clusterproof.verify.inputs.code import FAULTS, describe, user_line
from clusterproof.verify.inputs.parameters import plain


class Subject:
    """A built-in, a user's function or an estimator, with its parameters and its form of input."""

    def __init__(
        self,
        function: Any,
        parameters: Mapping[str, Any],
        form: Form | None = None,
        domain: Domain = "any",
        name: str | None = None,
        dtype: Precision = "float64",
        kind: Kind | str = "clustering",
    ) -> None:
        self.name, self.domain = name or FUNCTIONS.name(function), domain
        self._target = FUNCTIONS.resolve(function)
        self.built_in = FUNCTIONS.name(self._target) in FUNCTIONS.homes
        self.dtype: Precision = "float64" if self.built_in else dtype  # built-ins are exact
        self.parameters = dict(parameters)
        self._options = {
            name: float(value) if isinstance(value, Fraction) and not self.built_in else value
            for name, value in parameters.items()
        }
        self.warned: dict[str, None] = {}
        self.labels: set[Hashable] = set()
        """Every label that it has returned."""
        self._has_noise = True
        self.kind: Kind = KINDS.resolve(kind)
        self._caller = self.kind.caller(self._target, self.name, self._options)
        self.is_estimator = self._caller.is_estimator
        settings, k_name = self._caller.settings, self._caller.k_name
        if name is None and not isinstance(function, str) and not hasattr(function, "__qualname__"):
            # A live object is named by its class and settings, if those can rebuild it.
            if (own := rebuilding_settings(self._target, settings)) is None:
                self.name = f"<{type(self._target).__name__}>"
            else:
                self.parameters = own
        self.k = whole(k_name, settings[k_name]) if k_name else None
        self.unseeded = [
            key for key, value in settings.items() if _stem(key) == "random_state" and value is None
        ]
        self.form = self._form(form)

    @property
    def record(self) -> FunctionRecord:
        name, parameters = self.name, self.parameters
        if self.is_estimator and any(map(is_estimator, parameters.values())):
            # A file cannot hold an estimator, so the user must supply the whole again.
            name = f"<{name.rpartition(':')[2].strip('<>')}>"
            parameters = {key: v for key, v in parameters.items() if not is_estimator(v)}
        return FunctionRecord(
            name=name,
            parameters=plain(parameters),
            takes=self.form.name,
            domain=self.domain,
            dtype=self.dtype,
        )

    @property
    def has_free_diagonal(self) -> bool:
        """Whether it takes similarities, and may make anything of a point's own."""
        return self.form.larger_is_closer and not self.built_in

    @property
    def gives_noise(self) -> bool:
        return NOISE in self.labels

    @property
    def noise_is_doubtful(self) -> bool:
        """Whether -1 may name a cluster, as in ±1. Beside noise, clusters start at 0."""
        labels = self.labels
        return not self.is_estimator and self.gives_noise and len(labels) > 1 and 0 not in labels

    def without_noise(self) -> "Subject":
        """The same function, with -1 read as a label like any other."""
        other = copy(self)
        other._has_noise = False
        return other

    def seeded(self, seed: int) -> "Subject":
        """The same function with each open `random_state` fixed."""
        seeds = dict.fromkeys(self.unseeded, seed % 2**32)
        parameters = self.parameters | seeds
        return Subject(
            self._target, parameters, self.form.name, self.domain, self.name, self.dtype, self.kind
        )

    def rounded(self, x: Array) -> Array:
        """The values that the function would get for these."""
        with np.errstate(over="ignore", under="ignore"):
            return x.astype(self.dtype, copy=False).astype(float, copy=False)

    def __call__(self, x: Array, k: int | None) -> Partition:
        return self.run(x, k)[0]

    def run(self, x: Array, k: int | None) -> tuple[Partition, Array]:
        """The clusters of a fresh copy of the input, and what the function left of that copy."""
        tick()
        return recorded(self._run)(x, k)

    def _run(self, x: Array, k: int | None) -> tuple[Partition, Array]:
        given = x.copy() if x.dtype == object else x.astype(self.dtype, order="C")

        def identity(i: int) -> Hashable:
            return tuple(x[i].tolist()) if self._has_noise else None

        try:
            with one_thread(), warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                clusters = self.kind.read(self.raw(given, k), len(x), identity, self.labels)
        except NotOfItsKind as error:
            raise Malformed(f"{self.name} returned {error}, on {self._told(x)}") from None
        except MemoryError:
            raise
        except FAULTS as error:
            if isinstance(error, Impossible) or (self.built_in and isinstance(error, BadInput)):
                raise
            line = user_line(traceback.extract_tb(error.__traceback__))
            cause = f"{describe(error):.300}{f' at {line}' if line else ''}"
            failure = Refused if isinstance(error, ValueError) else Misbehaved
            raise failure(f"{self.name} raised {cause}, on {self._told(x)}") from None
        for warning in caught:
            if len(self.warned) < 3 and not issubclass(warning.category, FutureWarning):
                self.warned[f"{warning.category.__name__}: {warning.message!s:.200}"] = None
        return clusters, given

    def raw(self, x: Array, k: int | None) -> Any:
        """Whatever the function returns."""
        k_name = self._caller.k_name
        return self._caller.call(x, self._options | ({k_name: k} if k_name else {}))

    def _form(self, asked: Form | None) -> InputForm:
        """What the function takes. The user may name a form from which that is made."""
        if (fixed := self._caller.fixed_form) is None:
            return FORMS[asked or ("coordinates" if self.is_estimator else "distances")]
        form = FORMS[fixed.form]
        if asked in (None, form.name, *form.made_from):
            return form
        hint = "" if form.is_matrix else f"; set {fixed.parameter}=precomputed"
        raise BadInput(f"{self.name} takes {form.name}, not {asked}{hint}")

    def _told(self, x: Array) -> str:
        if len(x) > 8:
            return f"an input of {len(x):,} points"
        return f"the {self.form.name} {stored(np.asarray(x, float))}"


def _stem(name: str) -> str:
    """A parameter's name without the steps of a pipeline."""
    return name.rpartition("__")[2]
