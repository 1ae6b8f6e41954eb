"""Which of the user's modules we have imported, so that the guard can ask what they did."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from clusterproof.verify.inputs.places import is_users


@dataclass(frozen=True)
class Import:
    """The modules that one import brought in, each after those that it imports."""

    modules: tuple[ModuleType, ...]
    drew: bool
    """Whether a shared generator was used meanwhile."""


IMPORTS: list[Import] = []


@contextmanager
def noting_imports(*loading: ModuleType) -> Iterator[None]:
    """`loading` is a module that is registered already, and is now to be run."""
    known, states = set(sys.modules), _generator_states()
    yield
    new = [module for name, module in list(sys.modules.items()) if name not in known]
    own = [m for m in new if is_users(getattr(m, "__dict__", {}).get("__file__") or "<string>")]
    if own or loading:
        IMPORTS.append(Import((*own, *loading), _generator_states() != states))


def _generator_states() -> tuple[Any, ...]:
    """Those of Python's and NumPy's shared generators."""
    import numpy as np  # `--help` does without it

    numpy_state: Any = np.random.get_state()
    return random.getstate(), numpy_state[1].tobytes(), numpy_state[2]
