"""Hypothesis as a quiet, repeatable sampler, whatever settings the user's own tests have loaded."""

from collections.abc import Callable, Sequence
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.strategies import SearchStrategy


def try_each(
    trial: Callable[[Any], None],
    strategy: SearchStrategy[Any],
    examples: int,
    seed: int,
    phases: Sequence[Phase] = (Phase.generate,),
) -> None:
    """Call `trial` on values of the strategy."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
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
    @hypothesis.given(strategy)
    def run(value: Any) -> None:
        trial(value)

    run()
