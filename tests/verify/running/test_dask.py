"""Against a real scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from clusterproof.algorithms import BadInput, split_rule
from clusterproof.verify import worst_case
from clusterproof.verify.core.results import undecided
from clusterproof.verify.running.jobs import Job
from clusterproof.verify.running.shipping import files_for

DASK = str(Path(sys.executable).with_name("dask"))
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

MINE = """
import contextlib, os, pathlib, time
from clusterproof.algorithms import split_rule

@split_rule
def rule(cluster):
    import helper
    shared = pathlib.Path(helper.SHARED)
    (shared / "folder").write_text(os.path.dirname(helper.__file__))
    if len(cluster) == 5:
        # The first to make the file waits to be killed. It reads nothing that the store tracks.
        with contextlib.suppress(FileExistsError), (shared / "holder").open("x") as holder:
            print(os.getppid(), file=holder, flush=True)
            time.sleep(300)
    return cluster[:1], cluster[1:]
"""


@pytest.fixture
def scheduler(tmp_path_factory, wait_for):
    folder = tmp_path_factory.mktemp("cluster")

    def start(*words):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([DASK, *words, *LOOPBACK], cwd=folder, **quiet)

    processes = [start("scheduler", "--port", "0", "--scheduler-file", "file.json")]
    try:
        file = folder / "file.json"
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        words = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
        processes += [start(*words), start(*words)]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_results_equal_the_serial_ones_though_a_worker_is_killed(
    scheduler, cli, command, tmp_path, wait_for
):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "helper.py").write_text(f"SHARED = {str(tmp_path)!r}\n")
    sweep = ["worst-case", f"{tmp_path}/mine.py:rule", "intervals", "m=3..6", "k=2", "--json"]
    holder = tmp_path / "holder"
    holder.touch()
    serial = cli(*sweep).timeless

    holder.unlink()
    words = [command, *sweep, "--scheduler", scheduler, "--store", "s.db"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: holder.exists() and holder.read_text())
        os.kill(int(holder.read_text()), 9)
    assert process.returncode == 0
    assert (tmp_path / "folder").read_text() != str(tmp_path), "the shipped copy should have run"
    stored = cli(*sweep, "--store", "s.db")
    assert "Reused 4 of 4" in stored.err
    assert stored.timeless == serial


def test_one_cell_divides_and_live_objects_and_bad_input_travel(scheduler):
    rule = split_rule(lambda cluster: (cluster[::2], cluster[1::2]))
    cell = {"m": 8, "kmax": 3, "oracle": "exhaustive"}
    here, there = (worst_case(rule, "intervals", scheduler=s, **cell) for s in (None, scheduler))
    assert (there.value, there.cases, there.witness) == (here.value, here.cases, here.witness)
    with pytest.raises(BadInput, match="no parameter q"):
        worst_case(rule, "intervals", m=3, k=2, q=1, scheduler=scheduler)


def test_a_cluster_of_another_version_is_refused(scheduler, monkeypatch):
    from distributed import versions

    real, older = versions.get_package_info, {"distributed": "2025.1.0"}
    monkeypatch.setattr(versions, "get_package_info", lambda names: real(names) | older)
    with pytest.raises(BadInput, match=r"same version of Dask.*2025\.1\.0 here"):
        worst_case("singletons", "intervals", m=3, k=2, scheduler=scheduler)


def test_an_unreachable_scheduler(cli):
    with socket.socket() as ours:  # bound and not listening, so nobody else can be there
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        outcome = cli("worst-case", "singletons", "intervals", "m=3", "k=2", "--scheduler", address)
    outcome.assert_refused("cannot reach the scheduler")


def test_only_the_named_files_and_their_imports_are_shipped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "package").mkdir()
    contents = {
        "mine.py": "def f():\n    from package import deep\n",
        "package/deep.py": "import helper, numpy\n",
        "helper.py": "",
        "class.json": "",
        "secret.py": "",
        ".env": "",
    }
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    job = Job(("mine:f", "class.json", "numpy:sum"), undecided("", ""))
    assert set(files_for([job])) == {tmp_path / name for name in list(contents)[:4]}
