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
from clusterproof.algorithms.functions.objectives import ON_SIMILARITIES
from clusterproof.reports.records.violation import Domain, Form, FunctionRecord, Precision
from clusterproof.verify.axioms.domains import Array, stored
from clusterproof.verify.axioms.estimators import Estimator, is_estimator
from clusterproof.verify.axioms.guarding import recorded
from clusterproof.verify.axioms.outputs import NOISE, NotAClustering, partition_of
from clusterproof.verify.axioms.signatures import K_NAMES, defaults, function_settings
from clusterproof.verify.axioms.threads import one_thread
from clusterproof.verify.core.budget import tick
from clusterproof.verify.core.catalog import FUNCTIONS
from clusterproof.verify.inputs.code import FAULTS, describe, user_line
from clusterproof.verify.inputs.parameters import plain


class Misbehaved(Exception):
    """The function raised, or returned no clustering. The message names the cause and the input."""


class Refused(Misbehaved):
    """The function raised ValueError, which is how code says that it does not take an input."""


class Malformed(Misbehaved):
    """The function returned something that is no clustering."""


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
    ) -> None:
        self.name, self.domain = name or FUNCTIONS.name(function), domain
        self._target = FUNCTIONS.resolve(function)
        self.built_in = FUNCTIONS.name(self._target) in FUNCTIONS.homes
        self.is_estimator = is_estimator(self._target)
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
        self._estimator: Estimator | None = None
        if self.is_estimator:
            self._estimator = Estimator(self._target, self.name, self._options)
            settings, self._k_name = self._estimator.settings, self._estimator.k_name
        else:
            settings = function_settings(self._target, self.name, self._options)
            ks = [key for key in settings if key in K_NAMES and settings[key] is not None]
            self._k_name = ks[-1] if ks else None
        if name is None and not isinstance(function, str) and not hasattr(function, "__qualname__"):
            self._name_instance(settings)
        self.k = whole(self._k_name, settings[self._k_name]) if self._k_name else None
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
            takes=self.form,
            domain=self.domain,
            dtype=self.dtype,
        )

    @property
    def noise_is_doubtful(self) -> bool:
        """Whether -1 may name a cluster, as in ±1. Beside noise, clusters start at 0."""
        labels = self.labels
        return not self.is_estimator and NOISE in labels and len(labels) > 1 and 0 not in labels

    def without_noise(self) -> "Subject":
        """The same function, with -1 read as a label like any other."""
        other = copy(self)
        other._has_noise = False
        return other

    def seeded(self, seed: int) -> "Subject":
        """The same function with each open `random_state` fixed."""
        seeds = dict.fromkeys(self.unseeded, seed % 2**32)
        parameters = self.parameters | seeds
        return Subject(self._target, parameters, self.form, self.domain, self.name, self.dtype)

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
                clusters = partition_of(self.raw(given, k), len(x), identity, self.labels)
        except NotAClustering as error:
            raise Malformed(f"{self.name} returned {error}, on {self._told(x)}") from None
        except MemoryError:
            raise
        except FAULTS as error:
            if isinstance(error, Impossible) or (self.built_in and isinstance(error, BadInput)):
                raise
            line = user_line(traceback.extract_tb(error.__traceback__))
            cause = f"{describe(error):.300}{f' at {line}' if line else ''}"
            kind = Refused if isinstance(error, ValueError) else Misbehaved
            raise kind(f"{self.name} raised {cause}, on {self._told(x)}") from None
        for warning in caught:
            if len(self.warned) < 3 and not issubclass(warning.category, FutureWarning):
                self.warned[f"{warning.category.__name__}: {warning.message!s:.200}"] = None
        return clusters, given

    def raw(self, x: Array, k: int | None) -> Any:
        """Whatever the function returns."""
        options = self._options | ({self._k_name: k} if self._k_name else {})
        if self._estimator is None:
            return self._target(x, **options)
        return self._estimator.labels(x, options)

    def _name_instance(self, settings: Mapping[str, Any]) -> None:
        """Name a live estimator by its class and settings, if those are enough to rebuild it."""
        usual = defaults(type(self._target))
        own = {key: v for key, v in settings.items() if repr(v) != repr(usual.get(key, ...))}
        simple = all(isinstance(value, int | float | str | None) for value in own.values())
        if hasattr(self._target, "get_params") and simple:
            self.parameters = own
        else:
            self.name = f"<{type(self._target).__name__}>"

    def _form(self, asked: Form | None) -> Form:
        """What the function takes. Coordinates can stand for the distances that one must have."""
        fixed: Form
        if self.built_in:
            measure, fixed = "", "similarities" if self._target in ON_SIMILARITIES else "distances"
        elif self._estimator is not None and (found := self._estimator.measure):
            measure, fixed = found
        else:
            return asked or ("coordinates" if self.is_estimator else "distances")
        if asked in (None, fixed) or (asked, fixed) == ("coordinates", "distances"):
            return fixed
        hint = f"; set {measure}=precomputed" if fixed == "coordinates" else ""
        raise BadInput(f"{self.name} takes {fixed}, not {asked}{hint}")

    def _told(self, x: Array) -> str:
        if len(x) > 8:
            return f"an input of {len(x):,} points"
        return f"the {self.form} {stored(np.asarray(x, float))}"


def _stem(name: str) -> str:
    """A parameter's name without the steps of a pipeline."""
    return name.rpartition("__")[2]
