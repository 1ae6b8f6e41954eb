"""Conjunctions, by reduction: with N = n^(k−1), at most N − k requests, or N(N + 1)/2 if disjoint.

A point fails the conjunctions of the other k − 1 clusters, so some term of size k − 1 holds of it
and avoids those clusters. So each cluster is a disjunction of terms, of which there are at most N,
and Theorems 2 and 3 apply with the terms as their variables.

Learner: algorithms/learners/conjunctions.py
Claims: verify/claims/statements/conjunctions.py
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

from clusterproof.algorithms import Instance, Learner, Partition
from clusterproof.algorithms.classes.conjunctions import conjunctions
from clusterproof.algorithms.learners import conjunctions as learners
from clusterproof.algorithms.partitions import bits
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.lemmas.terms import Terms, a_term_avoids, terms_are_few
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    every,
    implies,
    negation,
    some,
)
from clusterproof.verify.proofs.machine import Machine, State, closing_up, skipping
from clusterproof.verify.proofs.runs import state_bound
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem, Untied
from clusterproof.verify.proofs.theorems.disjoint import THEOREM_3, DisjointMachine, DisjointState
from clusterproof.verify.proofs.theorems.disjunctions import (
    THEOREM_2,
    Clusters,
    OnDisjunctions,
    OverlappingMachine,
)
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, follow


class OnTerms(OnDisjunctions[State]):
    """A learner for disjunctions, whose variables are the terms of size k − 1.

    `needs(c, v)` says that the conjunction of target cluster c has variable v of the data.
    """

    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.terms = terms = Terms(new)
        self.needs = needs = new.function("needs", 2, sort="Bool")
        self.satisfies = new.define(
            "satisfies", lambda c, x: terms.satisfies(lambda v: needs(c, v), x)
        )
        self.n = terms.count(terms.n, self.k - 1)
        self.has = new.define("term", lambda t, x: terms.holds(terms.n, self.k - 1, t, x))

    @classmethod
    def case(cls, instance: Instance, target: Partition) -> dict[str, Any]:
        """A cluster's conjunction has each variable that all of its points do."""
        rows = instance.data
        shared = [
            [all(column) for column in zip(*(rows[x] for x in xs), strict=True)] for xs in target
        ]
        return super().case(instance, target) | {"needs": lambda c, v: shared[c][v]}

    def premises(self) -> Named:
        return {**Machine.premises(self), **self.explained()}

    def explained(self) -> Named:
        each = every(self.k, self.m, self.is_exact)
        return {"each target cluster is a conjunction": both(self.terms.n >= 0, each)}

    def is_exact(self, c: Value, x: Value) -> Value:
        return self.satisfies(c, x) == (self.label(x) == c)


class Reduced(OnTerms[State]):
    @abstractmethod
    def bound_on(self, variables: Value) -> Value:
        """The bound of the theorem on disjunctions."""

    def bound(self) -> Value:
        return self.bound_on(self.terms.power(self.k - 1))


class OverlappingTerms(Reduced[Clusters], OverlappingMachine):
    def bound_on(self, variables: Value) -> Value:
        return variables - self.k


class DisjointTerms(Reduced[DisjointState], DisjointMachine):
    def bound_on(self, variables: Value) -> Value:
        return variables * (variables + 1) // 2


