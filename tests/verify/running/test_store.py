import sqlite3
import subprocess
from contextlib import closing

import pytest

MINE = """
import pathlib, time
import helper
from clusterproof.algorithms import split_rule

STEP = int(pathlib.Path("step.txt").read_text())

@split_rule
def rule(cluster):
    with open("calls", "a") as log:
        print(len(cluster), file=log)
    while len(cluster) == 5 and pathlib.Path("hold").exists():
        time.sleep(0.01)
    size = min(helper.SIZE * STEP, len(cluster) - 1)
    return cluster[:size], cluster[size:]
"""
SWEEP = ["worst-case", "mine.py:rule", "intervals", "m=2..6", "k=2", "--store", "s.db", "--json"]


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "helper.py").write_text("SIZE = 1\n")
    (tmp_path / "step.txt").write_text("1")


def test_a_killed_run_resumes_with_nothing_lost(cli, command, tmp_path, wait_for):
    (tmp_path / "hold").touch()
    calls = tmp_path / "calls"
    with subprocess.Popen([command, *SWEEP, "--jobs", "1"], cwd=tmp_path) as process:
        wait_for(lambda: calls.exists() and "5" in calls.read_text())
        process.kill()
    (tmp_path / "hold").unlink()
    resumed = cli(*SWEEP)
    assert "Reused 3 of 5" in resumed.err
    assert [result["value"] for result in resumed.results] == [1, 3, 5, 7, 9]
    calls.unlink()
    assert cli(*SWEEP).results == resumed.results
    assert not calls.exists()
    assert cli("recheck", "s.db", "--code", "mine.py").code == 0


@pytest.mark.parametrize(
    ("file", "before", "after"),
    [("helper.py", "1", "2"), ("step.txt", "1", "2"), ("mine.py", "* STEP", "+ STEP")],
)
def test_nothing_is_reused_after_a_file_that_was_read_changes(cli, tmp_path, file, before, after):
    assert cli(*SWEEP).results[-1]["value"] == 9
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(before, after))
    again = cli(*SWEEP)
    assert (again.err, again.results[-1]["value"]) == ("", 5)


def test_nothing_is_reused_after_the_options_or_the_data_change(cli, tmp_path):
    assert cli(*SWEEP).code == 0
    assert cli(*SWEEP, "--bound", 3).code == 1
    words = ["worst-case", "singletons", "disjunctions", "k=1", "--data", "d.csv", *SWEEP[-3:]]
    for rows in 2, 3:
        (tmp_path / "d.csv").write_text("1,0\n" * rows)
        assert cli(*words).results[0]["value"] == rows - 1


def test_nothing_is_reused_after_the_product_changes(monkeypatch, tmp_path):
    from clusterproof.verify import worst_case
    from clusterproof.verify.running import store

    def seconds():
        return worst_case("singletons", "intervals", m=4, k=2, store=tmp_path / "s.db").seconds

    first = seconds()
    assert seconds() == first
    monkeypatch.setattr(store, "product_digest", lambda: "another release")
    assert seconds() != first


def test_unknown_is_never_final(cli, tmp_path):
    (tmp_path / "hold").touch()
    words = [word.replace("2..6", "5") for word in SWEEP]
    assert cli(*words, "--timeout", 0.5).code == 3
    (tmp_path / "hold").unlink()
    assert cli(*words, "--timeout", 60).code == 0


def test_two_runs_share_a_store(cli, command, tmp_path):
    runs = [
        subprocess.Popen(
            [command, *SWEEP[:3], sizes, *SWEEP[4:]], cwd=tmp_path, stdout=subprocess.DEVNULL
        )
        for sizes in ("m=2..4", "m=3..6")
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert "Reused 5 of 5" in cli(*SWEEP).err


def test_another_file_is_left_alone(cli, tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as db:
        db.execute("CREATE TABLE theirs (x)")
    before = (tmp_path / "s.db").read_bytes()
    cli(*SWEEP).assert_refused("some other program")
    assert (tmp_path / "s.db").read_bytes() == before
    (tmp_path / "s.db").write_text("notes\n" * 50)
    cli(*SWEEP).assert_refused("not a database")


def test_nothing_is_reused_if_a_file_changed_between_two_reads(cli, tmp_path):
    edit = 'pathlib.Path("step.txt").write_text("2")\npathlib.Path("step.txt").read_text()\n'
    (tmp_path / "mine.py").write_text(MINE + edit)
    words = [*(word.replace("2..6", "6") for word in SWEEP), "--jobs", 1]
    assert [cli(*words).results[0]["value"] for _ in range(2)] == [9, 5]
