import csv
import io
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from clusterproof.reports.files import write_atomically
from clusterproof.reports.junit import to_junit
from clusterproof.reports.records import ClaimRecord, Results
from clusterproof.reports.spreadsheet import to_csv
from clusterproof.verify.core.results import undecided

HOSTILE = '=1+1 <a b="c">&\x1b[2J\x00'


def test_users_text_stays_text_in_csv():
    result = undecided(HOSTILE[:4], "", parameters={"@name": "-x", "m": -3}, reason="a,\n+b")
    header, row = csv.reader(io.StringIO(to_csv([result]).decode()))
    cells = dict(zip(header, row, strict=True))
    assert (cells["'@name"], cells["m"], cells["id"]) == ("'-x", "-3", "'=1+1")
    assert cells["reason"] == "a,\n+b"


def test_users_text_stays_text_in_junit():
    root = ElementTree.fromstring(to_junit(Results([undecided(HOSTILE, HOSTILE, reason=HOSTILE)])))
    assert root.find(".//testcase").get("name") == '=1+1 <a b="c">&\\x1b[2J\\x00'
    assert root.find(".//a") is None


@pytest.mark.parametrize(
    ("verdict", "recorded", "element"),
    [
        ("refuted", "refuted", "system-out"),
        ("verified", "refuted", "failure"),
        ("tested", "verified", "failure"),
        ("unknown", "refuted", "error"),
    ],
)
def test_junit_gates_as_check_does(verdict, recorded, element):
    result = replace(
        undecided("a", ""), verdict=verdict, claim=ClaimRecord(statement="", recorded=recorded)
    )
    (child,) = ElementTree.fromstring(to_junit(Results([result]))).find(".//testcase")
    assert child.tag == element


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.json"
    write_atomically(path, b"old")
    with pytest.raises(TypeError):
        write_atomically(path, None)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
