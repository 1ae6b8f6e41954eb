"""Theorem 4: with a default bucket, Cluster-Disjunction takes at most n − k + 1 requests.

The argument is that of Theorem 2. Only points of the default cluster ever lose their last
cluster, so the bucket stays pure, and it stands for that cluster in the count.

Learner: algorithms/learners/disjunctions.py
Claims: verify/claims/statements/disjunctions.py
"""

from collections.abc import Sequence

from clusterproof.algorithms.learners.disjunctions import ClusterDisjunction
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    both,
    choose,
    either,
    every,
    implies,
    negation,
    some,
)
from clusterproof.verify.proofs.machine import closing_up
from clusterproof.verify.proofs.runs import prove_bound
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.theorems.disjunctions import (
    Clusters,
    OverlappingMachine,
    small_data,
)
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, follow


class WithBucket(OverlappingMachine):
    """The last position is the bucket. It is the home of the default cluster, even when empty."""

    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.default = new.constant("default")

    def explained(self) -> Named:
        return self.explained_but_for(self.default)

    def start(self) -> Clusters:
        n, has = self.n, self.has
        return self.state(
            "start",
            size=n + 1,
            holds=lambda i, x: choose(i < n, has(i, x), every(n, lambda v: negation(has(v, x)))),
            home=self.relevant,
        )

    def split(self, state: Clusters, p: Value) -> Clusters:
        """The points that only the deleted cluster held go into the bucket."""
        size, rest, home = super().split(state, p)

        def dropped(x: Value) -> Value:
            return both(state.holds(p, x), negation(_elsewhere(state, p, x)))

        return self.state(
            "refill",
            size=size,
            holds=lambda i, x: either(rest(i, x), both(i == size - 1, dropped(x))),
            home=home,
        )

    def merge(self, state: Clusters, p: Value, q: Value) -> Clusters:
        """A cluster that is merged with the bucket goes into the bucket."""
        return self._joined(state, *_kept_and_gone(state, p, q))

    def invariant(self, state: Clusters) -> Named:
        size, holds, home = state
        return {
            "each point outside the default cluster has a home": both(
                size >= 1, self._housed(home, holds, size - 1)
            ),
            "the bucket lies in the default cluster": every(
                self.m, lambda x: implies(holds(size - 1, x), self.label(x) == self.default)
            ),
            **self.promises(state),
        }

    def at_start(self) -> Named:
        holds, x = self.start().holds, self.point
        own = every(self.n, lambda v: implies(self.has(v, x), holds(v, x)))
        rest = either(holds(self.n, x), some(self.n, lambda v: self.has(v, x)))
        return {"a point is with its variables, or else in the bucket": both(own, rest)}

    def on_split(self, state: Clusters, p: Value) -> Named:
        after, x = self.split(state, p).holds, self.point
        kept = every(
            state.size,
            lambda i: implies(both(state.holds(i, x), i != p), after(closing_up(p, i), x)),
        )
        saved = either(_elsewhere(state, p, x), after(state.size - 2, x))
        return {
            "the cluster is not the bucket": p < state.size - 1,
            "the other clusters keep their points": kept,
            "its own points go into the bucket": implies(state.holds(p, x), saved),
        }

    def on_merge(self, state: Clusters, p: Value, q: Value) -> Named:
        after, x = self.merge(state, p, q).holds, self.point
        kept, gone = _kept_and_gone(state, p, q)

        def moved(i: Value) -> Value:
            return implies(
                state.holds(i, x), after(closing_up(gone, choose(i == gone, kept, i)), x)
            )

        return {"no point is lost": every(state.size, moved)}

    def bound(self) -> Value:
        return self.n - self.k + 1

    def on_any_state(self, proof: Argument, state: Clusters) -> Sequence[Fact]:
        def position(c: Value) -> Value:
            return choose(c == self.default, state.size - 1, state.home(self.member(c)))

        return [self.at_least_k(proof, state.size, position)]

    def _housed(self, home: Function, holds: Function, size: Value) -> Value:
        return every(
            self.m,
            lambda x: either(self.label(x) == self.default, self.at_home(x, home, holds, size)),
        )


def _elsewhere(state: Clusters, p: Value, x: Value) -> Value:
    return some(state.size, lambda j: both(state.holds(j, x), j != p))


def _kept_and_gone(state: Clusters, p: Value, q: Value) -> tuple[Value, Value]:
    into_bucket = q == state.size - 1
    return choose(into_bucket, q, p), choose(into_bucket, p, q)


THEOREM_4 = Theorem(
    "disjunctions/theorem-4",
    lambda proof: prove_bound(proof, WithBucket(proof)),
    statement="For all ⟦n⟧, ⟦k⟧ and data in the extended model, Cluster-Disjunction with a "
    "default bucket takes at most ⟦n − k + 1⟧ requests.",
    small=[{"m": 2, "k": 2, "n": 2, "size": 3}, {"m": 2, "k": 2, "n": 0, "size": 1}],
    tie=lambda deep: follow(WithBucket, ClusterDisjunction(), *small_data(deep, extended=True)),
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)
