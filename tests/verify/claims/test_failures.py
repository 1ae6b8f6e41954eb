"""A claim recorded as refuted succeeds only by the refutation on record."""

import pytest

from clusterproof.algorithms import BadInput, split_rule
from clusterproof.reports.files import from_json, to_json
from clusterproof.reports.junit import to_junit
from clusterproof.verify import check_claims, claim, worst_case


def peel(cluster):
    return cluster[:1], cluster[1:]


def typo(cluster):
    return peel(clutser if len(cluster) == 5 else cluster)  # noqa: F821


def loses_a_point(cluster):
    return cluster[:1], cluster[2:]


@pytest.mark.parametrize(
    ("rule", "bound", "failure", "code"),
    [
        (peel, 1, None, 0),
        (typo, 1000, None, 1),
        (typo, 1, None, 1),
        (typo, 1000, NameError, 0),
        (typo, 1000, ValueError, 1),
        (typo, 1000, "loop", 1),
        (peel, 1, NameError, 1),
        (loses_a_point, 1000, None, 1),
        (loses_a_point, 1000, "uncovered", 0),
    ],
)
def test_the_kind_of_refutation(rule, bound, failure, code):
    @claim("mine", "", verdict="refuted", failure=failure)
    def check():
        return worst_case(split_rule(rule), "intervals", m=[4, 5], k=2, bound=bound)

    results = check_claims(claims=[check])
    assert results[0].verdict == "refuted"
    assert results.exit_code == from_json(to_json(results)).exit_code == code
    assert (b"but recorded as refuted" in to_junit(results)) == bool(code)


@pytest.mark.parametrize("options", [{"failure": "loop"}, {"verdict": "refuted", "failure": "x"}])
def test_a_failure_that_cannot_be_recorded(options):
    with pytest.raises(BadInput, match="failure"):
        claim("mine", "", **options)