class OwnTerm:
    """For each point x, a term of some size that holds of x, and of no point of its rivals.

    The rivals are the target clusters `rival(j, x)`, for j below the size.
    """

    def __init__(
        self, proof: Argument, machine: OnTerms[Any], name: str, size: Value, rival: Function
    ) -> None:
        self.proof, self.machine, self.size, self.rival = proof, machine, size, rival
        terms = machine.terms
        self.count, self.holds = terms.count(terms.n, size), partial(terms.holds, terms.n, size)
        self.inside = proof.define(
            f"{name}.inside", lambda j, x, y: machine.satisfies(rival(j, x), y)
        )
        self.suits = proof.define(f"{name}.suits", self._suits)
        self.term, self.chosen = proof.witness(name, self.count, self.suits)

    def is_pure(self, among: Function, place: Function) -> Fact:
        """If `among(x, x)`, then x's term holds of x, and of no y of another cluster with
        `among(x, y)`. The cluster c of each such y must be the rival `place(c, x)`.
        """
        proof, m, label = self.proof, self.machine.m, self.machine.label
        x, y = proof.constant("x"), proof.constant("y")
        term = self.term(x)
        with proof.suppose("⟦x⟧ is a point to describe", both(below(x, m), among(x, x))):
            own = self._exists(x)
            other = both(below(y, m), among(x, y), label(y) != label(x))
            with proof.suppose("⟦y⟧ is in another cluster", other) as point:
                j = place(label(y), x)
                rival = proof.step(
                    "it satisfies a rival's conjunction",
                    both(below(j, self.size), self.inside(j, x, y)),
                )
                missed = proof.step(
                    "so the term does not hold of it",
                    negation(self.holds(term, y)),
                    by=[own, point, rival],
                    only=True,
                )
            pure = every(
                m, lambda y: implies(both(self.holds(term, y), among(x, y)), label(y) == label(x))
            )
            stays = proof.step(
                "the term stays inside the cluster of ⟦x⟧",
                both(below(term, self.count), self.holds(term, x), pure),
                by=[own, missed.for_all(y)],
                only=True,
            )
        return stays.for_all(x)

    def _exists(self, x: Value) -> Fact:
        proof, term = self.proof, self.term(x)
        outside = proof.step(
            "it fails its rivals' conjunctions",
            every(self.size, lambda j: negation(self.inside(j, x, x))),
        )
        avoided = proof.use(
            a_term_avoids,
            size=self.size,
            needs=lambda j, v: self.machine.needs(self.rival(j, x), v),
            inside=lambda j, y: self.inside(j, x, y),
        )
        exists = proof.step(
            "so a term holds of it and avoids them",
            some(self.count, lambda t: self.suits(t, x)),
            by=[outside, avoided],
        )
        return proof.step(
            "its own term does",
            both(below(term, self.count), self._suits(term, x)),
            by=[exists, self.chosen, self.suits],
            only=True,
        )

    def _suits(self, t: Value, x: Value) -> Value:
        def avoids(y: Value) -> Value:
            outside = every(self.size, lambda j: negation(self.inside(j, x, y)))
            return implies(self.holds(t, y), outside)

        return both(self.holds(t, x), every(self.machine.m, avoids))


def by_reduction(proof: Argument, machine: Reduced[Any], theorem: Theorem) -> None:
    terms, k, label = machine.terms, machine.k, machine.label
    own = OwnTerm(proof, machine, "own", k - 1, lambda j, x: skipping(label(x), j))
    machine.relevant = own.term
    run = state_bound(proof, machine)
    proof.foil("no request is ever legal", negation(run.legal(0)))
    proof.foil("there are fewer than ⟦n^(k−1)⟧ terms", machine.n < terms.power(k - 1))

    few = proof.step(
        "there are at most ⟦n^(k−1)⟧ terms",
        both(machine.n >= 0, machine.n <= terms.power(k - 1)),
        by=[proof.use(terms_are_few, r=k - 1)],
    )
    pure = own.is_pure(lambda x, y: True, lambda c, x: closing_up(label(x), c))
    (disjunctions,) = OnDisjunctions.explained(machine).values()
    reduced = proof.step(
        "each target cluster is a disjunction of terms", disjunctions, by=[pure, few]
    )
    cited = proof.use(theorem, n=machine.n, has=machine.has, relevant=machine.relevant)
    low, high = proof.constant("low"), proof.constant("high")
    rises = proof.step(
        "its bound rises with the number of variables",
        implies(both(low >= 0, low <= high), machine.bound_on(low) <= machine.bound_on(high)),
        only=True,
    )
    sizes = {"low": machine.n, "high": terms.power(k - 1)}
    within = proof.instance("so ⟦n^(k−1)⟧ may stand for the number of terms", rises, sizes)
    proof.conclude(by=[proof.premises[0], few, reduced, cited, within], only=True)


