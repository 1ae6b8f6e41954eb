"""Checks for users' own test suites. The Hypothesis strategies are in `testing.strategies`."""

from clusterproof.verify.axioms.trials import assert_keeps
from clusterproof.verify.testing.assertions import assert_axioms, assert_bound, assert_holds
from clusterproof.verify.testing.decorator import for_each_axiom
from clusterproof.verify.testing.failures import Refuted, Undecided

__all__ = [
    "Refuted",
    "Undecided",
    "assert_axioms",
    "assert_bound",
    "assert_holds",
    "assert_keeps",
    "for_each_axiom",
]
