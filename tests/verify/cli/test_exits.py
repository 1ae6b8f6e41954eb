"""Exit code 1 means refuted and nothing else."""

import os
import subprocess
from pathlib import Path

import pytest

from clusterproof.verify.cli import main

MINE = """
from clusterproof.algorithms import split_rule

@split_rule
def peel(cluster):
    print(cluster)
    return cluster[:1], cluster[1:]
"""
LINE = ["intervals", "m=4", "k=2"]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    ("options", "code"), [([], 0), (["--json"], 0), (["--help"], 0), (["--bound", "1"], 1)]
)
def test_a_closed_pipe_leaves_the_exit_code(command, closed_pipe, options, code):
    words = [command, "worst-case", "singletons", *LINE, *options]
    done = subprocess.run(words, stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (code, 1)


def test_a_print_that_fails_does_not_refute_the_learner(command, closed_pipe, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    words = [command, "worst-case", "mine.py:peel", *LINE]
    assert not subprocess.call(words, cwd=tmp_path, stdout=closed_pipe, stderr=closed_pipe)


@pytest.mark.parametrize("stream", [1, 2])
def test_a_stream_that_is_not_open(command, stream):
    words = ["sh", "-c", f'"$@" {stream}>&-', "sh", command, "worst-case", "singletons", *LINE]
    assert subprocess.call(words) == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_device(command, options):
    with Path("/dev/full").open("w") as full:
        words = [command, "worst-case", "singletons", *LINE, *options]
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "error: cannot write standard output: No space left on device\n"


def test_an_accented_name_in_an_ascii_locale(cli, tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "é.py").write_text(MINE.replace("print", "len"))
    files = ["--save", "é.json", "--junit", "a.xml", "--csv", "a.csv", "--store", "é.db"]
    outcome = cli("worst-case", "é.py:peel", *LINE, *files, "--plot", "a.svg", "--json")
    assert (outcome.code, outcome.err) == (0, "")
    assert outcome.results[0]["witness"]["learner"] == "é.py:peel"
    assert cli("recheck", "é.json", "--code", "é.py:peel").code == 0
    assert cli("recheck", "é.json", "--code", "é.py").code == 0
    assert cli("report", "é.json", "--out", "site").code == 0


def test_a_saved_file_that_is_not_utf_8(cli, tmp_path):
    (tmp_path / "a.json").write_bytes(b'{"format": 1, "results": [{"id": "\xe9"}]}')
    cli("recheck", "a.json").assert_refused("cannot open a.json")


@pytest.mark.parametrize("error", [ZeroDivisionError("a\nb"), SystemExit(1)])
def test_an_error_of_our_own_is_unknown(monkeypatch, capsys, error):
    def broken(*_):
        raise error

    monkeypatch.setattr("clusterproof.verify.questions.recheck.reports", broken)
    assert main(["recheck", "a.json"]) == 3
    (line,) = capsys.readouterr().err.splitlines()
    assert type(error).__name__ in line
