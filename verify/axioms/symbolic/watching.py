"""Noticing when a user's code, run on symbols, goes a way that it would not go on numbers."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from clusterproof.verify.axioms.symbolic.numbers import at
from clusterproof.verify.axioms.symbolic.paths import Explorer
from clusterproof.verify.inputs.places import is_users
from clusterproof.verify.recheck.contract import global_randomness

_ALIKE_ON_NUMBERS = (LookupError, StopIteration, GeneratorExit)
_UNWATCHED = {"clusterproof", "numpy", "psutil", "z3", *sys.stdlib_module_names}


@contextmanager
def watched(explorer: Explorer) -> Iterator[None]:
    """Flag any draw from a global random generator, and any error that reaches the function's code.

    Compiled code can refuse an array of symbols without touching one, and a `try` can hide that.
    """

    def on_event(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception" and not issubclass(argument[0], _ALIKE_ON_NUMBERS):
            explorer.flag(f"on symbols it meets {argument[0].__name__}{at(frame)}")
        return on_event

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in _UNWATCHED and not is_users(frame.f_code.co_filename):
            return None
        frame.f_trace_lines = False
        return on_event

    previous, state = sys.gettrace(), global_randomness()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)
    if global_randomness() != state:
        explorer.flag("it draws random numbers")
