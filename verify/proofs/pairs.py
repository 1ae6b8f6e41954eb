"""Kleinberg's axioms, for a function that reads the distances pair by pair in a fixed order.

A distance function takes the number of a pair, so it is symmetric. A partition is a labelling,
which takes a point.
"""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from clusterproof.algorithms.functions.arithmetic import Rows
from clusterproof.algorithms.partitions import Partition, from_labels
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.argument import Argument, lemma
from clusterproof.verify.proofs.logic import Function, Value, below, both, choose, every, implies
from clusterproof.verify.proofs.symbols import Named, Symbols, table
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Untied

TRUSTED = (
    "That the model is the function at every size. The two are compared on small inputs with "
    "ties, whenever the proof is checked.",
    "That the formulas say what the axioms do. They are a few lines of verify/proofs/pairs.py.",
    SOLVERS_TRUSTED,
)


class Pairs:
    """The m pairs of n points. Pair p is first(p) < second(p), and `number` finds p from them."""

    def __init__(self, new: Symbols) -> None:
        self.n, self.m = new.constant("n"), new.constant("m")
        self.first, self.second = new.function("first"), new.function("second")
        self.number = new.function("number", 2)

    def are_of_points(self) -> Value:
        def of_points(p: Value) -> Value:
            i, j = self.first(p), self.second(p)
            return both(below(i, j), j < self.n, self.number(i, j) == p)

        return both(self.m >= 0, every(self.m, of_points))

    def has(self, i: Value, j: Value) -> Value:
        p = self.number(i, j)
        return both(below(p, self.m), self.first(p) == i, self.second(p) == j)

    def are_all(self) -> Value:
        return every(self.n, self.n, lambda i, j: implies(i < j, self.has(i, j)))

    def premises(self) -> Named:
        return {"each pair of points is listed once": both(self.are_of_points(), self.are_all())}

    # Partitions

    def inside(self, label: Function, p: Value) -> Value:
        return label(self.first(p)) == label(self.second(p))

    def refines(self, fine: Function, coarse: Function) -> Value:
        return every(
            self.n, self.n, lambda x, y: implies(fine(x) == fine(y), coarse(x) == coarse(y))
        )

    def alike(self, a: Function, b: Function) -> Value:
        return both(self.refines(a, b), self.refines(b, a))

    # Distances

    def is_distance(self, d: Function) -> Value:
        return every(self.m, lambda p: d(p) > 0)

    def is_multiple(self, changed: Function, factor: Value, d: Function) -> Value:
        return both(factor > 0, every(self.m, lambda p: changed(p) == factor * d(p)))

    def is_consistent_change(self, changed: Function, d: Function, label: Function) -> Value:
        """Distances only shrink inside the clusters of `label`, and only grow between them."""
        return every(
            self.m,
            lambda p: choose(self.inside(label, p), changed(p) <= d(p), changed(p) >= d(p)),
        )

    def forcing(self, label: Function, inside: Value, between: Value) -> Function:
        """One distance inside the clusters of a partition, and another between them."""
        return lambda p: choose(self.inside(label, p), inside, between)


def singletons(x: Value) -> Value:
    return x


def one_cluster(x: Value) -> Value:
    return 0


@lemma
def refines_by_pairs(proof: Argument) -> None:
    pairs, fine, coarse = Pairs(proof), proof.function("fine"), proof.function("coarse")
    listed = proof.premise("every two points are one of the pairs", pairs.are_all())
    kept = proof.premise(
        "a pair inside a fine cluster is inside a coarse one",
        every(pairs.m, lambda p: implies(pairs.inside(fine, p), pairs.inside(coarse, p))),
    )
    proof.goal("the one partition refines the other", pairs.refines(fine, coarse))
    i, j = proof.constant("i"), proof.constant("j")
    with proof.suppose("⟦i < j⟧ are points", both(below(i, j), j < pairs.n)) as points:
        found = proof.step("they are a pair", pairs.has(i, j), by=[points, listed], only=True)
        follows = implies(fine(i) == fine(j), coarse(i) == coarse(j))
        here = proof.step("so it holds of them", follows, by=[found, kept], only=True)
    proof.conclude(by=[here.for_all(i, j)], only=True)


# Real cases, for the ties and the guards


def points(n: int) -> dict[str, Any]:
    """The values of `Pairs` for n points, in the order in which the code reads the pairs."""
    pairs = list(combinations(range(n), 2))
    numbers = {pair: p for p, pair in enumerate(pairs)}
    return {
        "n": n,
        "m": len(pairs),
        "first": table([i for i, _ in pairs]),
        "second": table([j for _, j in pairs]),
        "number": lambda i, j: numbers.get((i, j), -1),
    }


def small_distances(n: int) -> Iterator[Function]:
    """Every way to give the pairs a few values. So few make ties common."""
    for values in product((2, 3, 4) if n <= 3 else (2, 4), repeat=n * (n - 1) // 2):
        yield table(values)


def matrix(n: int, d: Function) -> Rows:
    rows = [[0] * n for _ in range(n)]
    for p, (i, j) in enumerate(combinations(range(n), 2)):
        rows[i][j] = rows[j][i] = d(p)
    return rows


def require_output(output: Partition, label: Function, rows: Rows) -> None:
    tick()
    if output != (modelled := from_labels(map(label, range(len(rows))))):
        shown = "; ".join(" ".join(map(str, row)) for row in rows)
        raise Untied(f"on the distances {shown} the function gives {output}, the model {modelled}")
