"""A bound for all sizes: peeling off one point at a time learns two intervals in 2m − 3 requests.

Each split peels a point off the first interval, and a merge must later put it back.

clusterproof check --claims examples/peeling.py --certify --save peeling.json
clusterproof recheck peeling.json --strict --code examples/peeling.py
"""

from typing import NamedTuple

from clusterproof.algorithms import split_rule
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.verify import claim, foil, worst_case
from clusterproof.verify.proving import (
    Function,
    Machine,
    Value,
    below,
    both,
    choose,
    closing_up,
    every,
    learner_theorem,
    prove,
)


@split_rule
def peel(cluster):
    return cluster[:1], cluster[1:]


class State(NamedTuple):
    size: Value  # the number of clusters
    at: Function  # the position of each point's cluster
    peeled: Value  # the number of points that have left the last cluster


class Peeling(Machine[State]):
    @property
    def cut(self):
        """The first point of the second interval."""
        return self.member(1)

    def premises(self):
        sides = every(self.m, lambda x: self.label(x) == choose(x < self.cut, 0, 1))
        two = both(self.k == 2, self.cut > 0, self.cut < self.m, sides)
        return {"the target is two intervals": two}

    # What the learner does

    def holds(self, state, p, x):
        return state.at(x) == p

    def start(self):
        return State(size=1, at=lambda x: 0, peeled=0)

    def split(self, state, p):
        size, at, peeled = state
        return State(size + 1, lambda x: choose(x > peeled, p + 1, at(x)), peeled + 1)

    def merge(self, state, p, q):
        size, at, peeled = state
        return State(size - 1, lambda x: choose(at(x) == q, p, closing_up(q, at(x))), peeled)

    # Why it stops in time

    def invariant(self, state):
        size, at, peeled = state
        return {
            "each point is in a cluster": every(self.m, lambda x: below(at(x), size)),
            "the rest are the last cluster": every(
                self.m, lambda x: (x >= peeled) == (at(x) == size - 1)
            ),
            "peeling stops at the cut": both(peeled >= 0, peeled <= self.cut),
        }

    def rank(self, state):
        """Two requests for each point still to peel, and one for each cluster above two."""
        return 2 * (self.cut - state.peeled) + state.size - 2

    def bound(self):
        return 2 * self.m - 3


THEOREM = learner_theorem(
    "peeling/two-intervals",
    "On two intervals of ⟦m⟧ points, peeling takes at most ⟦2m − 3⟧ requests.",
    model=Peeling,
    learner=peel,
    instances=[intervals(m, k=2) for m in range(2, 7)],
)


@claim(THEOREM.id, THEOREM.statement, verdict="proved", foils=[foil("one fewer", bound="2*m - 4")])
def two_intervals(bound="2*m - 3"):
    """Induction over the requests. As a cross-check, search every run on up to ten points."""
    return prove(THEOREM, searched=worst_case(peel, "intervals", m=range(2, 11), k=2, bound=bound))
