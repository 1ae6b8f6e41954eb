"""Theorem 5: Extended-Cluster-Conjunctions ends correctly within n^(2k−3) requests.

The default cluster is a disjunction of the A ≤ n^(k−1) outer terms, so none of its points ever
falls into the bucket. There each other cluster is a disjunction of the B ≤ n^(k−2) inner terms.
A request removes an inner cluster, or an outer one, after which there are at most B inner ones.
Neither level ever runs out, so there are at most AB requests.

Learner: algorithms/learners/conjunctions.py
Claims: verify/claims/statements/conjunctions.py
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.learners.conjunctions import ClusterConjunction
from clusterproof.verify.proofs.argument import Argument, Fact, lemma
from clusterproof.verify.proofs.lemmas.terms import Terms, power_of_sum, terms_are_few
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
    negation,
    some,
)
from clusterproof.verify.proofs.machine import closing_up, skipping
from clusterproof.verify.proofs.runs import prove_bound, state_bound
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.theorems.conjunctions import (
    SMALL,
    OnTerms,
    OwnTerm,
    small_data,
    tie,
)
from clusterproof.verify.proofs.theorems.disjunctions import OnDisjunctions
from clusterproof.verify.proofs.tie import MODEL_TRUSTED

_NOWHERE = -1
"""The heir of a cluster that is deleted, and not merged."""


class Levels(NamedTuple):
    size: Value
    outer: Value
    """The clusters before this position are outer, and the rest are inner."""
    holds: Function
    bucket: Function
    shared: Function
    """`shared(p, x)` says that an outer cluster other than p holds x. Keeping it in the state
    spares the solvers a quantifier inside another."""
    home: Function
    """A ghost: a pure cluster that holds the point, if it is a default one or in the bucket."""


class TwoLevels(OnDisjunctions[Levels]):
    """The learner on any terms: `n` outer ones `has`, and `inner` inner ones `inner_has`.

    `relevant(x)` is an outer term if x is in the default cluster, and else an inner one.
    """

    shape = Levels
    field_by_field = True

    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.default = new.constant("default")
        self.inner, self.inner_has = self.inner_terms()

    def inner_terms(self) -> tuple[Value, Function]:
        return self.new.constant("inner"), self.new.function("inner_has", 2, sort="Bool")

    def explained(self) -> Named:
        m, label, default, relevant = self.m, self.label, self.default, self.relevant

        def outer_term(x: Value) -> Value:
            return implies(label(x) == default, self.at_home(x, relevant, self.has, self.n))

        def in_rest(t: Value, y: Value) -> Value:
            return both(self.inner_has(t, y), label(y) != default)

        def inner_term(x: Value) -> Value:
            return implies(label(x) != default, self.at_home(x, relevant, in_rest, self.inner))

        return {
            "the default cluster is a disjunction of outer terms": both(
                below(default, self.k), every(m, outer_term)
            ),
            "among the other points, each cluster is one of inner terms": both(
                self.inner >= 1, every(m, inner_term)
            ),
        }

    def arbitrary(self) -> Levels:
        constant, function = self.new.constant, self.new.function
        return Levels(
            size=constant("size"),
            outer=constant("outer"),
            holds=function("holds", 2, sort="Bool"),
            bucket=function("bucket", sort="Bool"),
            shared=function("shared", 2, sort="Bool"),
            home=function("home"),
        )

    def holds(self, state: Levels, p: Value, x: Value) -> Value:
        return state.holds(p, x)

    def start(self) -> Levels:
        bucket = self.new.define("bucket@start", lambda x: _in_none(self.n, self.has, x))
        size, outer, holds, _, shared, home = self._restarted(
            self.n, self.has, bucket, self.relevant
        )
        return self.state(
            "start", size=size, outer=outer, holds=holds, bucket=bucket, shared=shared, home=home
        )

    def split(self, state: Levels, p: Value) -> Levels:
        return self._without("split", state, p, _NOWHERE)

    def merge(self, state: Levels, p: Value, q: Value) -> Levels:
        return self._without("merge", state, *_gone_and_heir(state, p, q))

    def invariant(self, state: Levels) -> Named:
        size, outer, holds, bucket, shared, home = state
        m = self.m

        def outer_home(x: Value) -> Value:
            return implies(self.label(x) == self.default, self.at_home(x, home, holds, outer))

        return {
            "the bucket is what the outer clusters leave": every(
                m, lambda x: bucket(x) == _in_none(outer, holds, x)
            ),
            "the shared points are those that another outer cluster holds": every(
                outer, m, lambda p, x: shared(p, x) == _in_another(outer, holds, p, x)
            ),
            "each point of the default cluster has an outer home": every(m, outer_home),
            "each point in the bucket has an inner home": every(
                m, lambda x: implies(bucket(x), self.at_home(x, home, holds, size))
            ),
            "the inner clusters lie in the bucket": every(
                size, m, lambda i, x: implies(both(i >= outer, holds(i, x)), bucket(x))
            ),
            "neither level runs out": both(outer >= 1, outer < size, size <= outer + self.inner),
        }

    def rank(self, state: Levels) -> Value:
        return (state.outer - 1) * self.inner + state.size - state.outer

    def bound(self) -> Value:
        return self.n * self.inner

    def promises(self, state: Levels) -> Named:
        correct = every(state.size, lambda p: self._is_correct(state, p))
        ends = implies(both(self.is_over(state), below(self.point, self.m)), correct)
        return {**super().promises(state), "it is the target once no request is legal": ends}

    def at_start(self) -> Named:
        return self._default_stays(self.start())

    def on_split(self, state: Levels, p: Value) -> Named:
        return self._on_removal(state, self.split(state, p), p, _NOWHERE)

    def on_merge(self, state: Levels, p: Value, q: Value) -> Named:
        return self._on_removal(state, self.merge(state, p, q), *_gone_and_heir(state, p, q))

    def on_any_state(self, proof: Argument, state: Levels) -> Sequence[Fact]:
        x, y, p, q = self.point, *map(proof.constant, "ypq")
        size, holds, label = state.size, state.holds, self.label
        (covers,) = super().promises(state).values()
        covered = proof.step("a point is in an outer cluster, or has an inner home", covers)
        with proof.suppose("no request is legal", self.is_over(state)) as over:
            here = both(below(p, size), below(x, self.m), holds(p, x))
            with proof.suppose("cluster ⟦p⟧ holds the point", here) as first:
                there = both(below(q, size), below(y, self.m), holds(q, y))
                with proof.suppose("cluster ⟦q⟧ holds ⟦y⟧", there) as second:
                    same = proof.step(
                        "the two share a cluster just if they do in the target",
                        (p == q) == (label(x) == label(y)),
                        by=[over, first, second],
                        only=True,
                    )
                each = proof.instance("⟦y⟧ is in some cluster", covered, {"point": y})
                correct = proof.step(
                    "so cluster ⟦p⟧ is the point's target cluster",
                    self._is_correct(state, p),
                    by=[first, same.for_all(q, y), each.for_all(y)],
                    only=True,
                )
        return [covered, correct.for_all(p)]

    def _without(self, step: str, state: Levels, gone: Value, heir: Value) -> Levels:
        """One cluster goes, and its points go to its heir, if it has one. The inner level
        restarts if that changes the bucket."""
        define, outer = self.new.define, choose(gone < state.outer, state.outer - 1, state.outer)

        def remains(i: Value, x: Value) -> Value:
            was = skipping(gone, i)
            return either(state.holds(was, x), both(was == heir, state.holds(gone, x)))

        def home(x: Value) -> Value:
            return closing_up(gone, choose(state.home(x) == gone, heir, state.home(x)))

        def is_dropped(x: Value) -> Value:
            deleted = both(gone < state.outer, heir == _NOWHERE)
            return both(deleted, state.holds(gone, x), negation(state.shared(gone, x)))

        def bucket(x: Value) -> Value:
            return either(state.bucket(x), dropped(x))

        def shared(p: Value, x: Value) -> Value:
            def elsewhere(i: Value) -> Value:
                to = choose(i == gone, heir, i)
                return both(state.holds(i, x), to != _NOWHERE, to != skipping(gone, p))

            return some(state.outer, elsewhere)

        rest, dropped = define(f"rest@{step}", remains), define(f"dropped@{step}", is_dropped)
        grown = define(f"grown@{step}", lambda: some(self.m, lambda x: dropped(x)))()
        fresh = self._restarted(outer, rest, bucket, home)
        return self.state(
            step,
            size=choose(grown, fresh.size, state.size - 1),
            outer=outer,
            holds=lambda i, x: choose(grown, fresh.holds(i, x), rest(i, x)),
            bucket=bucket,
            shared=shared,
            home=lambda x: choose(grown, fresh.home(x), home(x)),
        )

    def _restarted(self, outer: Value, holds: Function, bucket: Function, home: Function) -> Levels:
        """These outer clusters, and then the part of each inner term that is in the bucket."""
        return Levels(
            size=outer + self.inner,
            outer=outer,
            holds=lambda i, x: choose(
                i < outer, holds(i, x), both(self.inner_has(i - outer, x), bucket(x))
            ),
            bucket=bucket,
            shared=lambda p, x: _in_another(outer, holds, p, x),
            home=lambda x: choose(self.label(x) == self.default, home(x), outer + self.relevant(x)),
        )

    def _on_removal(self, state: Levels, after: Levels, gone: Value, heir: Value) -> Named:
        m = self.m

        def is_kept(x: Value) -> Value:
            has_home = either(self.label(x) == self.default, state.bucket(x))
            return implies(both(has_home, state.home(x) == gone), heir != _NOWHERE)

        def moves(i: Value, x: Value) -> Value:
            to = choose(i == gone, heir, i)
            kept = both(state.holds(i, x), to != _NOWHERE)
            return implies(
                kept, both(after.holds(closing_up(gone, to), x), negation(after.bucket(x)))
            )

        same = every(m, lambda x: after.bucket(x) == state.bucket(x))
        return {
            "no home is deleted": every(m, is_kept),
            "an outer cluster that is not deleted keeps its points": every(state.outer, m, moves),
            "only deleting an outer cluster changes the bucket": either(
                both(gone < state.outer, heir == _NOWHERE), same
            ),
            **self._default_stays(after),
        }

    def _default_stays(self, state: Levels) -> Named:
        def is_outside(x: Value) -> Value:
            return implies(self.label(x) == self.default, negation(state.bucket(x)))

        return {
            "the default cluster stays out of the bucket": every(self.m, is_outside),
            "an outer cluster is left": both(
                negation(state.bucket(self.member(self.default))), state.outer >= 1
            ),
        }

    def is_over(self, state: Levels) -> Value:
        """Whether no request is legal."""
        return both(
            every(state.size, lambda p: negation(self.may_split(state, p))),
            every(state.size, state.size, lambda p, q: negation(self.may_merge(state, p, q))),
        )

    def _is_correct(self, state: Levels, p: Value) -> Value:
        """If cluster p holds the point, it is the point's target cluster, and no other holds it."""
        holds, label, x = state.holds, self.label, self.point
        whole = every(self.m, lambda y: holds(p, y) == (label(y) == label(x)))
        alone = every(state.size, lambda q: implies(holds(q, x), q == p))
        return implies(holds(p, x), both(whole, alone))


