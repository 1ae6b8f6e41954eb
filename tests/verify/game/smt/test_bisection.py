"""The search for the costliest model, on an encoding whose answer is plain."""

from itertools import combinations_with_replacement

import pytest
import z3

from clusterproof.verify.game.engines.smt.costliest import _costlier
from clusterproof.verify.game.engines.smt.encoding import Encoding


class Capped(Encoding):
    """Four stages that cost 1 each, of which only `most` can be had at once."""

    crowded = candidate = None

    def __init__(self, most):
        super().__init__()
        self.flags = [(self.session.boolean(f"stage {i}"), 1) for i in range(4)]
        self.stages = [[flag] for flag in self.flags]
        self.solver.add(z3.Not(self.session.at_least(self.flags, most + 1)))


@pytest.mark.parametrize(("first", "most"), list(combinations_with_replacement(range(5), 2)))
def test_the_costliest_model_is_reached_from_any_first_one(first, most):
    encoding = Capped(most)
    model = encoding.example(z3.PbEq(encoding.flags, first))
    costs = [first, *map(encoding.cost, _costlier(encoding, model))]
    assert costs == sorted(set(costs))
    assert costs[-1] == most
