"""The proofs about single linkage and the sum inside clusters, and the searches beside them."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from clusterproof.algorithms import argmin
from clusterproof.algorithms.axioms.helpers import ascending
from clusterproof.algorithms.functions import linkage, objectives
from clusterproof.lowerbounds import antichain
from clusterproof.reports.files import to_json
from clusterproof.reports.records import ClaimRecord, Results
from clusterproof.reports.records.proof import Proof
from clusterproof.reports.records.violation import Reach, Violation
from clusterproof.reports.site.article import Article
from clusterproof.verify.claims.profiles import as_stated, profile
from clusterproof.verify.proofs.theorem import Untied
from clusterproof.verify.proofs.theorems.antichain import THEOREM_3_2
from clusterproof.verify.proofs.theorems.k_clusters import K_CLUSTERS
from clusterproof.verify.proofs.theorems.min_sum import MIN_SUM
from clusterproof.verify.proofs.theorems.near_richness import NEAR_RICHNESS
from clusterproof.verify.proofs.theorems.relative import RELATIVE
from clusterproof.verify.proofs.theorems.threshold import THRESHOLD
from clusterproof.verify.questions.proof import prove
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck.results import exit_code

STATED = {"scale-invariance": False, "richness": True, "consistency": True}
within = linkage._within


def last_least(values):
    values = list(values)
    return len(values) - 1 - argmin(values[::-1])


def strictly_within(d, r):
    return within(d, r - Fraction(1, 1000))


def last_pair_first(pairs, key, wanted):
    return ascending(list(pairs)[::-1], key, wanted)


@pytest.mark.parametrize(
    "theorem",
    [THEOREM_3_2, MIN_SUM, THRESHOLD, RELATIVE, NEAR_RICHNESS, K_CLUSTERS],
    ids=lambda theorem: theorem.id,
)
def test_the_function_is_its_model(theorem):
    assert "inputs" in theorem.tie(False)


@pytest.mark.parametrize(
    ("theorem", "owner", "name", "other"),
    [
        (THEOREM_3_2, antichain, "argmin", last_least),
        (MIN_SUM, objectives, "argmin", last_least),
        (THRESHOLD, linkage, "_within", strictly_within),
        (RELATIVE, linkage, "_within", strictly_within),
        (NEAR_RICHNESS, linkage, "_within", strictly_within),
        (K_CLUSTERS, linkage, "ascending", last_pair_first),
    ],
)
def test_another_rule_for_equal_values_unties_the_proof(monkeypatch, theorem, owner, name, other):
    monkeypatch.setattr(owner, name, other)
    with pytest.raises(Untied, match="the function gives"):
        theorem.tie(False)


def beside_its_search(stated):
    parts = profile("single-linkage", stated, range(3, 4), r=1)
    return prove(THRESHOLD, searched=as_stated(parts, stated, "Three points."))


def test_a_page_shows_the_search_on_axioms_beside_the_proof():
    article = Article([beside_its_search(STATED)])
    assert article.verdict == "proved"
    verdicts = {leaf.id: leaf.verdict for leaf in article.leaves}
    assert verdicts == {name: "verified" if holds else "refuted" for name, holds in STATED.items()}
    assert {type(each.evidence) for each in article.exhibits} == {Proof, Violation, Reach}


def test_an_axiom_that_is_not_as_stated_outranks_the_proof():
    result = beside_its_search(dict.fromkeys(STATED, True))
    assert (result.verdict, result.proof) == ("refuted", None)


@pytest.mark.parametrize(("stated", "code"), [(STATED, 0), (dict.fromkeys(STATED, True), 1)])
def test_recheck_holds_the_search_beside_a_proof_to_what_is_stated(tmp_path, stated, code):
    pytest.importorskip("cvc5")
    result = beside_its_search(STATED)
    claim = ClaimRecord(statement=THRESHOLD.statement, recorded="proved")
    edited = replace(result, claim=claim, parts=[replace(result.parts[0], stated=stated)])
    (tmp_path / "a.json").write_bytes(to_json(Results([edited])))
    assert exit_code(recheck(tmp_path / "a.json")) == code
