import json

import pytest
from msgspec.structs import replace

from clusterproof.reports.files import to_json
from clusterproof.reports.records import Results
from tests.reports import samples

CLAIMS = """
from clusterproof.verify import claim, worst_case

@claim("mine/few", "Singletons take at most m − 3 requests.")
def few():
    return worst_case("singletons", "partitions", m=3, k=1, max_clusters=2)
"""


def test_check_writes_the_site_and_the_ledger_even_when_a_claim_fails(cli, tmp_path):
    (tmp_path / "my claims.py").write_text(CLAIMS, "utf-8")
    outputs = ["--report", "out/site", "--ledger", "claims.md", "--json"]
    outcome = cli("check", "--claims", "my claims.py", "--deep", *outputs)
    assert (outcome.code, outcome.results[0]["id"]) == (1, "mine/few")
    assert "out/site/index.html" in outcome.err
    assert "refuted (recorded as verified)" in (tmp_path / "claims.md").read_text("utf-8")
    page = (tmp_path / "out/site/pages/claim-mine-few.html").read_text("utf-8")
    assert "clusterproof check --deep --claims &#39;my claims.py&#39; mine/few" in page


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--report", "."], "index.html is not from an earlier report"),
        (["--report", "index.html/site"], "not a folder"),
        (["--ledger", "nowhere/claims.md"], "no folder"),
        (["--ledger", "same", "--save", "same"], "named twice"),
    ],
)
def test_check_refuses_an_output_before_it_searches(cli, tmp_path, options, cause):
    (tmp_path / "index.html").write_text("mine")
    cli("check", *options).assert_refused(cause)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_report_takes_any_saved_results(cli, tmp_path):
    (tmp_path / "run.json").write_bytes(to_json(Results([samples.runs()["circle"]])))
    (tmp_path / "axioms.json").write_bytes(to_json(samples.axioms()))
    assert cli("report", "run.json", "axioms.json", "--out", "site").code == 0
    assert sorted(path.stem for path in tmp_path.glob("site/pages/*.html")) == [
        "result-axioms-of-single-linkage",
        "result-halving-on-half-circles",
    ]


def saved(change):
    result = samples.runs()["circle"]
    return to_json(Results([replace(result, witness=replace(result.witness, **change))])).decode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: saved({})[:200], "not a whole saved result"),
        (lambda: json.dumps({"format": 1, "results": []}), "holds no results"),
        (lambda: saved({"target": [[0]]}), "does not fit together"),
    ],
)
def test_report_refuses_a_bad_file_and_writes_nothing(cli, tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content(), "utf-8")
    cli("report", "bad.json", "--out", "site").assert_refused(cause)
    assert not (tmp_path / "site").exists()