def small_data(
    most: int, chosen: Sequence[tuple[int, str]], extended: bool = False
) -> tuple[Iterator[Instance], str]:
    """Every data set up to `most` variables, and some chosen rows with their k; and so in words."""

    def instances() -> Iterator[Instance]:
        for n, k in product(range(1, most + 1), (2, 3)):
            yield from conjunctions(k, n, extended=extended)
        for k, text in chosen:
            rows = [list(map(int, row)) for row in text.split()]
            yield from conjunctions(k, data=rows, extended=extended)

    return (
        instances(),
        f"every data set with ⟦n ≤ {most}⟧ and ⟦2 ≤ k ≤ 3⟧, and {len(chosen)} larger",
    )


def tie(
    model: type[OnTerms[Any]],
    learner: Learner,
    instances: Iterable[Instance],
    scope: str,
    *,
    extended: bool = False,
) -> str:
    """Data with short runs have few terms, so the terms are also compared alone."""
    for n, k in product(range(1, 5), repeat=2):
        _compare_terms(n, k)
    for instance in conjunctions(4, data=_UNIT_ROWS, extended=extended):
        _compare_starts(model, learner, instance)
    return (
        f"{follow(model, learner, instances, scope)} Their terms agree up to ⟦n = k = 4⟧, and "
        "their first proposals on one data set with ⟦k = 4⟧."
    )


def _compare_starts(model: type[OnTerms[Any]], learner: Learner, instance: Instance) -> None:
    """With many clusters, the runs are too many to follow."""
    machine = model(Symbols(model.case(instance, next(iter(instance.targets)))))
    state, points = machine.start(), range(instance.m)
    modelled = [[x for x in points if machine.holds(state, p, x)] for p in range(state.size)]
    if list(map(sorted, learner.propose(learner.start(instance)))) != modelled:
        raise Untied(f"the first proposals differ on the data {instance.data}")


def _compare_terms(n: int, k: int) -> None:
    """On the whole cube, where terms with different variables have different points."""
    rows = list(product((0, 1), repeat=n))
    terms = Terms(Symbols({"n": n, "has": lambda v, x: 0 <= v < n and rows[x][v] == 1}))
    points = range(len(rows))
    modelled = tuple(
        bits(x for x in points if terms.holds(n, k - 1, t, x)) for t in range(terms.count(n, k - 1))
    )
    if learners.terms(Instance(len(rows), [[points]], rows), k) != modelled:
        raise Untied(f"the terms differ at n={n} k={k}")


_UNIT_ROWS = [[int(x == v) for v in range(4)] for x in range(4)]

_LARGER = ((2, "11011 11101 11110 01011 01110 10011 10110"), (3, "0011 0101 0110 1011"))
"""Rows on which both merges and splits are made, for k = 2 and for k = 3."""

SMALL = [{"m": 2, "k": 2, "n": 3}, {"m": 3, "k": 3, "n": 2}]

OVERLAPPING = Theorem(
    "conjunctions/overlapping",
    lambda proof: by_reduction(proof, OverlappingTerms(proof), THEOREM_2),
    statement="For all ⟦n⟧, ⟦k⟧ and data, Cluster-Disjunction on the terms of size ⟦k − 1⟧ "
    "clusters ⟦k⟧ monotone conjunctions within ⟦n^(k−1) − k⟧ requests.",
    small=SMALL,
    tie=lambda _: tie(OverlappingTerms, learners.ClusterConjunction(), *small_data(3, _LARGER)),
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)

DISJOINT = Theorem(
    "conjunctions/disjoint",
    lambda proof: by_reduction(proof, DisjointTerms(proof), THEOREM_3),
    statement="For all ⟦n⟧, ⟦k⟧ and data, with ⟦N = n^(k−1)⟧, Disjoint-Disjunction on the terms "
    "of size ⟦k − 1⟧ proposes partitions, and clusters ⟦k⟧ monotone conjunctions within "
    "⟦N(N + 1)/2⟧ requests.",
    small=SMALL,
    tie=lambda _: tie(DisjointTerms, learners.DisjointConjunction(), *small_data(3, _LARGER)),
    trusted=(MODEL_TRUSTED, SOLVERS_TRUSTED),
)
