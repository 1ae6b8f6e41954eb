"""The one error for bad arguments, and the check that most parameters need."""

from collections.abc import Collection
from numbers import Integral


class BadInput(ValueError):
    """The question cannot be asked as it stands. The message is one line that says why."""


class Impossible(BadInput):
    """These parameters admit no target, as with k > m. A sweep skips such a cell."""


class PastLimit(BadInput):
    """The question is sound, but larger than a stated limit."""


def whole(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    """Return `value` if it is an integer within the limits, and refuse it otherwise."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise BadInput(f"{name} must be a whole number of at least {least}, not {value}")
    if most is not None and int(value) > most:
        raise PastLimit(f"{name}={value} is past the limit of {most}")
    return int(value)


def one_of(name: str, value: object, known: Collection[object]) -> None:
    if value not in known:
        raise BadInput(f"{name} must be one of {', '.join(map(str, known))}, not {value}")


def flag(name: str, value: object) -> bool:
    """Return `value` as a truth value. Any other word is refused, as all would count as true."""
    if value not in (True, False):
        raise BadInput(f"{name} must be true or false, not {value}")
    return bool(value)
