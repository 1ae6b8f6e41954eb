"""What users have stored must open whole in every later release. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import pytest

from clusterproof.reports.files import to_json
from clusterproof.reports.records.base import kind_of
from clusterproof.verify import worst_case
from clusterproof.verify.inputs import text
from clusterproof.verify.recheck.saved import exit_code, open_saved, recheck

FIXTURES = Path(__file__).with_name("fixtures") / "format-1"
SAVED = sorted(path for path in FIXTURES.glob("*.json") if path.name != "class.json")


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_file_opens_whole_and_its_evidence_holds(path):
    assert json.loads(to_json(open_saved(path))) == json.loads(path.read_bytes())
    assert exit_code(recheck(path)) == 0


def test_there_is_a_file_for_each_kind_of_evidence():
    parts = (part for path in SAVED for whole in open_saved(path) for part in whole.walk())
    kinds = {kind_of(evidence) for part in parts for evidence in part.evidence}
    assert kinds == {"run", "example", "strategy", "proof", "violation", "reach"}


def test_a_class_file_and_a_store_open(tmp_path):
    assert worst_case("singletons", FIXTURES / "class.json").cases == 2
    store = Path(shutil.copy(FIXTURES / "store.db", tmp_path))
    assert [result.value for result in open_saved(store)] == [1]
    assert exit_code(recheck(store)) == 0


def test_they_all_make_a_report(cli, tmp_path):
    assert cli("report", *SAVED, "--out", "site").code == 0
    assert "alpha-inequality" in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")


def test_an_oversized_file_is_refused(cli, tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(text.MOST_MEGABYTES * 2**20 + 1)
    cli("recheck", "huge.json").assert_refused("past the limit")