def _in_none(size: Value, holds: Function, x: Value) -> Value:
    return every(size, lambda i: negation(holds(i, x)))


def _in_another(size: Value, holds: Function, p: Value, x: Value) -> Value:
    return some(size, lambda i: both(holds(i, x), i != p))


def _gone_and_heir(state: Levels, p: Value, q: Value) -> tuple[Value, Value]:
    """A merge of an outer cluster with an inner one deletes the outer one."""
    across = both(p < state.outer, q >= state.outer)
    return choose(across, p, q), choose(across, _NOWHERE, p)


@lemma
def two_levels(proof: Argument) -> None:
    prove_bound(proof, TwoLevels(proof))


class ExtendedTerms(OnTerms[Levels], TwoLevels):
    """The outer terms have size k − 1, and the inner ones k − 2."""

    @classmethod
    def case(cls, instance: Instance, target: Partition) -> dict[str, Any]:
        """The default cluster is the one that is no conjunction, or else the first."""
        values = super().case(instance, target)
        machine, points = cls(Symbols(values)), range(instance.m)
        odd = (c for c in range(len(target)) if not all(machine.is_exact(c, x) for x in points))
        return values | {"default": next(odd, 0)}

    def inner_terms(self) -> tuple[Value, Function]:
        terms, size = Terms(self.new), self.k - 2
        inner = self.new.define("inner_term", lambda t, x: terms.holds(terms.n, size, t, x))
        return terms.count(terms.n, size), inner

    def explained(self) -> Named:
        each = every(self.k, self.m, lambda c, x: either(c == self.default, self.is_exact(c, x)))
        return {
            "⟦k ≥ 2⟧, and one of the clusters is the default": both(
                self.k >= 2, below(self.default, self.k)
            ),
            "each other cluster is a conjunction": both(self.terms.n >= 0, each),
        }

    def bound(self) -> Value:
        return self.terms.power(2 * self.k - 3)


