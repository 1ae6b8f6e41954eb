from types import SimpleNamespace

from clusterproof.reports.records import Results
from tests.reports import samples


def pretty(value):
    said = []
    value._repr_pretty_(SimpleNamespace(text=said.append), False)
    return "".join(said)


def test_a_result_shows_its_verdict_and_its_run():
    html = samples.runs()["circle"]._repr_html_()
    assert 'class="badge verified"' in html
    assert 'data-placement="circle"' in html


def test_results_that_are_false_are_still_shown():
    assert not samples.axioms()
    html = samples.axioms()._repr_html_()
    assert "Counterexample" in html
    assert "antichain" in html


def test_claims_are_listed():
    html = samples.claims()._repr_html_()
    assert all(claim.id in html for claim in samples.claims())


def test_a_fragment_refers_to_nothing_outside_itself():
    html = samples.sweep()._repr_html_()
    assert html.count(" src=") == html.count(' src="data:image/svg+xml') == 1
    assert " href=" not in html
    assert " id=" not in html


def test_no_results():
    assert "No results." in Results()._repr_html_()
    assert pretty(Results()) == "0 results"


def test_plain_text_is_one_line():
    assert pretty(samples.axioms()) == "3 results: 1 verified, 2 refuted"
    assert pretty(samples.runs()["circle"]).startswith("verified: halving on half-circles m=12")
