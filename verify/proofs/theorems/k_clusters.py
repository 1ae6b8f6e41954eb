"""Single linkage that stops at k clusters is scale-invariant and consistent, but not rich.

The pairs are sorted by distance, ties by their number, and read until n − k of them have joined two
clusters. Each join removes a cluster, so k are left, and the function is not rich.

The pairs that were read lie inside clusters, and come before all pairs between clusters. That is
still so after a scaling or a consistent change. So the new run either reads them all, and the old
output refines the new; or it reads no pair between clusters, and the new refines the old. Both have
k clusters, so they are equal.

Claims: verify/claims/statements/single_link.py
"""

from functools import partial
from typing import Any

from clusterproof.algorithms.functions import linkage
from clusterproof.verify.proofs.argument import Argument, Fact, lemma
from clusterproof.verify.proofs.lemmas import count_at_most_one, sum_at_least
from clusterproof.verify.proofs.lemmas.components import (
    Links,
    clusters,
    finest,
    joins_remove_clusters,
    names_by_least,
    refinement_with_no_more_clusters,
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
    negation,
)
from clusterproof.verify.proofs.pairs import (
    TRUSTED,
    Pairs,
    matrix,
    one_cluster,
    points,
    refines_by_pairs,
    require_output,
    singletons,
    small_distances,
)
from clusterproof.verify.proofs.symbols import Named, Symbols, table
from clusterproof.verify.proofs.theorem import Theorem
from clusterproof.verify.proofs.tie import require


class Setting(Pairs):
    def __init__(self, new: Symbols) -> None:
        super().__init__(new)
        self.k = new.constant("k")

    def premises(self) -> Named:
        return {**super().premises(), "⟦1 ≤ k ≤ n⟧": both(self.k >= 1, self.k <= self.n)}


class Run:
    """The function on the distances d. Pair p is read at time `place(p)`; `order` undoes that."""

    def __init__(self, new: Symbols, s: Setting, name: str) -> None:
        self.s, self.d = s, new.function(name, sort="Real")
        self.order = order = new.function(f"{name}.order")
        self.place = new.function(f"{name}.place")
        links = Links(lambda t: s.first(order(t)), lambda t: s.second(order(t)), lambda t: True)
        self.links, self.labels = links, links.labels(new, f"f.{name}")
        self.joins = links.joins(new, f"{name}.joins", self.labels)
        self.clusters = clusters(new, f"{name}.clusters", self.labels)
        # `read(j)` pairs are read, if j are on offer.
        self.read = new.recursive(
            f"{name}.read",
            lambda: 0,
            lambda read, j: choose(self.joins(read()) < s.n - s.k, read() + 1, read()),
        )
        self.stop = self.read(s.m)
        self.label, self.names = partial(self.labels, self.stop), self.clusters.at(self.stop)

    def precedes(self, p: Value, q: Value) -> Value:
        return either(self.d(p) < self.d(q), both(self.d(p) == self.d(q), p < q))

    def lists_the_pairs(self) -> Value:
        def undoes(f: Function, g: Function) -> Value:
            return every(self.s.m, lambda i: both(below(g(i), self.s.m), f(g(i)) == i))

        return both(undoes(self.order, self.place), undoes(self.place, self.order))

    def is_sorted(self) -> Value:
        m, place = self.s.m, self.place
        return every(m, m, lambda p, q: implies(self.precedes(p, q), place(p) < place(q)))

    def has_k_clusters(self) -> Value:
        s = self.s
        counted = self.names(s.n) == s.k
        return both(below(self.stop, s.m + 1), names_by_least(s.n, self.label), counted)

    def is_finest(self, proof: Argument, other: Function) -> Fact:
        return proof.use(
            finest, **self.links._asdict(), m=self.stop, labels=self.labels, other=other
        )

    def stops_at_k(self, proof: Argument) -> Fact:
        own = {"order": self.order, "place": self.place, "read": self.read}
        own |= {"joins": self.joins, "clusters": self.clusters}
        values = {f"d.{name}": value for name, value in own.items()}
        return proof.use(k_are_left, **values, **{"f.d": self.labels})


