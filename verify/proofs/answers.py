"""A solver's answers, kept so that a lemma or a cited theorem is proved once in a process."""

import re
from collections.abc import Callable
from hashlib import sha256
from typing import Generic, TypeVar

Answer = TypeVar("Answer")

_SYMBOL = re.compile(r"\$[^\s()]+")


class Answers(Generic[Answer]):
    """Queries that differ only in the names of their symbols share an answer, since a theorem's
    symbols get a prefix when another uses it."""

    def __init__(self, *definite: Answer) -> None:
        self._definite = definite
        self._known: dict[bytes, Answer] = {}

    def to(self, script: str, decide: Callable[[], Answer]) -> Answer:
        if (key := _fingerprint(script)) in self._known:
            return self._known[key]
        if (answer := decide()) in self._definite:
            self._known[key] = answer
        return answer

    def forget(self) -> None:
        self._known.clear()


def _fingerprint(script: str) -> bytes:
    """Symbols are numbered as they are first used, and the declarations are put in that order."""
    numbers: dict[str, int] = {}

    def renamed(line: str) -> str:
        return _SYMBOL.sub(lambda name: f"${numbers.setdefault(name[0], len(numbers))}", line)

    lines = script.splitlines()
    rest = [renamed(line) for line in lines if not line.startswith("(declare-fun ")]
    declared = sorted(renamed(line) for line in lines if line.startswith("(declare-fun "))
    return sha256("\n".join([*declared, *rest]).encode()).digest()
