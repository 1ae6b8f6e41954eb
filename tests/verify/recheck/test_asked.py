"""True evidence must not certify the answer to another question."""

import json

import pytest
from msgspec.structs import replace

from clusterproof.algorithms.classes import intervals
from clusterproof.reports.files import to_json
from clusterproof.reports.records import Results
from clusterproof.verify import check_claims, claim, exactly, exists, optimal, worst_case
from clusterproof.verify.game.cell import WorstCaseCell
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck import callables
from clusterproof.verify.recheck.results import exit_code


def stored(result):
    return json.loads(to_json(Results([result])))["results"][0]


def line(**options):
    return worst_case("cluster-intervals", "intervals", certify=True, **{"m": 8, "k": 2} | options)


@pytest.fixture
def rechecked(tmp_path):
    def run(result):
        result.pop("certification", None)  # as a careful forger would
        (tmp_path / "a.json").write_text(json.dumps({"format": 3, "results": [result]}))
        report = recheck(tmp_path / "a.json")
        return exit_code(report, strict=True), " ".join(f.detail for _, fs in report for f in fs)

    return run


def extended(result):
    result["question"]["parameters"]["extended"] = result["parameters"]["extended"] = True
    return result | {"scope": result["scope"].replace("k=2", "k=2 extended=true")}


def as_an_optimum():
    best = stored(optimal("intervals", m=8, k=2))
    return stored(line()) | {name: best[name] for name in ("id", "scope", "question", "oracle")}


def with_an_example():
    (other,) = check_claims("version-space/one-sixth-is-tight")
    return stored(replace(line(), witness=other.witness, certificate=None, value=1))


def a_short_sweep():
    wide = stored(line(m=range(2, 9), bound=3))
    return stored(line(m=range(2, 5), bound=3)) | {k: wide[k] for k in ("scope", "question")}


def a_relabelled_sweep():
    result = stored(line(m=range(2, 5)))
    result["question"]["learner"] = "halving"
    return result | {"scope": result["scope"].replace("cluster-intervals", "halving")}


def failures_as_stated():
    whole = line(m=[7, 8], bound=1)
    return stored(replace(whole, stated={"worst-case": False}, verdict="verified", reason=None))


@pytest.mark.parametrize(
    ("forged", "words"),
    [
        (lambda: extended(stored(line())), "another question"),
        (
            lambda: extended(stored(optimal("intervals", m=6, k=2, certify=True))),
            "another question",
        ),
        (as_an_optimum, "another question"),
        (with_an_example, "answers no search"),
        (a_short_sweep, "leaves out m=5"),
        (a_relabelled_sweep, "a part is not about halving"),
        (failures_as_stated, "only a claim about axioms"),
        (lambda: stored(exactly(line(), 99)), "only a claim can state"),
        (lambda: stored(line().covering("all 70 targets")), "scope does not say"),
        (lambda: stored(replace(line(), against=optimal("intervals", m=4, k=2))), "another class"),
        (lambda: stored(optimal("intervals", m=6, k=2)) | {"count": "merges"}, "does not count"),
    ],
)
def test_a_transplant_fails(forged, words, rechecked):
    code, said = rechecked(forged())
    assert (code, words in said) == (1, True), said


def test_a_pass_with_no_value_still_needs_the_walk(rechecked):
    bare = replace(line(), value=None, certificate=None, most_clusters=None, oracle="enumeration")
    assert rechecked(stored(bare))[0] == 3


def test_a_sweep_may_skip_impossible_cells(rechecked):
    result = line(m=range(1, 5), k=[2, 3])
    assert result.certification.certified
    assert rechecked(stored(result))[0] == 0


@pytest.mark.parametrize("certify", [False, True])
def test_so_may_one_over_every_data_set(certify, rechecked):
    result = optimal("disjunctions", n=[1, 2], k=2, certify=certify)
    assert rechecked(stored(result))[0] == (0 if certify else 3)


def checked(check, **options):
    return check_claims(claims=[claim("a", "So.", **options)(check)], certify=True)[0]


def test_a_claim_cannot_change_what_was_certified():
    assert checked(lambda: line()).certification.certified
    assert checked(lambda: replace(line(), value=1)).verdict == "unknown"


def test_a_claim_may_expect_another_value(rechecked):
    result = checked(
        lambda: exactly(optimal("intervals", m=6, k=2, bound="m"), 4), verdict="refuted"
    )
    assert (result.verdict, result.certification.certified) == ("refuted", True)
    assert rechecked(stored(result))[0] == 0


def is_large(n):
    return n > 2


def test_a_users_example_is_certified():
    result = checked(lambda: exists([{"n": 1}, {"n": 3}], is_large, "Two numbers."))
    assert (result.verdict, result.certification.certified) == ("verified", True)


def test_a_bound_that_the_search_forgets_is_noticed(monkeypatch):
    monkeypatch.setattr(WorstCaseCell, "formula", None)
    assert "the bound 1 was not checked" in line(bound=1).reason


def test_a_failure_on_a_target_outside_the_definition_is_withheld(monkeypatch):
    stray = ((0, 2), (1, 3))
    monkeypatch.setattr(intervals.Intervals, "__iter__", lambda self: iter([stray]))
    monkeypatch.setattr(intervals.Intervals, "admits", lambda self, target: True)
    monkeypatch.setattr(intervals.Intervals, "known_size", 1)
    result = line(m=4, max_clusters=3, oracle="exhaustive")
    assert (result.verdict, "the search says refuted" in result.reason) == ("unknown", True)


def test_states_that_differ_are_no_loop_whatever_the_engines_key(monkeypatch):
    monkeypatch.setattr(callables, "key_of", len)
    assert line(m=4).certification.certified
