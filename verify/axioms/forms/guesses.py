"""Changes worth trying on an input. They are only guesses: the axiom says which it allows.

Factors and steps are short binary fractions, so that a change brings in no rounding of its own.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, product
from math import floor, log2
from random import Random

import numpy as np

from clusterproof.algorithms import Partition
from clusterproof.algorithms.partitions import labels_of
from clusterproof.verify.axioms.domains import Array, can_be_squared, distances_of

_SMALLER = (3 / 4, 1 / 2, 1 / 4, 1 / 16)
_LARGER = (3 / 2, 2, 4, 16)
_MOST_EMBEDDED = 8
_MOST_TYING = 40
_ONE_PAIR = 0


def tying(x: Array, random: Random) -> Iterator[Array]:
    """Matrices with one pair at another of the values, so that ties are made and undone."""
    values = np.unique(x[x > 0]).tolist() or [1.0]
    levels = [values[0] / 2, *values, values[-1] * 2]
    ways = list(product(combinations(range(len(x)), 2), levels))
    for (i, j), level in random.sample(ways, min(len(ways), _MOST_TYING)):
        y = x.copy()
        y[i, j] = y[j, i] = level
        yield y


def of_matrix(x: Array, similarities: bool, labels: Array, random: Random) -> Iterator[Array]:
    others = ~np.eye(len(x), dtype=bool)
    inside = np.equal.outer(labels, labels) & others
    falling, rising = (others & ~inside, inside) if similarities else (inside, others & ~inside)
    step = _step(x) / random.choice((1, 2, 8, 16))

    def lowered(y: Array) -> Array:
        lower = y * random.choice(_SMALLER) if random.random() < 0.7 else y - step
        return np.where(_some(falling, random), lower, y)

    def raised(y: Array) -> Array:
        higher = y * random.choice(_LARGER) if random.random() < 0.7 else y + step
        return np.where(_some(rising, random), higher, y)

    yield lowered(x)
    yield raised(x)
    yield lowered(raised(x))
    yield np.where(_some(falling, random, _ONE_PAIR), x / 16, x)
    yield np.where(_some(rising, random, _ONE_PAIR), x * 4, x)
    # Two ways to keep the ranking: lift all above some value, or keep the ranks alone.
    level = random.choice([0, x.flat[random.randrange(x.size)]])
    yield np.where(others & (x > level), x + _step(x) * random.choice(_LARGER), x)
    yield np.unique(np.append(x, 0), return_inverse=True)[1][:-1].reshape(x.shape).astype(float)
    yield np.where(_some(others, random), x + random.choice((-step, step)), x)


def _some(pairs: Array, random: Random, way: int | None = None) -> Array:
    """Some of the pairs: one, those of one point, those within some groups, half, or all."""
    n, generator = len(pairs), np.random.default_rng(random.getrandbits(32))
    chosen = np.zeros_like(pairs)
    match random.randrange(5) if way is None else way:
        case 0 if pairs.any():
            chosen.flat[generator.choice(np.flatnonzero(pairs))] = True
        case 1:
            chosen[random.randrange(n)] = True
        case 2:
            groups = generator.integers(2, size=n)
            chosen = np.equal.outer(groups, groups)
        case 3:
            chosen = np.triu(generator.random((n, n)) < 0.5)
        case _:
            return pairs
    return pairs & (chosen | chosen.T)


def of_coordinates(x: Array, clusters: Partition, random: Random) -> Iterator[Array]:
    labels = np.array(labels_of(clusters))
    anchors = x[[random.choice(cluster) for cluster in clusters]][labels]
    span = 4 * _step(np.ptp(x, axis=0).sum(keepdims=True))

    def lifted(y: Array, height: float) -> Array:
        # One more coordinate parts the clusters, and leaves each as it is.
        return np.column_stack([y, height * labels])

    contracted = anchors + (x - anchors) * random.choice(_SMALLER)
    spread = anchors * random.choice((1, 3, 15))
    yield x + spread
    yield contracted + spread
    yield lifted(x, span / random.choice((1, 4, 16)))

    cluster = list(random.choice(clusters))
    shifted = x.copy()
    shifted[cluster, random.randrange(x.shape[1])] += span * random.choice((-4, -1, 1 / 8, 1, 4))
    yield shifted

    # Part of one cluster closes up, which can open a gap within that cluster.
    part = random.sample(cluster, random.randint(1, len(cluster)))
    closer = x.copy()
    closer[part] += (x[random.choice(cluster)] - x[part]) * (1 - random.choice(_SMALLER))
    yield closer
    yield lifted(closer, span)
    yield lifted(contracted, span)

    nudged = x.copy()
    nudged.flat[random.randrange(x.size)] += span / random.choice((-64, -16, 16, 64))
    yield nudged

    # Change the distances themselves, with a margin for rounding, and find points for them.
    if 3 < len(x) <= min(x.shape[1] + 2, _MOST_EMBEDDED) and (d := distances_of(x)).any():
        margin = np.where(np.equal.outer(labels, labels), 63 / 64, 65 / 64)
        for _ in range(3):
            for wanted in islice(of_matrix(d, False, labels, random), 0, 3, 2):
                yield from _embedded(wanted * margin, _step(d) / 256)


def _embedded(d: Array, grain: float) -> Iterator[Array]:
    """Points of a grid at nearly these distances, if the distances are Euclidean."""
    if not can_be_squared(d):
        return
    squares = d**2
    gram = (np.add.outer(squares[0], squares[0]) - squares)[1:, 1:] / 2
    with suppress(np.linalg.LinAlgError):
        yield np.pad(np.round(np.linalg.cholesky(gram) / grain) * grain, ((1, 0), (0, 0))) + 0


def _step(x: Array) -> float:
    """The greatest power of two that is at most every positive value."""
    return 2.0 ** floor(log2(x[x > 0].min())) if (x > 0).any() else 1.0
