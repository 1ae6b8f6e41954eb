"""Hypothesis as a quiet, repeatable sampler, whatever settings the user's own tests have loaded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.control import _current_build_context
from hypothesis.internal.conjecture import providers
from hypothesis.strategies import SearchStrategy

_ONE_AT_A_TIME = RLock()


def try_each(
    trial: Callable[[Any], None],
    strategy: SearchStrategy[Any],
    examples: int,
    seed: int,
    phases: Sequence[Phase] = (Phase.generate,),
) -> None:
    """Call `trial` on values of the strategy."""

    settings = hypothesis.settings(
        backend="hypothesis",
        max_examples=examples,
        phases=phases,
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        print_blob=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )

    def run(value: Any) -> None:
        trial(value)

    with _apart():
        hypothesis.seed(seed)(settings(hypothesis.given(strategy)(run)))()


@contextmanager
def _apart() -> Iterator[None]:
    """Hide from Hypothesis the user's test that may be running, and the modules that are loaded.

    It refuses to run inside a test. And it mixes constants from loaded source into its draws, and
    caches them in the working folder. It has no setting for either.
    """
    hidden: dict[str, Any] = {
        "_get_local_constants": lambda: vars(providers)["Constants"](),
        "CONSTANTS_CACHE": {},
    }
    with (
        _ONE_AT_A_TIME,
        _current_build_context.with_value(None),
        patch.multiple(providers, create=True, **hidden),
    ):
        yield
