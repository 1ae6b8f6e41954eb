"""The proofs on conjunctions notice a change that only a few runs, or a larger k, would show."""

import pytest

from clusterproof.algorithms import Merge
from clusterproof.algorithms.learners import conjunctions as learners
from clusterproof.verify.proofs.theorem import Untied
from clusterproof.verify.proofs.theorems.conjunctions import DISJOINT, OVERLAPPING
from clusterproof.verify.proofs.theorems.two_levels import THEOREM_5


def test_a_restart_on_an_outer_merge_is_noticed(monkeypatch):
    update = learners.ExtendedOverlapping.update

    def restarting(self, state, request):
        outer, inner = update(self, state, request)
        is_outer = isinstance(request, Merge) and request.second < len(state[0])
        return outer, self._fresh_inner(outer) if is_outer else inner

    monkeypatch.setattr(learners.ExtendedOverlapping, "update", restarting)
    with pytest.raises(Untied):
        THEOREM_5.tie(False)


@pytest.mark.parametrize("theorem", [OVERLAPPING, DISJOINT, THEOREM_5], ids=lambda each: each.id)
def test_terms_that_are_too_short_for_four_clusters_are_noticed(monkeypatch, theorem):
    terms = learners.terms

    def short(instance, k):
        return terms(instance, k - 1 if instance.k == 4 else k)

    monkeypatch.setattr(learners, "terms", short)
    with pytest.raises(Untied, match="first proposals"):
        theorem.tie(False)