@lemma
def k_are_left(proof: Argument) -> None:
    s, j = Setting(proof), proof.constant("j")
    f, wanted = Run(proof, s, "d"), s.n - s.k
    listed, in_range = (proof.premise(*each) for each in s.premises().items())
    ordered = proof.premise("the order lists the pairs", f.lists_the_pairs())
    proof.goal("the output has ⟦k⟧ clusters", f.has_k_clusters())

    def on_course(j: Value) -> Value:
        read, made = f.read(j), f.joins(f.read(j))
        return both(below(read, j + 1), made <= wanted, either(made == wanted, read == j))

    reading = proof.step(
        "pairs are read until there are enough joins",
        implies(j >= 0, on_course(j)),
        by=[f.read, f.joins],
        induction=j,
    )
    ended = proof.step(
        "at the end there are just enough, or all pairs are read",
        on_course(s.m),
        by=[proof.instance("so it is with all on offer", reading, {"j": s.m})],
    )
    removed = proof.use(
        joins_remove_clusters,
        **f.links._asdict(),
        m=f.stop,
        labels=f.labels,
        joins=f.joins,
        clusters=f.clusters,
    )
    counted = proof.step(
        "each join has removed a cluster",
        both(names_by_least(s.n, f.label), f.names(s.n) == s.n - f.joins(f.stop)),
        by=[removed, ended, listed, ordered, in_range],
        only=True,
    )
    with proof.suppose("all pairs are read", f.stop == s.m) as exhausted:
        inside = proof.step(
            "each is inside a cluster",
            every(s.m, lambda p: s.inside(f.label, p)),
            by=[exhausted, listed, ordered, f.is_finest(proof, f.label)],
            only=True,
        )
        whole = proof.use(refines_by_pairs, fine=one_cluster, coarse=f.label)
        one = proof.step(
            "so there is only one",
            f.names(s.n) <= 1,
            by=[inside, listed, whole, proof.use(count_at_most_one, total=f.names)],
            only=True,
        )
    proof.conclude(by=[ended, counted, one, in_range], only=True)


def _argument(proof: Argument) -> None:
    s, factor = Setting(proof), proof.constant("factor", sort="Real")
    f, changed = Run(proof, s, "d"), Run(proof, s, "changed")
    listed, _ = (proof.premise(*each) for each in s.premises().items())
    ordered = proof.premise(
        "each order lists the pairs", both(f.lists_the_pairs(), changed.lists_the_pairs())
    )
    by_distance = proof.premise(
        "they are sorted by distance, and ties by their number",
        both(f.is_sorted(), changed.is_sorted()),
    )
    multiple = s.is_multiple(changed.d, factor, f.d)
    change = s.is_consistent_change(changed.d, f.d, f.label)
    allowed, stays = either(multiple, change), s.alike(f.label, changed.label)
    not_one, not_singletons = (negation(s.alike(f.label, p)) for p in (one_cluster, singletons))
    not_rich = both(implies(s.k > 1, not_one), implies(s.k < s.n, not_singletons))
    proof.goal(
        "it is scale-invariant and consistent, and misses one cluster if ⟦k > 1⟧, and singletons "
        "if ⟦k < n⟧",
        both(implies(allowed, stays), not_rich),
    )
    proof.foil("no change matters", stays)
    proof.foil("no change is a scaling", negation(multiple))
    proof.foil("no consistent change is possible", negation(change))
    proof.foil("it misses both for every ⟦k⟧", both(not_one, not_singletons))

    sizes = proof.step(
        "both outputs have ⟦k⟧ clusters",
        both(f.has_k_clusters(), changed.has_k_clusters()),
        by=[f.stops_at_k(proof), changed.stops_at_k(proof)],
    )
    counts = [
        proof.use(count_at_most_one, total=f.names),
        proof.use(sum_at_least["Int"], total=f.names, least=1),
    ]
    missed = proof.step("so it is not rich", not_rich, by=[sizes, *counts], only=True)

    stops = both(below(f.stop, s.m + 1), below(changed.stop, s.m + 1))
    stops = proof.step("both runs stop in time", stops, by=[sizes], only=True)
    finer, coarser = f.is_finest(proof, changed.label), changed.is_finest(proof, f.label)
    kept = proof.step(
        "the pairs that a run reads are inside its clusters",
        both(_keeps_read(f, f.label), _keeps_read(changed, changed.label)),
        by=[finer, coarser, stops, listed, ordered],
        only=True,
    )
    p, q = proof.constant("p"), proof.constant("q")
    was_read = both(below(p, s.m), f.place(p) < f.stop)
    between = both(below(q, s.m), negation(s.inside(f.label, q)))
    with proof.suppose("the change is a scaling, or consistent", allowed) as is_allowed:
        with proof.suppose(
            "pair ⟦p⟧ was read, and ⟦q⟧ is between clusters", both(was_read, between)
        ) as these:
            first = proof.step(
                "⟦p⟧ is inside a cluster, and precedes ⟦q⟧",
                both(s.inside(f.label, p), f.precedes(p, q)),
                by=[these, kept, by_distance],
                only=True,
            )
            scaled = both(factor > 0, *(changed.d(x) == factor * f.d(x) for x in (p, q)))
            moved = proof.step(
                "both are scaled, or ⟦p⟧ shrinks and ⟦q⟧ grows",
                either(scaled, both(changed.d(p) <= f.d(p), changed.d(q) >= f.d(q))),
                by=[these, first, is_allowed],
                only=True,
            )
            still = proof.step(
                "so it still precedes it", changed.precedes(p, q), by=[first, moved], only=True
            )
            sooner = proof.step(
                "and is read sooner",
                changed.place(p) < changed.place(q),
                by=[these, still, by_distance],
                only=True,
            )
        crossed = proof.step(
            "the new run reads all that the old did, or nothing between its clusters",
            either(_keeps_read(f, changed.label), _keeps_read(changed, f.label)),
            by=[sooner.for_all(p, q), kept],
            only=True,
        )
        nested = proof.step(
            "so one output refines the other",
            either(s.refines(f.label, changed.label), s.refines(changed.label, f.label)),
            by=[crossed, finer, coarser, stops, listed, ordered],
            only=True,
        )
        equal = proof.step(
            "with as many clusters, they are equal",
            stays,
            by=[
                nested,
                sizes,
                _equal_if_finer(proof, f, changed),
                _equal_if_finer(proof, changed, f),
            ],
            only=True,
        )
    proof.conclude(by=[equal, missed], only=True)


