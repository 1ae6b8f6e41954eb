"""What an axiom is: the changes that it allows, and what must then hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from itertools import combinations, product
from random import Random
from typing import Any

from clusterproof.algorithms.axioms.moves import Move, Moves
from clusterproof.algorithms.errors import BadInput
from clusterproof.algorithms.partitions import Partition, all_partitions

Pair = tuple[int, int]


@dataclass(frozen=True)
class Change:
    """Two square arrays, indexed by pairs, and the clusters that the function gave on the first.

    All three number the points as the changed input does: its row i is point `points[i]`.
    """

    before: Any
    after: Any
    clusters: Partition
    points: tuple[int, ...]
    similarities: bool = False

    @property
    def pairs(self) -> Iterator[Pair]:
        return combinations(range(len(self.points)), 2)

    @property
    def inside(self) -> Iterator[Pair]:
        """The pairs of points that share a cluster."""
        return (pair for cluster in self.clusters for pair in combinations(cluster, 2))

    @property
    def between(self) -> Iterator[Pair]:
        """The other pairs."""
        return (pair for a, b in combinations(self.clusters, 2) for pair in product(a, b))

    def stays(self, pair: Pair) -> Any:
        return self.after[pair] == self.before[pair]

    def no_farther(self, pair: Pair) -> Any:
        """Whether a distance weakly shrinks, or a similarity weakly grows."""
        old, new = self.before[pair], self.after[pair]
        return new >= old if self.similarities else new <= old

    def no_closer(self, pair: Pair) -> Any:
        old, new = self.before[pair], self.after[pair]
        return new <= old if self.similarities else new >= old


def same_clusters(change: Change, clusters: Partition) -> bool:
    return clusters == change.clusters


@dataclass(frozen=True)
class Axiom:
    """After any change that `allows` accepts, the new clusters must satisfy `holds`.

    `allows(change)` returns a truth value, or an array or iterable of them that must all be true.
    Without it the distances stay. `sample(change, random)` gives a matrix to try as `after`.
    """

    name: str
    summary: str = ""
    _: KW_ONLY
    allows: Callable[[Change], Any] | None = None
    holds: Callable[[Change, Partition], bool] = same_clusters
    sample: Callable[[Change, Random], Any] | None = None
    moves: Moves = field(default_factory=Moves)

    def __post_init__(self) -> None:
        if self.sample is not None and self.allows is None:
            raise BadInput(
                f"the axiom {self.name} has `sample` but no `allows`, so no distance may change"
            )

    def deciding_moves(self, clusters: Partition, k: int | None) -> Iterator[Move]:
        """Moves such that the axiom holds if it holds for these, on every input."""
        composes = self.allows is None and self.holds is same_clusters
        return (self.moves.generators if composes else self.moves.every)(clusters, k)

    def conditions(self, change: Change) -> Iterable[Any]:
        """What must all be true for the change to be allowed."""
        if self.allows is None:
            return map(change.stays, change.pairs)
        answer = self.allows(change)
        if answer is None:
            raise TypeError("`allows` returned nothing")
        parts = answer if isinstance(answer, Iterable) else [answer]
        return (condition for part in parts for condition in getattr(part, "flat", [part]))


@dataclass(frozen=True)
class Richness:
    """Every partition, or with `fixed_k` every one into k clusters, is the output on some input."""

    name: str
    summary: str
    fixed_k: bool = False

    def required(self, n: int, k: int | None) -> Iterator[Partition]:
        return all_partitions(n, range(k, k + 1) if self.fixed_k and k else None)
