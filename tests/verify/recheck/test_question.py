"""Evidence counts only for the question that it answers."""

import pytest
from msgspec.structs import replace

from clusterproof.algorithms import split_rule
from clusterproof.reports.files import to_json
from clusterproof.reports.records import Results
from clusterproof.verify import check_axioms, check_claims, optimal, worst_case
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck.results import exit_code

crashes = split_rule(lambda cluster: cluster[99])


@pytest.fixture
def code_of(tmp_path):
    def code_of(result, *code):
        (tmp_path / "saved.json").write_bytes(to_json(Results([result])))
        return exit_code(recheck(tmp_path / "saved.json", code))

    return code_of


@pytest.mark.parametrize(
    ("ask", "change"),
    [
        (lambda: worst_case("halving", "intervals", m=5, k=2), {"parameters": {"m": 500, "k": 2}}),
        (lambda: optimal("intervals", m=5, k=2), {"parameters": {"m": 500, "k": 2}}),
        (lambda: check_axioms("k-median", k=2, only="consistency")[0], {"function": "k-means"}),
    ],
)
def test_another_question_or_scope_fails(code_of, ask, change):
    result = ask()
    assert code_of(result) == 0
    other = replace(result, question=replace(result.question, **change)).covering("all")
    assert code_of(other) == 1
    assert code_of(replace(result, scope=other.scope)) == 1


def test_a_summary_cannot_borrow_the_proof_of_its_part(code_of):
    (proved,) = check_claims("kleinberg/impossibility")
    assert code_of(proved) == 0
    assert code_of(replace(proved, id="false-theorem", claim=None, parts=[proved])) == 1


def test_another_exception_than_the_learner_raises_fails(code_of):
    name = f"{__file__}:crashes"
    result = worst_case(name, "intervals", m=3, k=2)
    assert code_of(result, name) == 0
    invented = replace(result.witness.failure, error="ZeroDivisionError")
    assert code_of(replace(result, witness=replace(result.witness, failure=invented)), name) == 1
