"""Linking the pairs within a limit, as `_within` in algorithms/functions/linkage.py does it.

The pairs are read in order, and each that is within the limit joins two clusters. That the result
is the finest partition with no link between its clusters is the lemma `finest`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any

from clusterproof.algorithms.partitions import Partition, all_partitions, labels_of
from clusterproof.verify.proofs.argument import Argument, Fact, Reason, lemma
from clusterproof.verify.proofs.lemmas.components import Links, finest
from clusterproof.verify.proofs.lemmas.least import argmin, first_least
from clusterproof.verify.proofs.logic import Function, Value, below, both, every, implies
from clusterproof.verify.proofs.pairs import (
    Pairs,
    matrix,
    points,
    refines_by_pairs,
    require_output,
    small_distances,
)
from clusterproof.verify.proofs.symbols import Symbols, table
from clusterproof.verify.proofs.tie import require


class Linkage:
    """The function on the distances d. Its output is the labelling `label`."""

    def __init__(self, new: Symbols, pairs: Pairs, name: str, d: Function, limit: Value) -> None:
        self.pairs, self.d, self.limit = pairs, d, limit
        self.links = Links(pairs.first, pairs.second, lambda p: d(p) <= limit)
        self.labels = self.links.labels(new, f"f.{name}")
        self.label = partial(self.labels, pairs.m)

    def reaches(self, wanted: Function) -> Value:
        return both(self.pairs.is_distance(self.d), self.pairs.alike(self.label, wanted))

    def is_finest(self, proof: Argument, other: Function) -> Fact:
        """The output keeps each link inside a cluster, and refines `other` if that does too."""
        return proof.use(finest, linked=self.links.linked, labels=self.labels, other=other)

    def gives(self, proof: Argument, name: str, wanted: Function, by: Iterable[Reason]) -> Fact:
        """The output is `wanted`, since `by` shows that the links are just the pairs inside it."""
        links = self.links
        inside = proof.use(links_inside, linked=links.linked, labels=self.labels, wanted=wanted)
        return proof.step(name, self.reaches(wanted), by=[inside, *by])

    def agrees(self, proof: Argument, name: str, other: "Linkage", by: Iterable[Reason]) -> Fact:
        """The outputs are equal, since `by` shows that `other` only adds links inside clusters."""
        more = proof.use(
            more_links_inside,
            linked=self.links.linked,
            labels=self.labels,
            more=other.links.linked,
            after=other.labels,
        )
        return proof.step(name, self.pairs.alike(self.label, other.label), by=[more, *by])


class Rule(Pairs, ABC):
    """A rule that sets the limit. `f(name, d)` is its function on the distances d."""

    f: Callable[[str, Function], Any]

    @abstractmethod
    def towards(self, wanted: Function) -> Function:
        """The distances with which the proof reaches a partition."""

    def inputs(self) -> Iterator[Function]:
        """On a real case, the distances for the tie."""
        yield from small_distances(self.n)
        yield from (self.towards(table(labels_of(each))) for each in all_partitions(self.n))


def tie_rule(
    rule: Callable[[Symbols], Rule],
    function: Callable[..., Partition],
    sizes: range,
    **parameter: Iterable[Value],
) -> str:
    """Compare a rule with the function, at these values of their one parameter."""
    ((name, values),), cases = parameter.items(), 0
    for n, value in product(sizes, values):
        s = rule(Symbols({**points(n), name: value}))
        require(s.premises())
        for d in s.inputs():
            cases, rows = cases + 1, matrix(n, d)
            require_output(function(rows, **{name: value}), s.f("d", d).label, rows)
    return (
        f"The model gives the function's own output on {cases:,} inputs with ⟦n ≤ {sizes[-1]}⟧: "
        "those that the proof builds, and all with a few values, some of them just at the limit."
    )


class RelativeLinkage(Linkage):
    """The limit is α times the least distance, or times the greatest."""

    def __init__(
        self, new: Symbols, pairs: Pairs, name: str, d: Function, *, greatest: bool
    ) -> None:
        self.alpha = new.constant("alpha", sort="Real")
        self._key: Function = (lambda p: 0 - d(p)) if greatest else d
        self._best = argmin(new, f"{name}.{'farthest' if greatest else 'nearest'}", self._key)
        self.extreme = self._best(pairs.m)
        limit = new.define(f"{name}.limit", lambda: self.alpha * d(self.extreme))()
        super().__init__(new, pairs, name, d, limit)

    def is_extreme(self, proof: Argument) -> Fact:
        """If there is a pair, `extreme` is one at the least distance, or at the greatest."""
        return proof.use(first_least, n=self.pairs.m, value=self._key, best=self._best)

    def is_scale_invariant(
        self, proof: Argument, changed: "RelativeLinkage", factor: Value, by: Iterable[Fact]
    ) -> Fact:
        """`by` shows that there is a pair, and that both extremes are extreme."""
        pairs, d, p = self.pairs, self.d, proof.constant("p")
        a, b = self.extreme, changed.extreme
        multiple = pairs.is_multiple(changed.d, factor, d)
        with proof.suppose("the change multiplies each distance by a factor", multiple) as scaled:
            rivals = proof.step(
                "each extreme pair is as good as the other",
                both(
                    both(factor > 0, changed.d(a) == factor * d(a), changed.d(b) == factor * d(b)),
                    both(self._key(a) <= self._key(b), changed._key(b) <= changed._key(a)),
                ),
                by=[scaled, *by],
                only=True,
            )
            limit = proof.step(
                "so the limit has the factor too",
                changed.limit == factor * self.limit,
                by=[rivals, self.limit.head, changed.limit.head],
                only=True,
            )
            with proof.suppose("⟦p⟧ is a pair", below(p, pairs.m)) as pair:
                here = both(factor > 0, changed.d(p) == factor * d(p))
                here = proof.step("so has its distance", here, by=[scaled, pair], only=True)
                same = changed.links.linked(p) == self.links.linked(p)
                same = proof.step(
                    "it is a link in both or neither", same, by=[here, limit], only=True
                )
            kept = self.is_finest(proof, self.label)
            return self.agrees(proof, "so the clusters stay", changed, [same.for_all(p), kept])


def _any_links(proof: Argument, pairs: Pairs, linked: str, labels: str) -> tuple[Links, Function]:
    links = Links(pairs.first, pairs.second, proof.function(linked, sort="Bool"))
    return links, links.labels(proof, labels)


@lemma
def links_inside(proof: Argument) -> None:
    pairs, wanted = Pairs(proof), proof.function("wanted")
    links, labels = _any_links(proof, pairs, "linked", "labels")
    label = partial(labels, pairs.m)
    for name, premise in pairs.premises().items():
        proof.premise(name, premise)
    just = every(pairs.m, lambda p: links.linked(p) == pairs.inside(wanted, p))
    proof.premise("the links are just the pairs inside a partition", just)
    proof.goal("it is the output", pairs.alike(label, wanted))
    finer = proof.use(finest, other=wanted)
    proof.conclude(by=[finer, proof.use(refines_by_pairs, fine=wanted, coarse=label)])


@lemma
def more_links_inside(proof: Argument) -> None:
    pairs = Pairs(proof)
    links, labels = _any_links(proof, pairs, "linked", "labels")
    more, after = _any_links(proof, pairs, "more", "after")
    old, new = partial(labels, pairs.m), partial(after, pairs.m)
    proof.premise("each pair is of two points", pairs.are_of_points())
    proof.premise(
        "no link goes", every(pairs.m, lambda p: implies(links.linked(p), more.linked(p)))
    )
    proof.premise("none comes between clusters", more.are_kept(pairs.m, old))
    proof.goal("the clusters stay", pairs.alike(old, new))
    finer = proof.use(finest, other=new)
    proof.conclude(by=[finer, proof.use(finest, linked=more.linked, labels=after, other=old)])
