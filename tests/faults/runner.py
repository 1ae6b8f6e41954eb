"""Apply each fault alone to a copy of the project, and see whether its catcher fails."""

import compileall
import json
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from py_compile import PycInvalidationMode
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple

import psutil

from tests.faults.listing import PACKAGES, ROOT, faults
from tests.faults.trial import OUTCOME

AT_ONCE = 2
PATIENCE = 180
"""The most seconds for one catcher."""

SHOWN = {"failed": "caught", "passed": "SURVIVED", "broken": "NO RESULT"}


class Outcome(NamedTuple):
    """A catcher has `passed` or `failed`, or else the trial is `broken`."""

    status: str
    detail: str


def snapshot(folder):
    """Copy the packages under `clusterproof/`, with the tests beside them."""
    no_caches = shutil.ignore_patterns("__pycache__")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / "clusterproof" / package, ignore=no_caches)
    for name in ("examples", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=no_caches)
    shutil.copy(ROOT / "pyproject.toml", folder)
    # Checked by hash, bytecode cannot hide a fault that leaves a file's size and time alone.
    by_hash = PycInvalidationMode.CHECKED_HASH
    compileall.compile_dir(folder / "clusterproof", quiet=2, invalidation_mode=by_hash)
    return folder


def trial(clean, catcher=None, fault=None, patience=PATIENCE):
    """Run a catcher in a fresh copy of a snapshot. With no catcher, check what workers load."""
    with TemporaryDirectory(prefix="fault-") as scratch:
        copy = shutil.copytree(clean, Path(scratch).resolve() / "copy")
        arguments = [] if catcher is None else [catcher]
        if fault is not None:
            file = copy / "clusterproof" / fault.file
            try:
                file.write_text(fault.applied(file.read_text("utf-8")), "utf-8")
            except ValueError as error:
                return Outcome("broken", str(error))
            arguments.append(fault.module)
        return _run(copy, arguments, patience)


def _run(copy, arguments, patience):
    paths = filter(None, [str(copy), os.environ.get("PYTHONPATH")])
    settings = {
        "PYTHONPATH": os.pathsep.join(paths),
        "PYTHONHASHSEED": "0",
        "PYTEST_ADDOPTS": "",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    words = [sys.executable, "-m", "tests.faults.trial", *arguments]
    with (log := copy / "log").open("wb") as out:
        process = psutil.Popen(words, cwd=copy, env=os.environ | settings, stdout=out, stderr=out)
    try:
        process.communicate(timeout=patience)
    except subprocess.TimeoutExpired:
        for each in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()
        return Outcome("broken", f"no answer in {patience:g} s")
    if not (copy / OUTCOME).exists():
        return Outcome("broken", log.read_text("utf-8", "replace").strip().rpartition("\n")[2])
    return Outcome(*json.loads((copy / OUTCOME).read_text()))


def score(chosen):
    """Print the table. The exit code is 1 if a fault is not caught, and 2 if none can be tried."""
    started = monotonic()
    catchers = [None, *dict.fromkeys(fault.catcher for fault in chosen)]
    with TemporaryDirectory(prefix="faults-") as scratch, ThreadPoolExecutor(AT_ONCE) as pool:
        clean = snapshot(Path(scratch))
        print("Running each catcher with no fault.", flush=True)
        controls = zip(catchers, pool.map(lambda c: trial(clean, c), catchers), strict=True)
        if unsound := [(c, outcome) for c, outcome in controls if outcome.status != "passed"]:
            for catcher, outcome in unsound:
                print(f"With no fault, {catcher or 'the copy'} does not pass: {outcome.detail}")
            return 2
        width, caught = max(len(fault.name) for fault in chosen), 0
        print(f"\n{'Fault':{width}}  {'Outcome':9}  Catcher")
        outcomes = pool.map(lambda fault: trial(clean, fault.catcher, fault), chosen)
        for fault, (status, detail) in zip(chosen, outcomes, strict=True):
            caught += status == "failed"
            why = f" ({detail:.100})" if detail else ""
            print(f"{fault.name:{width}}  {SHOWN[status]:9}  {fault.catcher}{why}", flush=True)
    print(f"\nCaught {caught} of {len(chosen)} in {monotonic() - started:.0f} s.")
    return int(caught < len(chosen))


def main(arguments=None):
    parser = ArgumentParser("python -m tests.faults", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these faults")
    names, listed = parser.parse_args(arguments).names, {fault.name: fault for fault in faults()}
    if unknown := [name for name in names if name not in listed]:
        parser.error(f"no fault is called {unknown[0]}")
    return score([listed[name] for name in names or listed])