def _theorem_5(proof: Argument) -> None:
    machine = ExtendedTerms(proof)
    k, label, default, power = machine.k, machine.label, machine.default, machine.terms.power

    def rest(x: Value) -> Value:
        """The number of x's cluster, with the default one left out."""
        return closing_up(default, label(x))

    outer = OwnTerm(proof, machine, "own", k - 1, lambda j, x: skipping(default, j))
    inner = OwnTerm(
        proof, machine, "own_inner", k - 2, lambda j, x: skipping(default, skipping(rest(x), j))
    )
    machine.relevant = proof.define(
        "term_of", lambda x: choose(label(x) == default, outer.term(x), inner.term(x))
    )
    run = state_bound(proof, machine)
    proof.foil("no request is ever legal", negation(run.legal(0)))
    proof.foil("the first proposal is never accepted", negation(machine.is_over(run.at(0))))
    proof.foil(
        "there are fewer than ⟦n^(2k−3)⟧ pairs of terms", TwoLevels.bound(machine) < machine.bound()
    )

    outer_pure = outer.is_pure(
        lambda x, y: label(x) == default, lambda c, x: closing_up(default, c)
    )
    inner_pure = inner.is_pure(
        lambda x, y: both(label(x) != default, label(y) != default),
        lambda c, x: closing_up(rest(x), closing_up(default, c)),
    )
    x = machine.member(skipping(default, 0))
    other = proof.step(
        "some point is outside the default cluster", both(below(x, machine.m), label(x) != default)
    )
    described = [
        proof.step(name, formula, by=by)
        for (name, formula), by in zip(
            TwoLevels.explained(machine).items(), ([outer_pure], [inner_pure, other]), strict=True
        )
    ]
    cited = proof.use(
        two_levels,
        n=machine.n,
        has=machine.has,
        inner=machine.inner,
        inner_has=machine.inner_has,
        relevant=machine.relevant,
    )

    counted = [proof.use(terms_are_few, r=size) for size in (k - 1, k - 2)]
    sizes = proof.step("the sizes are natural", both(machine.terms.n >= 0, k >= 2))
    few = proof.step(
        "there are at most ⟦n^(k−1) · n^(k−2)⟧ pairs of an outer and an inner term",
        machine.n * machine.inner <= power(k - 1) * power(k - 2),
        by=[sizes, *counted],
        only=True,
    )
    within = proof.step(
        "that is ⟦n^(2k−3)⟧",
        machine.n * machine.inner <= machine.bound(),
        by=[sizes, few, proof.use(power_of_sum, a=k - 1, b=k - 2)],
        only=True,
    )
    proof.conclude(by=[proof.premises[0], *described, cited, within], only=True)


def _small_data(deep: bool) -> tuple[Iterator[Instance], str]:
    """With three variables, runs are too many to follow on every data set."""
    chosen = [*_EACH_REQUEST, *([(3, "001 010 011 100 101")] if deep else [])]
    return small_data(2, chosen, extended=True)


_EACH_REQUEST = (
    (2, "011 101 110 100"),
    (3, "001 010 011 101"),
    (3, "000 001 010"),
    (3, "000 001 110"),
)
"""On these rows each kind of request is made, and each way to delete an outer cluster occurs both
with and without a restart. On the last, outer clusters merge after the inner ones have changed."""

THEOREM_5 = Theorem(
    "conjunctions/theorem-5",
    _theorem_5,
    statement="For all ⟦n⟧, ⟦k ≥ 2⟧ and data in the extended model, Extended-Cluster-Conjunctions "
    "takes at most ⟦n^(2k−3)⟧ requests, and proposes the target when no request is legal.",
    small=[*SMALL, {"m": 1, "k": 1, "n": 1}],
    tie=lambda deep: tie(ExtendedTerms, ClusterConjunction(), *_small_data(deep), extended=True),
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)
