"""Start from singletons, and join the clusters at the two ends of one link after another."""

from functools import partial
from typing import NamedTuple

from clusterproof.verify.proofs.argument import Argument, lemma
from clusterproof.verify.proofs.lemmas.sums import (
    sum_at_least,
    sum_at_most,
    sum_is_strictly_monotone,
    sum_with_one_change,
)
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
)
from clusterproof.verify.proofs.symbols import Sum, Symbols


class Links(NamedTuple):
    """Pair t is of the points first(t) and second(t), and is a link if linked(t)."""

    first: Function
    second: Function
    linked: Function

    def joined(self, label: Function, t: Value, x: Value) -> Value:
        """The label of x once pair t is read. Two clusters that join take the lesser label."""
        a, b = label(self.first(t)), label(self.second(t))
        moves = both(self.linked(t), either(label(x) == a, label(x) == b))
        return choose(moves, choose(a < b, a, b), label(x))

    def labels(self, new: Symbols, name: str) -> Function:
        """`labels(t, x)` is the label of x after t pairs."""
        return new.recursive(name, lambda x: x, self.joined, arity=2)

    def joins(self, new: Symbols, name: str, labels: Function) -> Sum:
        """How many of the first pairs have joined two clusters."""
        return new.count(
            name,
            lambda t: both(self.linked(t), labels(t, self.first(t)) != labels(t, self.second(t))),
        )

    def are_kept(self, m: Value, label: Function) -> Value:
        """No link among the first m pairs lies between two clusters of a partition."""
        return every(
            m, lambda t: implies(self.linked(t), label(self.first(t)) == label(self.second(t)))
        )


def names_by_least(n: Value, label: Function) -> Value:
    """Each label is the least point of its cluster."""
    return every(n, lambda x: both(below(label(x), x + 1), label(label(x)) == label(x)))


def clusters(new: Symbols, name: str, labels: Function) -> Sum:
    """`clusters(n, t)` is their number after t pairs: each counts at the point that names it."""
    return new.count(name, lambda x, t: labels(t, x) == x)


class _Run:
    """What the lemmas share: m pairs of n points, and what the last of them does."""

    def __init__(self, proof: Argument) -> None:
        self.n, self.m = n, m = proof.constant("n"), proof.constant("m")
        first, second = proof.function("first"), proof.function("second")
        self.links = Links(first, second, proof.function("linked", sort="Bool"))
        self.labels = self.links.labels(proof, "labels")
        self.now, self.before = partial(self.labels, m), partial(self.labels, m - 1)
        of_points = every(m, lambda t: both(below(first(t), n), below(second(t), n)))
        proof.premise("the pairs are of points", of_points)
        after = every(n, lambda x: self.now(x) == self.links.joined(self.before, m - 1, x))
        self.unfolded = proof.step(
            "the last pair is read",
            choose(m <= 0, every(n, lambda x: self.now(x) == x), after),
            by=[self.labels],
            only=True,
        )


@lemma
def finest(proof: Argument) -> None:
    run, other = _Run(proof), proof.function("other")
    n, m, links, now = run.n, run.m, run.links, run.now
    refines = every(n, n, lambda x, y: implies(now(x) == now(y), other(x) == other(y)))
    own, least = links.are_kept(m, now), implies(links.are_kept(m, other), refines)
    proof.goal("the result is the finest partition that keeps the links", both(own, least))

    kept = proof.step("it keeps them", own, by=[run.unfolded], induction=m)
    finer = proof.step("it refines any other that does", least, by=[run.unfolded], induction=m)
    proof.conclude(by=[kept, finer], only=True)


@lemma
def joins_remove_clusters(proof: Argument) -> None:
    run = _Run(proof)
    n, m, links, now, before = run.n, run.m, run.links, run.now, run.before
    joins, number = links.joins(proof, "joins", run.labels), clusters(proof, "clusters", run.labels)
    proof.premise("the number of points is not negative", n >= 0)
    named, counted = names_by_least(n, now), number(n, m) == n - joins(m)
    proof.goal("least points name the clusters, and each join removes one", both(named, counted))

    names = proof.step("least points name the clusters", named, by=[run.unfolded], induction=m)
    with proof.suppose("no pair is read", m <= 0):
        each = [
            proof.use(sum_at_least["Int"], total=number.at(m), least=1),
            proof.use(sum_at_most["Int"], total=number.at(m), most=1),
        ]
        none = proof.step("nothing is joined", joins(m) == 0, by=[joins])
        start = proof.step("each point is a cluster", counted, by=[run.unfolded, *each, none])
    with proof.suppose("a pair is read", m > 0):
        a, b = before(links.first(m - 1)), before(links.second(m - 1))
        lost, joined = choose(a < b, b, a), joins.term(m - 1)
        old, new = number.at(m - 1), number.at(m)
        others = every(n, lambda x: implies(x != lost, new.term(x) == old.term(x)))
        one_name = proof.step(
            "a join takes just the greater name out of use",
            both(below(lost, n), old.term(lost) - new.term(lost) == joined, others),
            by=[run.unfolded, proof.instance("they did so before it", names, {"m": m - 1})],
        )
        changed = proof.use(sum_with_one_change["Int"], at=lost, old=old, new=new)
        one_more = proof.step("it is counted", joins(m) == joins(m - 1) + joined, by=[joins])
        kept = proof.step(
            "so clusters and joins keep their sum",
            new(n) + joins(m) == old(n) + joins(m - 1),
            by=[one_name, changed, one_more],
            only=True,
        )
    total = proof.step("that sum is n", counted, by=[start, kept], induction=m)
    proof.conclude(by=[names, total], only=True)


@lemma
def refinement_with_no_more_clusters(proof: Argument) -> None:
    n, fine, coarse = proof.constant("n"), proof.function("fine"), proof.function("coarse")
    many = proof.count("fine_names", lambda x: fine(x) == x)
    few = proof.count("coarse_names", lambda x: coarse(x) == x)
    refines = every(n, n, lambda x, y: implies(fine(x) == fine(y), coarse(x) == coarse(y)))
    named = both(names_by_least(n, fine), names_by_least(n, coarse))
    least = proof.premise("least points name the clusters", named)
    proof.premise("one partition refines the other", refines)
    no_more = proof.premise("it has no more clusters", many(n) <= few(n))
    proof.goal("they are equal", every(n, lambda x: fine(x) == coarse(x)))

    near = proof.step(
        "a point's fine name is in its coarse cluster",
        every(n, lambda x: coarse(fine(x)) == coarse(x)),
    )
    subset = proof.step(
        "so each coarse name is a fine name",
        every(n, lambda x: few.term(x) <= many.term(x)),
        by=[least, near],
        only=True,
    )
    same = proof.step(
        "and there are no others",
        every(n, lambda x: implies(fine(x) == x, coarse(x) == x)),
        by=[subset, no_more, proof.use(sum_is_strictly_monotone["Int"], small=few, large=many)],
        only=True,
    )
    proof.conclude(by=[least, near, same], only=True)
