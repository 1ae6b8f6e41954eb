"""Ternary search for the cut between two intervals: at most ⌈log₃(m − 1)⌉ requests if m ≥ 3.

Claims: verify/claims/statements/optimal_intervals.py
Proof: verify/proofs/theorems/ternary.py
"""

from typing import NamedTuple

from clusterproof.algorithms.classes.intervals import cut_at
from clusterproof.algorithms.errors import BadInput
from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.model import Merge, Proposal, Request, Split


class Candidates(NamedTuple):
    """If there is a second interval, it begins at one of the points `low` to `high` − 1."""

    m: int
    low: int
    high: int


class TernaryIntervals:
    """Cut off a third of the candidates at each end, for at most two intervals.

    A split names the third that holds the cut. Merging the middle with one end says that the
    cut, if there is one, is in the other end. Merging both ends says that there is none.
    """

    def start(self, instance: Instance) -> Candidates:
        if instance.k > 2:
            raise BadInput(f"ternary-intervals learns at most two intervals, but k={instance.k}")
        return Candidates(instance.m, 1, instance.m)

    def propose(self, state: Candidates) -> Proposal:
        return cut_at(_cuts(state), state.m)

    def update(self, state: Candidates, request: Request) -> Candidates:
        (m, low, high), cuts = state, _cuts(state)
        match request, cuts:
            case Split(i), _:
                return Candidates(m, [low, *(cut + 1 for cut in cuts)][i], [*cuts, high][i])
            case Merge(0, 1), [_, right]:
                return Candidates(m, right, high)
            case Merge(1, 2), [left, _]:
                return Candidates(m, low, left + 1)
        return Candidates(m, low, low)


def _cuts(state: Candidates) -> list[int]:
    _, low, high = state
    if high - low <= 3:
        # The middle one of three is tested by being proposed, which is free if it is right.
        return [(low + high) // 2] if high > low else []
    third = -(-(high - low) // 3)
    return [low + third - 1, high - third]
