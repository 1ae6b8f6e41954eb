"""Users' live objects as bytes, for a process that may be unable to import them."""

import io
import marshal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

import cloudpickle

from clusterproof.verify.inputs.places import is_users


@contextmanager
def by_value() -> Iterator[Callable[[Any], bytes]]:
    """A function like `pickle.dumps`, whose pickles carry the user's code with them."""
    modules = [
        module
        for name, module in list(sys.modules.items())
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
        and is_users(file)
        and name == module.__name__
        and name not in cloudpickle.list_registry_pickle_by_value()
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield _dumps
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        # cloudpickle drops the name of a function's file, which messages and the guard need.
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing, 2),)
        return super().reducer_override(thing)


def _dumps(thing: Any) -> bytes:
    _Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue()
