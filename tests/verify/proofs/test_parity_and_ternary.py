"""The proofs on parities and on two intervals notice a change to the code that they are about."""

import pytest

from clusterproof.algorithms import Split
from clusterproof.algorithms.learners import ternary as learner
from clusterproof.lowerbounds import parity
from clusterproof.verify.proofs.theorem import Untied
from clusterproof.verify.proofs.theorems import THEOREMS, ternary


def splits_only(proposal, target, legal=ternary.legal_requests):
    return (request for request in legal(proposal, target) if isinstance(request, Split))


def ignoring_overlaps(proposal, target, legal=ternary.legal_requests):
    own = [set(cluster).difference(*proposal[:p]) for p, cluster in enumerate(proposal)]
    return legal(tuple(map(tuple, own)), target)


@pytest.mark.parametrize(
    ("id", "owner", "name", "other"),
    [
        ("parity/subspace-count", parity, "pure_parities", lambda n, points: [0]),
        ("parity/parseval-count", parity, "spectrum", lambda n, points: (0,) * 2**n),
        ("parity/theorem-8", parity, "largest_cluster", lambda proposal, keeps: Split(0)),
        ("intervals/optimal-is-ternary", learner, "_cuts", lambda state: []),
        ("intervals/optimal-is-ternary", learner.TernaryIntervals, "update", lambda _, s, r: s),
        ("intervals/optimal-is-ternary", ternary, "legal_requests", splits_only),
        ("intervals/optimal-is-ternary", ternary, "legal_requests", ignoring_overlaps),
    ],
)
def test_changed_code_unties_the_proof(monkeypatch, id, owner, name, other):
    monkeypatch.setattr(owner, name, other)
    with pytest.raises(Untied):
        THEOREMS[id].tie(False)
