"""A stored result is reused until something that the user's code looked at changes."""

import pytest

MINE = """
import glob, importlib.util, os, pathlib, sqlite3, subprocess
from clusterproof.algorithms.classes.intervals import intervals
{setup}
def line():
    return intervals(3 + bool({question}), k=2)
"""
WORDS = ["worst-case", "singletons", "mine.py:line", "--store", "s.db", "--json"]
SECRET = "correct-horse-battery"


@pytest.fixture
def cases(cli, tmp_path):
    (tmp_path / "targets").mkdir()
    (tmp_path / "log").touch()

    def run():
        outcome = cli(*WORDS)
        return outcome.results[0]["cases"], "Reused" in outcome.err

    return run


@pytest.mark.parametrize(
    ("question", "file"),
    [
        ("glob.glob('targets/*.json')", "targets/a.json"),
        ("os.listdir('targets')", "targets/a.json"),
        ("list(pathlib.Path('targets').rglob('*.json'))", "targets/a.json"),
        ("os.path.exists('flag')", "flag"),
        ("pathlib.Path('flag').is_file()", "flag"),
        ("os.access('flag', os.R_OK)", "flag"),
        ("os.path.getsize('log')", "log"),
        ("open('log', 'r+').read()", "log"),
        ("importlib.util.find_spec('local_settings')", "local_settings.py"),
    ],
)
def test_a_path_that_was_looked_at(cases, tmp_path, question, file):
    (tmp_path / "mine.py").write_text(MINE.format(setup="", question=question))
    assert cases() == (2, False)
    (tmp_path / "unrelated.txt").touch()
    assert cases() == (2, True)
    (tmp_path / file).write_text("1")
    assert cases() == (3, False)


@pytest.mark.parametrize(
    ("setup", "question"),
    [
        ("WIDE = os.getenv('WIDE')", "WIDE"),
        ("import hypothesis, networkx", "'WIDE' in os.environ"),
        ("", "os.environb.get(b'WIDE')"),
        ("", "any(name.startswith('WIDE') for name in os.environ)"),
    ],
)
def test_a_variable_that_was_read(cases, tmp_path, monkeypatch, setup, question):
    (tmp_path / "mine.py").write_text(MINE.format(setup=setup, question=question))
    assert cases() == (2, False)
    if "startswith" not in question:
        monkeypatch.setenv("UNRELATED", "1")
    assert cases() == (2, True)
    monkeypatch.setenv("WIDE", SECRET)
    assert cases() == (3, False)
    assert SECRET.encode() not in (tmp_path / "s.db").read_bytes()


def test_what_another_process_read_is_not_vouched_for(cases, tmp_path):
    question = "subprocess.check_output(['ls', 'targets'])"
    (tmp_path / "mine.py").write_text(MINE.format(setup="", question=question))
    assert cases() == (2, False)
    (tmp_path / "targets" / "a.json").touch()
    assert cases() == (3, False)
