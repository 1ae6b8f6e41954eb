"""On a few points, waking scikit-learn's threads costs many times the clustering itself."""

import sys
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any


def one_thread() -> AbstractContextManager[Any]:
    """Keep compiled libraries to one thread, if scikit-learn's means of doing so is loaded."""
    if "threadpoolctl" not in sys.modules:
        return nullcontext()
    limit: AbstractContextManager[Any] = _controller(len(sys.modules)).limit(limits=1)
    return limit


@lru_cache(1)
def _controller(modules: int) -> Any:
    """Finding the libraries is slow, so it is done again only after an import."""
    return sys.modules["threadpoolctl"].ThreadpoolController()
