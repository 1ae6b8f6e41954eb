"""What a signature says of a function's parameters."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from clusterproof.algorithms import BadInput

K_NAMES = ("k", "n_clusters")


def defaults(function: Callable[..., Any]) -> dict[str, Any]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return {}
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def function_settings(function: Any, name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options over the defaults, if it can be called with an array and these options."""
    if not callable(function) or isinstance(function, type):
        raise BadInput(f"{name} is neither a function nor an estimator with fit_predict")
    try:
        inspect.signature(function).bind(None, **options)
    except TypeError as error:
        known = ", ".join(list(inspect.signature(function).parameters)[1:]) or "no parameters"
        raise BadInput(f"{name}: {error}; it takes an array and {known}") from None
    except ValueError:
        pass  # compiled code may have no signature
    return defaults(function) | dict(options)


def rebuilding_settings(instance: Any, settings: Mapping[str, Any]) -> dict[str, Any] | None:
    """Those that differ from the defaults of its class, if they are enough to make it again."""
    usual = defaults(type(instance))
    own = {key: v for key, v in settings.items() if repr(v) != repr(usual.get(key, ...))}
    simple = all(isinstance(value, int | float | str | None) for value in own.values())
    return own if simple and hasattr(instance, "get_params") else None
