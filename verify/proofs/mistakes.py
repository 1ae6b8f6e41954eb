"""A mistake in a user's proof is bad input, told in one line with its place in their file."""

import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.code import describe, user_line
from clusterproof.verify.inputs.places import is_users, shown

_HERE = str(Path(__file__).parent)
_PASSING_ON = {str(Path(_HERE, name)) for name in ("argument.py", "mistakes.py")}


def calling_line() -> str | None:
    """`file:line` of the code that is writing a step, if that is a user's."""
    frame = inspect.currentframe()
    while frame is not None and frame.f_code.co_filename in _PASSING_ON:
        frame = frame.f_back
    if frame is None or not is_users(frame.f_code.co_filename):
        return None
    return f"{shown(Path(frame.f_code.co_filename))}:{frame.f_lineno}"


@contextmanager
def placed(line: str | None, *outcomes: type[Exception]) -> Iterator[None]:
    """Blame an error on the user's line that raised it, or else on `line`.

    The `outcomes` are no mistakes, and pass.
    """
    try:
        yield
    except Exception as error:
        if isinstance(error, (BadInput, MemoryError, *outcomes)):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        if (line := user_line(frames) or line) is None:
            raise
        is_ours = frames[-1].filename.startswith(_HERE) and type(error) in (TypeError, ValueError)
        raise BadInput(f"{line}: {error if is_ours else describe(error)}") from error
