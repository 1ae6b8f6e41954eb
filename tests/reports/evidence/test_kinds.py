from importlib import import_module
from importlib.resources import files
from typing import get_args, get_type_hints

import pytest
from msgspec.structs import replace

from clusterproof.reports.evidence import view_of
from clusterproof.reports.evidence.view import View
from clusterproof.reports.notebook import html
from clusterproof.reports.records import Result, Step
from tests.reports import samples

FIELDS = [get_type_hints(Result)[name] for name in ("witness", "strategy", "proof")]
RECORDS = [record for field in FIELDS for record in get_args(field) if record is not type(None)]


@pytest.mark.parametrize("record", RECORDS)
def test_each_kind_has_a_view_a_template_and_a_recheck(record):
    kind = record.__struct_config__.tag
    home = import_module(f"clusterproof.reports.evidence.{kind}")
    assert issubclass(getattr(home, f"{record.__name__}View"), View)
    assert (files(home) / "view.html").is_file()
    assert callable(import_module(f"clusterproof.verify.recheck.{kind}").recheck)


def test_requests_of_another_model_are_told_and_drawn():
    line = samples.runs()["line"]
    steps = [
        Step(proposal=[[0], [5]], request="different", positions=[0, 1], clusters=[[0], [5]]),
        Step(proposal=[[0, 1]], request="no", positions=[], clusters=[]),
    ]
    run = replace(line.witness, target=[[0, 1, 2], [3, 4, 5]], steps=steps)
    (table,) = view_of(run).tables()
    assert [row[-1].text for row in table.rows] == ["meets A, B", "names no point"]
    first, second, _ = view_of(run).animation().frames
    assert first.caption == "Request 1 of 2: different {0} {5} (meets A, B)."
    assert (first.style, len(first.named), len(second.others)) == ("named", 2, 1)
    page = html([replace(line, witness=run)])
    assert "named by the request" in page
    assert "to split" not in page
