"""A saved result must follow from its parts, its evidence and its oracle."""

from functools import cache

import pytest
from msgspec.structs import replace

from clusterproof.reports.files import to_json
from clusterproof.reports.records import Bound, Results
from clusterproof.verify import (
    check_axioms,
    check_claims,
    claim,
    exactly,
    for_all,
    optimal,
    worst_case,
)
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck.results import exit_code

LINE = "cluster-intervals", "intervals"


def claimed(check):
    return check_claims(claims=[claim("mine", "")(check)])[0]


def axioms():
    return check_axioms("single-linkage", r=1, points=3, only="scale-invariance,consistency")


MADE = {
    "sweep": lambda: worst_case(*LINE, m=range(3, 6), k=2, bound="2*m"),
    "broken sweep": lambda: worst_case(*LINE, m=range(3, 6), k=2, bound=4),
    "other value": lambda: exactly(made("sweep"), 2),
    "cell": lambda: worst_case(*LINE, m=5, k=2),
    "data sets": lambda: worst_case("cluster-disjunction", "disjunctions", n=2, k=2),
    "optimum": lambda: optimal("intervals", m=4, k=2),
    "sampled": lambda: worst_case(*LINE, m=5, k=2, oracle="random", examples=5),
    "axioms": lambda: claimed(axioms),
    "built-in": lambda: check_claims("taxonomy/complete-linkage")[0],
    "black box": lambda: check_axioms(
        "single-linkage", k=2, points=3, only="consistency", oracle="sampling", examples=5
    )[0],
}


@cache
def made(name):
    return MADE[name]()


@pytest.fixture
def rechecked(tmp_path):
    def run(result):
        (tmp_path / "a.json").write_bytes(to_json(Results([result])))
        return recheck(tmp_path / "a.json")

    return run


@pytest.mark.parametrize("name", MADE)
def test_an_untouched_file_holds(rechecked, name):
    assert exit_code(rechecked(made(name))) == (3 if name == "black box" else 0)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        *(
            (name, {"verdict": verdict, "reason": None, "witness": None})
            for name in ("broken sweep", "axioms")
            for verdict in ("proved", "verified", "tested")
        ),
        ("broken sweep", {"verdict": "unknown"}),
        ("broken sweep", {"value": 3}),
        ("other value", {"verdict": "verified", "reason": None}),
        ("sweep", {"verdict": "proved"}),
        ("sweep", {"verdict": "refuted", "reason": "none"}),
        ("sweep", {"value": 3}),
        ("sweep", {"lower": 9}),
        ("sweep", {"upper": 9}),
        ("sweep", {"cases": 99}),
        ("sweep", {"count": "splits"}),
        ("sweep", {"parameters": {"m": 500, "k": 2}}),
        ("sweep", {"bound": Bound(formula="m", value="5", most=5)}),
        ("cell", {"cases": 5}),
        ("cell", {"instances": 2}),
        ("cell", {"most_clusters": 2}),
        ("cell", {"upper": 5}),
        ("cell", {"verdict": "tested"}),
        ("data sets", {"cases": 99}),
        ("data sets", {"instances": 2}),
        ("optimum", {"most_clusters": 1}),
        ("sampled", {"verdict": "verified"}),
        ("sampled", {"verdict": "verified", "oracle": "exhaustive"}),
        ("black box", {"verdict": "verified"}),
        ("black box", {"verdict": "proved"}),
        ("black box", {"verdict": "refuted", "reason": "none"}),
        ("built-in", {"verdict": "proved"}),
    ],
)
def test_an_edit_fails(rechecked, name, edit):
    assert exit_code(rechecked(replace(made(name), **edit))) == 1


def test_a_part_with_no_evidence_is_named_beside_one_that_has_some(rechecked):
    report = rechecked(claimed(lambda: [made("cell"), for_all([{}], lambda: True, "Once.")]))
    (finding,) = report[-1][1]
    assert (finding.status, "plain enumeration" in finding.detail) == ("not certified", True)
