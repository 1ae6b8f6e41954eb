"""Each built-in axiom, and whether the real function breaks one or reaches some partitions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, product
from typing import Any, NamedTuple

from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.kernel.inputs import (
    Rows,
    coincide,
    exact,
    matrix,
    require_input,
    restricted,
)

Clusters = tuple[tuple[int, ...], ...]
"""Each is sorted, and so is the whole."""

Move = tuple[tuple[int, ...], int | None]
"""The points of a second call, and its k."""

RERUNS = 50
"""How often to call a function that is said to vary, before believing that it does not."""


class Output(NamedTuple):
    clusters: Clusters
    overwrote_input: bool


class Function(NamedTuple):
    """`run` takes an input and the k to ask for."""

    name: str
    run: Callable[[Rows, int | None], Output]
    k: int | None
    form: str
    domain: str


class Change(NamedTuple):
    """Row i of both matrices is point `points[i]` of the first input, which gave `clusters`."""

    before: Any
    after: Any
    clusters: Clusters
    points: tuple[int, ...]
    k: int | None
    changed_k: int | None
    similarities: bool

    @property
    def everyone(self) -> tuple[int, ...]:
        return tuple(range(sum(map(len, self.clusters))))

    @property
    def pairs(self) -> Iterator[tuple[int, int]]:
        return combinations(range(len(self.points)), 2)

    @property
    def values(self) -> dict[tuple[int, int], tuple[Any, Any]]:
        """Each pair's old and new value, ready for exact arithmetic."""
        return {(i, j): (exact(self.before[i][j]), exact(self.after[i][j])) for i, j in self.pairs}

    @property
    def together(self) -> set[tuple[int, int]]:
        """The pairs of rows whose points shared a cluster."""
        label = {x: number for number, cluster in enumerate(self.clusters) for x in cluster}
        return {(i, j) for i, j in self.pairs if label[self.points[i]] == label[self.points[j]]}


# Which points and which k the second call may have.


def _same_points(c: Change) -> bool:
    return c.points == c.everyone and c.changed_k == c.k


def _reordered(c: Change) -> bool:
    return tuple(sorted(c.points)) == c.everyone and c.changed_k == c.k


def _some_clusters(c: Change) -> bool:
    chosen = [cluster for cluster in c.clusters if cluster[0] in c.points]
    whole = list(c.points) == sorted(x for cluster in chosen for x in cluster)
    return whole and len(chosen) < len(c.clusters) and c.changed_k == (c.k and len(chosen))


def _larger_k(c: Change) -> bool:
    n = len(c.everyone)
    return c.points == c.everyone and (c.k or n) < (c.changed_k or 0) <= n


def _one_copy(c: Change) -> bool:
    in_order = tuple(dict.fromkeys(c.points)) == c.everyone
    return in_order and len(c.points) == len(c.everyone) + 1 and c.changed_k == c.k


def _moves(clusters: Clusters, k: int | None) -> Iterator[Move]:
    """All that the above admit, but for orders: a swap and a rotation generate the rest."""
    everyone = tuple(range(n := sum(map(len, clusters))))
    for size in range(1, n + 1):
        yield from product(combinations(everyone, size), {k, *range(1, size + 1)})
    for x, place in combinations(range(n + 1), 2):
        yield (*everyone[:place], x, *everyone[place:]), k
    yield from (((1, 0, *everyone[2:]), k), ((*everyone[1:], 0), k))


# How the distances may change: conditions that must all hold, of fractions or of unknowns.


def _scaled(c: Change) -> Iterator[Any]:
    old_total, new_total = map(sum, zip((0, 0), *c.values.values(), strict=True))
    yield (old_total > 0) == (new_total > 0)
    yield from (new * old_total == old * new_total for old, new in c.values.values())


def _sharpened(c: Change, inside: bool = True, between: bool = True) -> Iterator[Any]:
    """Pairs inside a cluster may close up, and pairs between two may part, if that is allowed."""
    together = c.together
    for pair, (old, new) in c.values.items():
        if not (inside if pair in together else between):
            yield new == old
        else:
            yield new <= old if (pair in together) != c.similarities else new >= old


def _ranked_alike(c: Change) -> Iterator[Any]:
    values = list(c.values.values())
    known = all(isinstance(old, Fraction) for old, _ in values)  # then neighbours suffice
    for (a, x), (b, y) in pairwise(sorted(values)) if known else combinations(values, 2):
        yield from ((a < b) == (x < y), (b < a) == (y < x))


