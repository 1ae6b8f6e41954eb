"""The runner counts a real failure as a catch, and nothing else."""

import shutil

import pytest

from tests.faults import runner
from tests.faults.listing import ROOT, Fault

FILE, HALF = "algorithms/learners/intervals.py", "(len(cluster) + 1) // 2"

SAMPLES = """
import pytest
from clusterproof.algorithms.learners.intervals import cluster_intervals

def test_halves():
    assert cluster_intervals.rule((0, 1, 2)) == ((0, 1), (2,))

@pytest.fixture
def halved():
    test_halves()

def test_set_up(halved):
    pass

def test_skips():
    pytest.skip()

def test_fails():
    raise AssertionError
"""


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = runner.snapshot(tmp_path_factory.mktemp("clean"))
    (folder / "tests" / "test_samples.py").write_text(SAMPLES)
    return folder


def fault(new, node="test_halves"):
    return Fault("sample", FILE, HALF, new, f"tests/test_samples.py::{node}")


@pytest.mark.parametrize(
    ("seeded", "status"),
    [
        (fault("1"), "failed"),
        (fault("-(-len(cluster) // 2)"), "passed"),
        (fault("(1"), "broken"),
        (fault("undefined"), "broken"),
        (fault("1", "test_set_up"), "broken"),
        (fault("1", "test_skips"), "broken"),
        (fault("1", "test_absent"), "broken"),
        (Fault("stale", FILE, "absent", "1", "intervals/theorem-1"), "broken"),
        (Fault("no-claim", FILE, HALF, "1", "intervals/absent"), "broken"),
    ],
)
def test_only_a_failure_in_a_tests_body_is_a_catch(clean, seeded, status):
    source = (ROOT / FILE).read_bytes()
    assert runner.trial(clean, seeded.catcher, seeded).status == status
    assert (ROOT / FILE).read_bytes() == source


def test_a_hang_is_no_catch(clean):
    hangs = fault("__import__('time').sleep(100)")
    assert runner.trial(clean, hangs.catcher, hangs, patience=1) == ("broken", "no answer in 1 s")


def test_a_package_from_outside_the_copy_is_noticed(clean, tmp_path):
    partial = shutil.copytree(clean, tmp_path / "partial")
    shutil.rmtree(partial / "clusterproof" / "reports")
    assert runner.trial(partial).status == "broken"


def test_the_exit_code(clean, monkeypatch, capsys):
    monkeypatch.setattr(runner, "snapshot", lambda _: clean)
    assert runner.score([fault("1"), fault("2")]) == 1
    assert "Caught 1 of 2" in capsys.readouterr().out
    assert runner.score([fault("1", "test_fails")]) == 2
    assert "Caught" not in capsys.readouterr().out
