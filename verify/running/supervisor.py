"""Running jobs in worker processes, so that a hang or a crash still leaves an answer."""

import multiprocessing
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from time import monotonic
from typing import Any

import psutil

from clusterproof.algorithms import BadInput
from clusterproof.reports.records import Result
from clusterproof.verify.running.budget import INTERRUPTED, MEGABYTE, Limits, cut_short
from clusterproof.verify.running.jobs import Job, Outcome
from clusterproof.verify.running.worker import serve

GRACE = 1.0
"""Seconds that a worker gets, past its deadline, to stop by itself and write a witness."""

_POLL = 0.05

Watcher = Callable[[int, Outcome, bool], None]
"""Told of a job's position, its best or final outcome, and whether that is final."""


class Worker:
    """One process, and the job that it is on."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        context = multiprocessing.get_context("spawn")  # a fork would race with solver threads
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end,))
        self.process.start()
        far_end.close()
        self.stopped = False

    def begin(self, position: int, job: Job) -> None:
        self.position, self.best = position, job.placeholder
        self.started: float | None = None
        self.resident = 0
        self.line: str | None = None
        with suppress(OSError):  # a worker that has died is noticed by `poll`
            self.connection.send((job.run, self.limits))

    def poll(self, watcher: Watcher) -> Any:
        """The job's outcome once there is one, and None until then."""
        try:
            if self.connection.poll():
                kind, content = self.connection.recv()
                match kind:
                    case "started":
                        self.started, self.resident = monotonic(), self._weigh()
                    case "best":
                        self.best = content
                        watcher(self.position, content, False)
                    case "stuck":
                        self.line = content
                    case "done":
                        return content
                    case "refused":
                        raise BadInput(content)
                    case "crashed":
                        sys.stderr.write(content)
                        return self.abandon("clusterproof itself failed; please report this")
        except (EOFError, OSError):
            self.process.join(GRACE)
            return self.abandon(f"the worker died with exit code {self.process.exitcode}")
        if self.started is None:
            return None
        if self.limits.timeout and monotonic() > self.started + self.limits.timeout + GRACE:
            where = f" while the code at {self.line} was running" if self.line else ""
            return self.abandon(self.limits.late + where)
        # The margin lets a worker that can stop by itself do so, and keep its witness.
        if self._weigh() - self.resident > (1.1 * self.limits.memory + 32) * MEGABYTE:
            return self.abandon(self.limits.heavy)
        return None

    def abandon(self, reason: str) -> Result:
        self.stop()
        seconds = 0.0 if self.started is None else monotonic() - self.started
        return cut_short(self.best, reason, seconds)

    def stop(self) -> None:
        self.stopped = True
        with suppress(psutil.Error):
            for child in psutil.Process(self.process.pid).children(recursive=True):
                child.kill()
        self.process.kill()
        self.process.join()
        self.connection.close()

    def _weigh(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self.process.pid).memory_info().rss
        return 0


def supervise(
    jobs: Sequence[Job], limits: Limits, watcher: Watcher = lambda *_: None, workers: int = 1
) -> list[Outcome]:
    """One outcome a job, in order. After Ctrl-C, each unfinished job is `unknown`."""
    outcomes: dict[int, Outcome] = {}
    waiting = deque(enumerate(jobs))
    busy: list[Worker] = []
    idle: list[Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                worker = idle.pop() if idle else Worker(limits)
                worker.begin(*waiting.popleft())
                busy.append(worker)
            wait([worker.connection for worker in busy], _POLL)
            for worker in busy[:]:
                if (outcome := worker.poll(watcher)) is not None:
                    outcomes[worker.position] = outcome
                    busy.remove(worker)
                    idle += [] if worker.stopped else [worker]
                    watcher(worker.position, outcome, True)
    except KeyboardInterrupt:
        for worker in busy:
            outcomes.setdefault(worker.position, worker.abandon(INTERRUPTED))
    finally:
        for worker in busy + idle:
            if not worker.stopped:
                worker.stop()
    return [
        outcomes[position] if position in outcomes else cut_short(job.placeholder, INTERRUPTED, 0.0)
        for position, job in enumerate(jobs)
    ]