def _keeps_read(f: Run, label: Function) -> Value:
    """Each pair that a run reads is inside a cluster of a partition."""
    return every(f.s.m, lambda p: implies(f.place(p) < f.stop, f.s.inside(label, p)))


def _equal_if_finer(proof: Argument, fine: Run, coarse: Run) -> Fact:
    return proof.use(
        refinement_with_no_more_clusters,
        fine=fine.label,
        coarse=coarse.label,
        fine_names=fine.names,
        coarse_names=coarse.names,
    )


def _reading(name: str, order: list[int]) -> dict[str, Any]:
    """The values of a `Run` that reads the pairs in this order."""
    place = [order.index(p) for p in range(len(order))]
    return {f"{name}.order": table(order), f"{name}.place": table(place)}


def _tie(deep: bool) -> str:
    most, cases = 5 if deep else 4, 0
    for n in range(1, most + 1):
        for k in range(1, n + 1):
            s = Setting(Symbols({**points(n), "k": k}))
            require(s.premises())
            for d in small_distances(n):
                cases, rows = cases + 1, matrix(n, d)
                f = Run(Symbols({"d": d, **_reading("d", sorted(range(s.m), key=d))}), s, "d")
                require({"the pairs are sorted": both(f.lists_the_pairs(), f.is_sorted())})
                require_output(linkage.single_linkage(rows, k), f.label, rows)
    return (
        f"The model gives the function's own output on all {cases:,} inputs with a few values, "
        f"⟦n ≤ {most}⟧ and any ⟦k⟧."
    )


K_CLUSTERS = Theorem(
    "single-link/k-clusters",
    _argument,
    statement="For all ⟦1 ≤ k ≤ n⟧, single linkage that stops at ⟦k⟧ clusters, with ties going to "
    "the earlier pair, is scale-invariant and consistent. If ⟦n ≥ 2⟧, it is not rich.",
    small=[
        {"n": 2, "m": 0},
        {"n": 2, "m": 1},
        {**points(3), "k": 2, **_reading("d", [0, 1, 2]), **_reading("changed", [1, 0, 2])},
    ],
    tie=_tie,
    trusted=TRUSTED,
)
