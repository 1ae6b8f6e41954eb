"""Making calls again in processes that have other hash seeds.

A library such as NetworkX keeps the user's text in sets of its own, which no rewriting of the
user's code can reach. The processes are started when they are first needed, and then kept.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from clusterproof.verify.inputs.code import FAULTS, describe
from clusterproof.verify.inputs.pickling import by_value
from clusterproof.verify.purity.breach import Breach

_SEEDS = ("1", "2", "3", "4")


def answers_elsewhere(who: str, calls: Sequence[Callable[[], Any]]) -> Iterator[list[Any]]:
    """For each seed, the answers to the calls."""
    try:
        with by_value() as dumps:
            message = pickle.dumps((sys.path, dumps(calls)))
        processes: list[Any] = _processes(os.getpid())
        for process in processes:
            process.stdin.write(message)
            process.stdin.flush()
        replies = [pickle.load(process.stdout) for process in processes]
        return map(pickle.loads, replies)
    except BaseException as error:
        for process in _processes(os.getpid()):  # one may be halfway through a reply
            process.kill()
        _processes.cache_clear()
        if not isinstance(error, FAULTS):
            raise
        raise Breach(
            f"{who} gives text to a library, and cannot be tried under other hash seeds "
            f"({describe(error):.100}); give it numbers"
        ) from None


@cache
def _processes(parent: int) -> list[subprocess.Popen[bytes]]:
    """Each ends when its input does. A process that is forked starts its own."""
    command = [sys.executable, "-Pc", f"import {__name__} as child; child.serve()"]
    search = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return [
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **search, "PYTHONHASHSEED": seed},
        )
        for seed in _SEEDS
    ]


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the code prints must stay out of the replies
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        sys.path[:], calls = pickle.load(sys.stdin.buffer)
        with by_value() as dumps:
            pickle.dump(dumps([call() for call in pickle.loads(calls)]), replies)
        replies.flush()
