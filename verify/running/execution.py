"""Where jobs run: in local workers or on Dask, with or without a store."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic

from clusterproof.algorithms.errors import BadInput, whole
from clusterproof.reports.records import Result
from clusterproof.verify.running import dask, store
from clusterproof.verify.running.budget import INTERRUPTED, Limits, cut_short, was_cut_short
from clusterproof.verify.running.jobs import Job, Outcome, Parcel
from clusterproof.verify.running.provenance import Manifest
from clusterproof.verify.running.shipping import files_for, pack
from clusterproof.verify.running.supervisor import Setup, supervise

MOST_JOBS = 512

_WORTH_IT = 0.5
"""Seconds after which a run is long enough to start a process for each core."""


@dataclass(frozen=True)
class Placement:
    """With `jobs` None, all cores are used once the work proves worth it."""

    jobs: int | None = None
    scheduler: str | None = None
    store: str | Path | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None:
            whole("jobs", self.jobs, most=MOST_JOBS)
            if self.scheduler is not None:
                raise BadInput("with a scheduler, its workers decide how many jobs run at once")


class Watcher:
    """Told how a run is going. This one ignores it."""

    def planned(self, jobs: int, reused: int) -> None: ...
    def progressed(self, outcome: Outcome, final: bool) -> None: ...


def execute(
    jobs: Sequence[Job], limits: Limits, placement: Placement, watcher: Watcher | None = None
) -> list[Outcome]:
    """One outcome a job, in order. After Ctrl-C, each unfinished job is `unknown`."""
    with ExitStack() as stack:
        kept = (
            None
            if placement.store is None
            else stack.enter_context(store.opened(Path(placement.store)))
        )
        cluster = (
            None
            if placement.scheduler is None
            else stack.enter_context(dask.connected(placement.scheduler))
        )
        workers = cluster.threads() if cluster else placement.jobs or 1
        # A job divides only when there are workers to spare, since its shares repeat some work.
        shares = [job.shares(workers // len(jobs)) for job in jobs]
        flat = [share for group in shares for share in group]
        whole_jobs = [len(group) == 1 for group in shares for _ in group]
        parcels = [replace(p, whole=w) for p, w in zip(pack(flat), whole_jobs, strict=True)]
        ledger = _Outcomes(parcels, kept, watcher or Watcher())
        setup = Setup(limits, recording=kept is not None)
        try:
            if cluster is not None:
                cluster.run(ledger.unfinished(), files_for(flat), setup, ledger)
            else:
                supervise(ledger.unfinished(), setup, ledger, _local_workers(placement.jobs))
        except KeyboardInterrupt:
            for position, parcel in ledger.unfinished().items():
                ledger.outcomes[position] = cut_short(parcel.placeholder, INTERRUPTED, 0.0)
    outcomes = (ledger.outcomes[position] for position in range(len(flat)))
    return [
        job.united([next(outcomes) for _ in group]) for job, group in zip(jobs, shares, strict=True)
    ]


class _Outcomes:
    """Collects outcomes, from the store first, and files each new one at once."""

    def __init__(self, parcels: list[Parcel], kept: store.Store | None, watcher: Watcher) -> None:
        self.parcels, self.kept, self.watcher = parcels, kept, watcher
        self.outcomes: dict[int, Outcome] = {}
        for position, parcel in enumerate(parcels):
            if kept is not None and (result := kept.find(parcel)) is not None:
                self.outcomes[position] = result
        watcher.planned(len(parcels), len(self.outcomes))

    def unfinished(self) -> dict[int, Parcel]:
        return {i: parcel for i, parcel in enumerate(self.parcels) if i not in self.outcomes}

    def improved(self, position: int, best: Result) -> None:
        self.watcher.progressed(best, False)

    def finished(self, position: int, outcome: Outcome, files: Manifest | None) -> None:
        self.outcomes[position] = outcome
        if self.kept and files and isinstance(outcome, Result) and not was_cut_short(outcome):
            self.kept.keep(self.parcels[position], outcome, files)
        self.watcher.progressed(outcome, True)


def _local_workers(jobs: int | None) -> Callable[[], int]:
    if jobs is not None:
        return lambda: jobs
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    started = monotonic()
    return lambda: cores if monotonic() > started + _WORTH_IT else 1
