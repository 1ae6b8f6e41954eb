"""Running jobs on a Dask cluster. Each gets a supervised process there, as it would here."""

import logging
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic, sleep
from typing import Any
from warnings import catch_warnings, simplefilter

from clusterproof.algorithms import BadInput
from clusterproof.reports.records import Result
from clusterproof.verify.core.budget import cut_short
from clusterproof.verify.inputs.code import describe
from clusterproof.verify.inputs.places import SHIPPED, under
from clusterproof.verify.running.jobs import Parcel
from clusterproof.verify.running.provenance import Manifest, product_digest
from clusterproof.verify.running.shipping import search_path
from clusterproof.verify.running.supervisor import Observer, Setup, supervise

CONNECT_SECONDS = 3
WORKER_SECONDS = 30
"""How long to wait while the scheduler has no worker."""

Reply = tuple[object, Manifest | None]


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client

    def threads(self) -> int:
        return sum(self.client.nthreads().values())

    def run(
        self,
        parcels: Mapping[int, Parcel],
        files: dict[Path, bytes],
        setup: Setup,
        observer: Observer,
    ) -> None:
        """Dask itself runs a job again if its worker is lost."""
        from distributed import as_completed

        setup = replace(setup, folder=str(Path.cwd()), paths=search_path())
        # A task, and not scattered data, so that it survives the loss of a worker.
        shipped = self.client.submit(list, _Files(files), pure=False)
        pending = {
            self.client.submit(
                _run_there, parcel, shipped, setup, product_digest(), pure=False, priority=-position
            ): position
            for position, parcel in parcels.items()
        }
        completed, staffed = as_completed(pending, loop=self.client.loop), monotonic()
        while pending:
            if completed.has_ready():
                future = next(completed)
                position = pending.pop(future)
                observer.finished(position, *_answer(future, parcels[position]))
                continue
            sleep(0.05)
            with suppress(Exception):  # a lost scheduler is one more way to have no worker
                staffed = monotonic() if self.threads() else staffed
            if monotonic() > staffed + WORKER_SECONDS:
                for position in pending.values():
                    lost = cut_short(parcels[position].placeholder, "no worker was left", 0.0)
                    observer.finished(position, lost, None)
                return


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise BadInput("--scheduler needs Dask; install clusterproof with its dask extra") from None

    class Connection(Client):  # type: ignore[misc]
        def __del__(self) -> None:
            """Dask would try to close a client that failed to start, and print a traceback."""

    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        try:
            with catch_warnings():
                simplefilter("ignore", VersionMismatchWarning)  # a table of many lines
                client = Connection(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"cannot reach the scheduler at {address}: {error}") from None
        except Exception as error:
            raise _mismatch(address, describe(error)) from None
        with client:
            try:
                _require_version(client, address)
                client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except BadInput:
                raise
            except TimeoutError:
                raise BadInput(f"the scheduler at {address} has no worker") from None
            except Exception as error:
                raise _mismatch(address, describe(error)) from None
            yield Cluster(client)
    finally:
        logger.setLevel(level)


def _require_version(client: Any, address: str) -> None:
    """Dask's messages change between releases, and a job may then fail or wait for ever."""
    versions = client.get_versions()
    here = versions["client"]["packages"]["distributed"]
    for machine in (versions["scheduler"], *versions["workers"].values()):
        if (there := machine["packages"]["distributed"]) != here:
            raise _mismatch(address, f"{there} there, and {here} here")


def _mismatch(address: str, evidence: str) -> BadInput:
    return BadInput(
        f"the cluster at {address} must run the same version of Dask as this machine ({evidence})"
    )


class _Files:
    """Files in a form that Dask passes on without looking inside."""

    def __init__(self, files: dict[Path, bytes]) -> None:
        self.files = files

    def __iter__(self) -> Iterator[tuple[Path, bytes]]:
        return iter(self.files.items())


def _answer(future: Any, parcel: Parcel) -> Reply:
    try:
        answer: Reply = future.result()
    except BadInput:
        raise
    except Exception as error:
        return cut_short(
            parcel.placeholder, f"Dask lost the job ({describe(error):.200})", 0.0
        ), None
    return answer


def _run_there(
    parcel: Parcel, files: Sequence[tuple[Path, bytes]], setup: Setup, product: str
) -> Reply:
    """Rebuild the user's folders under a scratch root, and run the job from there."""
    from distributed import get_worker

    if product != product_digest():
        raise BadInput("a Dask worker has another version of clusterproof than this machine")
    worker, answers = get_worker(), []
    task = worker.state.tasks[worker.get_current_task()]

    class Collector:
        def improved(self, position: int, best: Result) -> None:
            pass

        def finished(self, position: int, outcome: object, files: Manifest | None) -> None:
            answers.append((outcome, files))

    def while_wanted() -> int:
        # Dask cannot stop a running task, so a job that hangs would hold its thread for ever.
        if task.state == "cancelled":
            raise InterruptedError("the client has gone")
        return 1

    with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
        root = os.path.realpath(scratch)
        for path, content in files:
            under(root, path).parent.mkdir(parents=True, exist_ok=True)
            under(root, path).write_bytes(content)
        folder = under(root, Path(setup.folder or ""))
        folder.mkdir(parents=True, exist_ok=True)
        paths = [str(under(root, Path(path))) for path in setup.paths]
        setup = replace(setup, folder=str(folder), paths=paths, environment={SHIPPED: root})
        supervise({0: parcel}, setup, Collector(), while_wanted)
    return answers[0]