# What must then hold of the new clusters.


def _joined(clusters: Clusters) -> set[tuple[int, int]]:
    return {pair for cluster in clusters for pair in combinations(cluster, 2)}


def _same(c: Change, clusters: Clusters) -> bool:
    return _joined(clusters) == c.together


def _refined(c: Change, clusters: Clusters) -> bool:
    return _joined(clusters) <= c.together


def _copies_together(c: Change, clusters: Clusters) -> bool:
    return {(i, j) for i, j in c.pairs if c.points[i] == c.points[j]} <= _joined(clusters)


class Rule(NamedTuple):
    """An axiom about a change. Without `allows`, each point keeps its values."""

    admits: Callable[[Change], bool] = _same_points
    allows: Callable[[Change], Iterable[Any]] | None = None
    holds: Callable[[Change, Clusters], bool] = _same
    reruns: bool = False
    """Whether chance, or writing to the input, breaks it too."""
    moves: Callable[[Clusters, int | None], Iterable[Move]] = _moves
    """Those of these that it admits must decide it."""


RULES = {
    "scale-invariance": Rule(allows=_scaled),
    "consistency": Rule(allows=_sharpened),
    "inner-consistency": Rule(allows=partial(_sharpened, between=False)),
    "outer-consistency": Rule(allows=partial(_sharpened, inside=False)),
    "refinement-consistency": Rule(allows=_sharpened, holds=_refined),
    "order-invariance": Rule(allows=_ranked_alike),
    "locality": Rule(_some_clusters),
    "refinement-confined": Rule(_larger_k, holds=_refined),
    "permutation-invariance": Rule(_reordered),
    "duplicates-together": Rule(_one_copy, holds=_copies_together),
    "determinism": Rule(reruns=True),
}

RICHNESS: dict[str, Callable[[int, int | None], set[Clusters]]] = {
    "richness": lambda n, k: _partitions(n),
    "k-richness": lambda n, k: {p for p in _partitions(n) if k in (None, len(p))},
}
"""The partitions of n points that a function with this k must reach."""


def breach(
    rule: Rule, function: Function, x: Rows, y: Rows, points: Sequence[int], k: int | None
) -> tuple[Output, Output]:
    """The outputs on x, and on y with this k, if they break the rule. Row i of y is `points[i]`."""
    form = function.form
    for rows in (x, y):
        require_input(rows, form, function.domain)
    if len(points) != len(y) or not set(points) <= set(range(len(x))):
        raise Wrong("the rows of the changed input are not points of the first")
    moved = restricted(x, points, form)
    before, after = matrix(moved, form), matrix(y, form)
    for _ in range(RERUNS if rule.reruns else 1):
        first = function.run(x, function.k)
        change = Change(
            before, after, first.clusters, tuple(points), function.k, k, form == "similarities"
        )
        if not (rule.admits(change) and all(rule.allows(change) if rule.allows else [moved == y])):
            raise Wrong("the axiom does not allow this change")
        if function.domain != "nonnegative" and _collapses(change):
            raise Wrong("the change takes a positive value to zero")
        second = function.run(y, k)
        if (rule.reruns and second.overwrote_input) or not rule.holds(change, second.clusters):
            return first, second
    raise Wrong(f"{function.name} does not break the axiom as stored")


def require_distinct(function: Function, x: Rows) -> None:
    if function.domain != "nonnegative" and coincide(x, function.form):
        raise Wrong("two points of a stored input coincide")


def require_reached(function: Function, x: Rows, clusters: Clusters) -> None:
    require_input(x, function.form, function.domain)
    require_distinct(function, x)
    if function.run(x, function.k).clusters != clusters:
        raise Wrong(f"the stored input does not give the clusters {list(map(list, clusters))}")


def _collapses(c: Change) -> bool:
    rows = range(len(c.points))
    return any(c.before[i][j] and not c.after[i][j] for i in rows for j in rows)


def _partitions(n: int) -> set[Clusters]:
    """Each point in turn joins a cluster, or starts one."""
    found: set[Clusters] = {()}
    for x in range(n):
        joined = {(*p[:i], (*p[i], x), *p[i + 1 :]) for p in found for i in range(len(p))}
        found = joined | {(*p, (x,)) for p in found}
    return found
