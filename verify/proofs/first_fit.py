"""What Generic-Clustering and the halving learner share: each point joins the first cluster that
enough targets keep pure with it. So each cluster is pure for many targets, and no union of two is.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import NamedTuple

from clusterproof.verify.proofs.argument import Argument, Fact, Reason
from clusterproof.verify.proofs.lemmas.products import product_is_monotone
from clusterproof.verify.proofs.lemmas.sums import sum_is_additive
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
    real,
    some,
)
from clusterproof.verify.proofs.symbols import Named, Symbols
from clusterproof.verify.proofs.version_spaces import VersionSpaces, counted, is_pure


class FirstFit(ABC):
    """A run of `rounds` requests. In round r, point x goes to cluster `home(r, x)`.

    Points are numbered in the order in which they are taken, and clusters as they are begun.
    """

    def __init__(self, new: Symbols) -> None:
        self.n, self.m, self.rounds = map(new.constant, ("n", "m", "rounds"))
        m, label, home = self.m, new.function("label", 2), new.function("home", 2)
        self.label, self.home = label, home

        def union(t: Value, r: Value, x: Value, p: Value, q: Value) -> Value:
            """Whether target t has clusters p and q pure together, as they are before point x."""
            return is_pure(
                m,
                partial(label, t),
                lambda y: both(y < x, either(home(r, y) == p, home(r, y) == q)),
            )

        def grown(t: Value, r: Value, x: Value, p: Value) -> Value:
            """Whether it has cluster p pure with point x added."""
            return is_pure(
                m, partial(label, t), lambda y: either(y == x, both(y < x, home(r, y) == p))
            )

        self.union, self.grown = new.define("union", union), new.define("grown", grown)
        self.is_begun = new.define(
            "is_begun", lambda r, x, p: some(m, lambda y: both(y < x, home(r, y) == p))
        )
        run = self.run = VersionSpaces(
            new,
            self.n,
            lambda t, r, p, q: self.union(t, r, m, p, q),
            new.function("first"),
            new.function("second"),
        )
        self.pure = new.count(
            "pure", lambda t, r, x, p, q: both(run.remains(r, t), self.union(t, r, x, p, q))
        )
        self.fit = new.count(
            "fit", lambda t, r, x, p: both(run.remains(r, t), self.grown(t, r, x, p))
        )

    @abstractmethod
    def is_enough(self, r: Value, targets: Value) -> Value:
        """Whether a point may join a cluster, if this many targets keep the two pure."""

    @abstractmethod
    def stays_open(self, r: Value, targets: Value) -> Value:
        """Whether a cluster that is pure for this many targets may take more points."""

    def fails(self, r: int) -> bool:
        """On a real case, whether the learner halts with failure in round r."""
        return False

    def is_open(self, r: Value, x: Value, p: Value) -> Value:
        return self.stays_open(r, self.pure(self.n, r, x, p, p))

    def takes(self, r: Value, x: Value, p: Value) -> Value:
        return both(self.is_open(r, x, p), self.is_enough(r, self.fit(self.n, r, x, p)))

    def is_placed(self, r: Value, x: Value) -> Value:
        home = self.home(r, x)
        passed = every(self.m, lambda p: implies(p < home, negation(self.takes(r, x, p))))
        return both(below(home, self.m), self.takes(r, x, home), passed)

    def names_clusters(self, r: Value) -> Value:
        first, second = self.run.first(r), self.run.second(r)
        return both(
            below(first, second + 1), *(self.is_begun(r, self.m, p) for p in (first, second))
        )

    def premises(self) -> Named:
        return {
            "each point joins the first cluster that takes it": every(
                self.rounds + 1, self.m, self.is_placed
            ),
            "each request names clusters of the proposal": every(self.rounds, self.names_clusters),
        }


class Clusters(NamedTuple):
    """What holds of any clusters p and q before point x, in round r."""

    are_pure: Fact
    are_apart: Fact


def prove_clusters(proof: Argument, model: FirstFit, placed: Fact) -> Clusters:
    r, x, y, p, q = map(proof.constant, "rxypq")
    n, m, home, pure, fit = model.n, model.m, model.home, model.pure, model.fit
    step, definitions = partial(proof.step, only=True), [model.union, model.grown]
    with proof.suppose("x is reached in round r", both(below(r, model.rounds + 1), x <= m)) as now:
        cluster = pure.at(r, x, p, p)
        with proof.suppose("the last point joined p", home(r, x - 1) == p) as case:
            was = fit.at(r, x - 1, p)
            joined = counted(
                proof, "p is pure if it fitted", n, was, cluster, by=[case, *definitions]
            )
        with proof.suppose("the last point went elsewhere", home(r, x - 1) != p) as case:
            was = pure.at(r, x - 1, p, p)
            same = counted(proof, "p is pure if it was", n, was, cluster, by=[case, model.union])
        last = step(
            "the last point was taken",
            implies(x > 0, model.takes(r, x - 1, home(r, x - 1))),
            by=[placed, now],
        )
        begun = step(
            "a cluster is begun by a point",
            implies(
                model.is_begun(r, x, p),
                both(x > 0, either(home(r, x - 1) == p, model.is_begun(r, x - 1, p))),
            ),
            by=[model.is_begun],
        )
        are_pure = step(
            "each cluster is pure for enough targets",
            implies(model.is_begun(r, x, p), model.is_enough(r, cluster(n))),
            by=[now, joined, same, last, begun],
            induction=x,
        )

        union = pure.at(r, x, p, q)
        part = counted(proof, "p is pure if the union is", n, union, cluster, by=[model.union])
        apart = both(
            union(n) <= cluster(n),
            negation(both(model.is_open(r, x, p), model.is_enough(r, union(n)))),
        )
        passes = both(below(y, x), home(r, y) == q, below(p, q))
        with proof.suppose("point y joined q, after p", passes) as case:
            by: list[Reason] = [now, case, *definitions]
            known = [
                step("p did not take y", negation(model.takes(r, y, p)), by=[placed, now, case]),
                counted(proof, "y fitted p if the union is pure", n, union, fit.at(r, y, p), by=by),
                counted(proof, "p was pure if it is", n, cluster, pure.at(r, y, p, p), by=by),
            ]
            refused = step("p is closed, or too few keep the union", apart, by=[part, *known])
        are_apart = step(
            "so it is for any two clusters",
            implies(both(below(p, q), model.is_begun(r, x, q)), apart),
            by=[now, refused.for_all(y), model.is_begun],
        )
    return Clusters(are_pure, are_apart)


def prove_request(proof: Argument, model: FirstFit, clusters: Clusters, named: Fact) -> list[Fact]:
    """What request r keeps: the targets with a cluster impure, or those with a union pure."""
    r, t, run, n = proof.constant("r"), proof.constant("t"), model.run, model.n
    p, q = run.first(r), run.second(r)
    step, pure = partial(proof.step, only=True), model.pure.at(r, model.m, p, q)
    before, after = run.space.at(r), run.space.at(r + 1)
    with proof.suppose("request r is made", below(r, model.rounds)) as made:
        with proof.suppose("it is a split", p == q) as case:
            parted = before.term(t) == after.term(t) + pure.term(t)
            each = step("it removes those that have it pure", parted, by=[made, case, run.remains])
            added = proof.use(sum_is_additive["Int"], whole=before, left=after, right=pure)
            split = step("so many go", before(n) == after(n) + pure(n), by=[each.for_all(t), added])
        with proof.suppose("it is a merge", p != q) as case:
            by: list[Reason] = [made, case, run.remains]
            merge = counted(proof, "it keeps those that have it pure", n, after, pure, by=by)
        names = step("it names clusters", model.names_clusters(r), by=[named, made])
    at = {"x": model.m, "p": p}
    return [
        split,
        merge,
        names,
        proof.instance("so is the one named", clusters.are_pure, at),
        proof.instance("so it is for those named", clusters.are_apart, at | {"q": q}),
    ]


def is_short(proof: Argument, model: FirstFit, ratio: Value) -> Value:
    """If one target allows all the requests, then n · ratio^rounds ≥ 1."""
    legal = both(model.rounds >= 0, model.run.is_legal_up_to(model.rounds))
    return implies(legal, _geometric(proof, model, ratio)(model.rounds) >= 1)


def prove_short(proof: Argument, model: FirstFit, ratio: Value, shrinks: Fact, *by: Fact) -> Fact:
    """`shrinks` says that request r keeps at most that ratio of the targets."""
    r, run, bound = proof.constant("r"), model.run, _geometric(proof, model, ratio)
    step = partial(proof.step, only=True)
    unfolded = bound(r) == choose(r <= 0, real(model.n), ratio * bound(r - 1))
    before = real(run.size(r - 1))
    bounded = step(
        "the version space shrinks geometrically",
        implies(both(model.n >= 0, below(r, model.rounds + 1)), real(run.size(r)) <= bound(r)),
        by=[
            run.starts_full(proof),
            step("the next bound", unfolded, by=[bound]),
            proof.instance("so did the last", shrinks, {"r": r - 1}),
            proof.use(product_is_monotone, factor=ratio, small=before, large=bound(r - 1)),
            *by,
        ],
        induction=r,
    )
    return step(
        "one target is left at the end",
        is_short(proof, model, ratio),
        by=[
            proof.instance("so it does to the end", bounded, {"r": model.rounds}),
            run.is_legal_if_not_empty(proof, model.rounds),
        ],
    )


def _geometric(proof: Argument, model: FirstFit, ratio: Value) -> Function:
    """n · ratio^r, as a function of r."""
    return proof.recursive(
        "geometric", lambda: real(model.n), lambda before, j: ratio * before(), sort="Real"
    )
