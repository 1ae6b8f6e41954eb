"""A claim passes only if its own check refutes each of its foils, for the right reason."""

import time

import pytest
from msgspec.structs import replace

from clusterproof.algorithms import BadInput, split_rule
from clusterproof.reports.files import from_json, to_json
from clusterproof.verify import check_claims, claim, foil, for_all, worst_case
from clusterproof.verify.core.budget import publish, tick
from clusterproof.verify.questions.certifying import is_wanted
from clusterproof.verify.recheck.findings import Code
from clusterproof.verify.recheck.results import report_on

HALVING = "2*ceil(log2(m)) - 1"


@split_rule
def peel(cluster):
    return cluster[:1], cluster[1:]


@split_rule
def crashes(cluster):
    raise KeyError


@split_rule
def loses_a_point(cluster):
    return cluster[:1], cluster[2:]


def halving(*foils, largest=8):
    @claim("mine", "", foils=foils)
    def check(learner="cluster-intervals", bound=HALVING):
        return worst_case(learner, "intervals", m=range(2, largest + 1), k=2, bound=bound)

    return check


def decided(claim, **options):
    return check_claims(claims=[claim], **options)[0]


def rejections(result):
    findings = (finding for _, found in report_on(result, Code()) for finding in found)
    return [finding.detail for finding in findings if finding.status == "failed"]


def test_a_pass_records_where_each_foil_is_refuted():
    foils = foil("fewer", bound=f"{HALVING} - 1"), foil("peeling", learner=peel)
    (result,) = from_json(to_json(check_claims(claims=[halving(*foils)])))
    fewer, peeling = result.claim.foils
    assert (result.verdict, result.value) == ("verified", 5)
    assert (fewer.swap, peeling.swap) == (f"bound={HALVING} - 1", "learner=peel")
    assert fewer.refutation.startswith("at m=2 k=2, a run takes 1 request")
    assert peeling.refutation.startswith("at m=4 k=2, a run takes 5 requests")
    assert rejections(result) == []


@pytest.mark.parametrize(
    ("swap", "why"),
    [
        ({"learner": peel}, "survives"),
        ({"bound": HALVING}, "survives"),
        ({"learner": crashes}, "another reason"),
        ({"learner": loses_a_point}, "another reason"),
        ({"learner": crashes, "failure": ValueError}, "another reason"),
        ({"bound": "0", "failure": "invariant"}, "another reason"),
        ({"bound": "m - 9"}, "negative bound"),
        ({"bound": "2*"}, "could not be checked"),
        ({"learner": "no-such-learner"}, "could not be checked"),
    ],
)
def test_a_foil_that_shows_nothing_withholds_the_pass(swap, why):
    result = decided(halving(foil("good", bound="0"), foil("weak", **swap), largest=3))
    assert (result.id, result.verdict, result.value) == ("mine", "unknown", None)
    assert result.reason.startswith("the foil “weak”")
    assert why in result.reason
    assert [each.refutation is None for each in result.claim.foils] == [False, True]
    assert rejections(result) == []


@pytest.mark.parametrize(("rule", "failure"), [(crashes, KeyError), (loses_a_point, "uncovered")])
def test_a_failure_counts_when_the_foil_names_it(rule, failure):
    assert decided(halving(foil("broken", learner=rule, failure=failure))).verdict == "verified"


def test_a_foil_cannot_widen_the_scope():
    @claim("mine", "", foils=[foil("larger", m=4)])
    def check(m=3):
        return worst_case(peel, "intervals", m=m, k=2, bound=HALVING)

    assert "outside the claim's scope" in decided(check).reason


def test_an_undecided_foil_withholds_the_pass():
    @claim("mine", "", foils=[foil("empty", most=0)])
    def check(most=3):
        return for_all(({"m": m} for m in range(most)), lambda m: m < 3, "")

    assert decided(check).reason == "the foil “empty” is undecided: no case met the premise"


def test_a_foil_that_runs_out_of_time_neither_passes_nor_refutes_the_claim():
    @claim("mine", "", foils=[foil("slow", bound=0)])
    def check(bound=1):
        result = for_all([{"m": 0}], lambda m: m < bound, "")
        while not result:
            publish(result)
            time.sleep(0.01)
            tick()
        return result

    result = decided(check, timeout=0.3)
    assert result.verdict == "unknown"
    assert "“slow”" in result.notes[0]


def test_a_foil_stops_at_its_first_refutation_and_is_not_certified():
    asked = []

    @claim("mine", "", foils=[foil("tighter", bound=1)])
    def check(bound=3):
        for m in range(3):
            asked.append((bound, m, is_wanted()))
            yield for_all([{"m": m}], lambda m: m < bound, "")

    assert decided(check, certify=True).verdict == "verified"
    assert asked == [(3, 0, True), (3, 1, True), (3, 2, True), (1, 0, False), (1, 1, False)]


def test_the_terminal_explain_and_the_site_show_the_foils(cli, tmp_path):
    name, where = "a seventh", "no case has the property"
    id = "version-space/one-sixth-is-tight"
    assert f"{name} (base=7)" in cli("explain", id).out
    assert f"Foil refuted: {name}; {where}." in cli("check", id, "--report", "site").out
    pages = [page.read_text("utf-8") for page in (tmp_path / "site").rglob("*.html")]
    assert any(name in page and f"Refuted: {where}" in page for page in pages)


def test_a_false_claim_stays_refuted():
    @claim("mine", "", foils=[foil("looser", bound=9)])
    def check(bound=0):
        return worst_case(peel, "intervals", m=3, k=2, bound=bound)

    assert decided(check).verdict == "refuted"


def test_recheck_rejects_a_pass_whose_foil_is_not_refuted():
    mine = halving(foil("peeling", learner=peel))
    (rejection,) = rejections(replace(decided(mine), claim=mine.record))
    assert "“peeling” is not refuted" in rejection


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: foil("x"), "exactly one"),
        (lambda: foil("x", bound=1, learner=peel), "exactly one"),
        (lambda: foil("x", deep=True), "scope"),
        (lambda: foil("x", bound=1, failure="x"), "failure"),
        (lambda: halving(foil("x", bond=1)), "must take that keyword"),
        (lambda: claim("mine", "", foils=[foil("x", bound=1)])(lambda **_: []), "must take"),
        (lambda: claim("mine", "", foils=foil("x", bound=1)), "must be a list"),
        (lambda: claim("mine", "", verdict="refuted", foils=[foil("x", bound=1)]), "no foil"),
    ],
)
def test_a_foil_that_cannot_be_recorded(make, message):
    with pytest.raises(BadInput, match=message):
        make()
