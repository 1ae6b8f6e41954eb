"""The process that ends a supervisor's workers if the supervisor is killed.

A worker cannot see to that alone: inside a long call of compiled code, it runs no Python.
"""

import sys
from contextlib import suppress

import psutil


def serve() -> None:
    """Follow lines that list the workers' ids. When the input ends, so must the last of them."""
    workers = ""
    for line in sys.stdin:
        workers = line
    for worker in workers.split():
        kill_tree(int(worker))


def kill_tree(pid: int) -> None:
    """Kill a process, after all those that it has started."""
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with suppress(psutil.Error):
                process.kill()
