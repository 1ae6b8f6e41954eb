"""The function under test, behind one way of calling it."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Hashable, Mapping
from copy import copy, deepcopy
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from clusterproof.algorithms import Partition
from clusterproof.algorithms.errors import BadInput, Impossible, whole
from clusterproof.algorithms.functions.objectives import ON_SIMILARITIES
from clusterproof.reports.records.violation import Domain, Form, FunctionRecord
from clusterproof.verify.axioms.catalog import FUNCTIONS
from clusterproof.verify.axioms.domains import Array, stored
from clusterproof.verify.axioms.outputs import NOISE, NotAClustering, partition_of
from clusterproof.verify.axioms.threads import one_thread
from clusterproof.verify.inputs.code import FAULTS, blamed, call, describe, suggestion, user_line
from clusterproof.verify.inputs.parameters import plain
from clusterproof.verify.running.budget import tick

_K_NAMES = ("k", "n_clusters")


class Misbehaved(Exception):
    """The function raised, or returned no clustering. The message names the cause and the input."""


class Refused(Misbehaved):
    """The function raised ValueError, which is how code says that it does not take an input."""


class Subject:
    """A built-in, a user's function or an estimator, with its parameters and its form of input."""

    def __init__(
        self,
        function: Any,
        parameters: Mapping[str, Any],
        form: Form | None = None,
        domain: Domain = "any",
        name: str | None = None,
    ) -> None:
        self.name, self.domain = name or FUNCTIONS.name(function), domain
        self._target = FUNCTIONS.resolve(function)
        self.built_in = FUNCTIONS.name(self._target) in FUNCTIONS.homes
        self.is_estimator = hasattr(self._target, "fit_predict") or hasattr(self._target, "fit")
        self.parameters = dict(parameters)
        self._options = {
            name: float(value) if isinstance(value, Fraction) and not self.built_in else value
            for name, value in parameters.items()
        }
        self.warned: dict[str, None] = {}
        self.labels: set[Hashable] = set()
        """Every label that it has returned."""
        self._has_noise = True
        settings = self._estimator_settings() if self.is_estimator else self._function_settings()
        if name is None and not isinstance(function, str) and not hasattr(function, "__qualname__"):
            self._name_instance(settings)
        ks = [key for key in settings if settings[key] is not None and self._is_k(key, settings)]
        self._k_name = ks[-1] if ks else None
        self.k = whole(ks[-1], settings[ks[-1]]) if ks else None
        self.unseeded = [
            key for key, value in settings.items() if _stem(key) == "random_state" and value is None
        ]
        self.form = self._form(settings, form)

    @property
    def record(self) -> FunctionRecord:
        return FunctionRecord(
            name=self.name, parameters=plain(self.parameters), takes=self.form, domain=self.domain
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
        return Subject(self._target, self.parameters | seeds, self.form, self.domain, self.name)

    def __call__(self, x: Array, k: int | None) -> Partition:
        return self.run(x, k)[0]

    def run(self, x: Array, k: int | None) -> tuple[Partition, Array]:
        """The clusters of a fresh copy of the input, and what the function left of that copy."""
        tick()
        given = x.copy()

        def identity(i: int) -> Hashable:
            return tuple(x[i].tolist()) if self._has_noise else None

        try:
            with one_thread(), warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                clusters = partition_of(self.raw(given, k), len(x), identity, self.labels)
        except NotAClustering as error:
            raise Misbehaved(f"{self.name} returned {error}, on {self._told(x)}") from None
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
        if not self.is_estimator:
            return self._target(x, **options)
        estimator = self._fresh(options)
        if hasattr(estimator, "fit_predict"):
            return estimator.fit_predict(x)
        estimator.fit(x)
        return estimator.labels_

    def _is_k(self, key: str, settings: Mapping[str, Any]) -> bool:
        """A mixture's components are its clusters. A transformer's or an embedding's are not."""
        if _stem(key) != "n_components":
            return _stem(key) in _K_NAMES
        step = key.removesuffix("n_components")
        owner = settings.get(step.removesuffix("__")) if step else self._target
        clusters = hasattr(owner, "fit_predict") and not hasattr(owner, "transform")
        return clusters and not any(step + name in settings for name in _K_NAMES)

    def _fresh(self, options: Mapping[str, Any]) -> Any:
        if isinstance(self._target, type):
            return self._target(**deepcopy(options))
        if not hasattr(self._target, "get_params"):
            estimator = deepcopy(self._target)
            vars(estimator).update(options)
            return estimator
        from sklearn.base import clone

        return clone(self._target).set_params(**options)

    def _estimator_settings(self) -> dict[str, Any]:
        if isinstance(self._target, type):
            call(self._target, self.name, self._options)
            known = _defaults(self._target)
            return known | self._options
        with blamed(self.name):
            known = dict(getattr(self._target, "get_params", partial(vars, self._target))())
        for name in self._options.keys() - known.keys():
            raise BadInput(f"{self.name} has no parameter {name}{suggestion(name, known)}")
        return known | self._options

    def _function_settings(self) -> dict[str, Any]:
        if not callable(self._target) or isinstance(self._target, type):
            raise BadInput(f"{self.name} is neither a function nor an estimator with fit_predict")
        try:
            inspect.signature(self._target).bind(None, **self._options)
        except TypeError as error:
            names = list(inspect.signature(self._target).parameters)[1:]
            known = ", ".join(names) or "no parameters"
            raise BadInput(f"{self.name}: {error}; it takes an array and {known}") from None
        except ValueError:
            pass  # compiled code may have no signature
        return _defaults(self._target) | self._options

    def _name_instance(self, settings: Mapping[str, Any]) -> None:
        """Name a live estimator by its class and settings, if those are enough to rebuild it."""
        defaults = _defaults(type(self._target))
        own = {key: v for key, v in settings.items() if repr(v) != repr(defaults.get(key, ...))}
        simple = all(isinstance(value, int | float | str | None) for value in own.values())
        if hasattr(self._target, "get_params") and simple:
            self.parameters = own
        else:
            self.name = f"<{type(self._target).__name__}>"

    def _form(self, settings: Mapping[str, Any], asked: Form | None) -> Form:
        """What the function takes. Coordinates can stand for the distances that one must have."""
        measures = {
            _stem(key): str(value)
            for key, value in settings.items()
            if self.is_estimator and _stem(key) in ("metric", "affinity")
        }
        fixed: Form
        if self._target in ON_SIMILARITIES or measures.get("affinity") == "precomputed":
            fixed = "similarities"
        elif self.built_in or any(value.startswith("precomputed") for value in measures.values()):
            fixed = "distances"
        elif measures:
            fixed = "coordinates"
        else:
            return asked or ("coordinates" if self.is_estimator else "distances")
        if asked in (None, fixed) or (asked, fixed) == ("coordinates", "distances"):
            return fixed
        hint = f"; set {min(measures)}=precomputed" if fixed == "coordinates" else ""
        raise BadInput(f"{self.name} takes {fixed}, not {asked}{hint}")

    def _told(self, x: Array) -> str:
        if len(x) > 8:
            return f"an input of {len(x):,} points"
        return f"the {self.form} {stored(np.asarray(x, float))}"


def _stem(name: str) -> str:
    """A parameter's name without the steps of a pipeline."""
    return name.rpartition("__")[2]


def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return {}
    return {p.name: p.default for p in parameters if p.default is not p.empty}
