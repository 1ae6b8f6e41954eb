"""Clustering functions as users write them."""

import random
from itertools import combinations

import numpy as np

from clusterproof.algorithms import Axiom


def kruskal(d, k):
    labels = list(range(len(d)))
    for i, j in sorted(combinations(range(len(d)), 2), key=lambda pair: d[pair[0]][pair[1]]):
        if len(set(labels)) > k:
            labels = [labels[i] if label == labels[j] else label for label in labels]
    return labels


def with_numpy(d, k):
    labels = np.arange(len(d))
    for _ in range(len(d) - k):
        apart = np.where(labels[:, None] != labels, d, np.inf)
        i, j = np.unravel_index(np.argmin(apart), apart.shape)
        labels[labels == labels[j]] = labels[i]
    return labels


def near_the_first(d):
    return d[0] > d.mean()


def thin(d):
    """One cluster, apart from a sliver of inputs."""
    sliver = len(d) == 3 and 7 * d[0][1] < d[0][2] < 7.00001 * d[0][1]
    return range(len(d)) if sliver else [0] * len(d)


def by_chance(d):
    return [random.randrange(2) for _ in d]


def scipy_linkage(d, k, condensed=True):
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import squareform

    return cut_tree(linkage(squareform(d) if condensed else d, "single"), k).ravel()


def _shifted(change):
    shift = change.after[0, 1] - change.before[0, 1]
    return all(change.after[pair] == change.before[pair] + shift for pair in change.pairs)


shift_invariance = Axiom(
    "shift-invariance",
    "Adding one number to every distance changes nothing.",
    allows=_shifted,
    sample=lambda change, random: change.before + random.randint(1, 9) * (change.before > 0),
)
