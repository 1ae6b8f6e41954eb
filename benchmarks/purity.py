"""What the purity guard costs: each search with it, beside the same search without."""

import random
from functools import cache
from statistics import median
from time import process_time
from unittest.mock import patch

from clusterproof.algorithms import Instance, Merge, split_rule
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.verify import worst_case

RUNS = 5
TABLE = [[random.Random(row).random() for _ in range(100)] for row in range(1000)]


def halves(cluster):
    half = (len(cluster) + 1) // 2
    return cluster[:half], cluster[half:]


class Plain:
    def start(self, instance):
        return (tuple(range(instance.m)),)

    def propose(self, state):
        return state

    def update(self, state, request):
        clusters = list(state)
        if isinstance(request, Merge):
            both = clusters.pop(request.second) + clusters.pop(request.first)
            return tuple(sorted([*clusters, tuple(sorted(set(both)))]))
        return tuple(sorted([*self.parts(clusters.pop(request.cluster)), *clusters]))

    def parts(self, cluster):
        if len(cluster) < 2:
            raise ValueError("a single point cannot be split")
        return halves(cluster)


class Cached(Plain):
    parts = staticmethod(cache(halves))


class WithMemo(Plain):
    def __init__(self):
        self.memo = {}

    def parts(self, cluster):
        if cluster not in self.memo:
            self.memo[cluster] = halves(cluster)
        return self.memo[cluster]


class WithTable(Plain):
    def parts(self, cluster):
        return halves(cluster) if TABLE[0][0] < 2 else ()


class MemoBySize(Plain):
    def __init__(self):
        self.half = {}

    def parts(self, cluster):
        if (half := self.half.get(len(cluster))) is None:
            half = self.half[len(cluster)] = len(halves(cluster)[0])
        return cluster[:half], cluster[half:]


def many():
    for number in range(300):
        yield Instance(7, intervals(7, k=3).targets, data=number)


LARGE = "intervals", {"m": 20, "kmax": 3}
CASES = {
    "a general learner": (Plain, *LARGE),
    "with `functools.cache`": (Cached, *LARGE),
    "with a memo in a usual form": (WithMemo, *LARGE),
    "a split rule": (split_rule(halves), "intervals", {"m": 4096, "k": 8}),
    "300 small instances": (Plain, many, {}),
    "the same, with a table of 100,000 numbers": (WithTable, many, {}),
    "with a memo that must be checked call by call": (MemoBySize, *LARGE),
}


def seconds(learner, concept_class, parameters):
    started = process_time()
    assert worst_case(learner, concept_class, **parameters)
    return process_time() - started


def unguarded(code, search, careful):
    return search(None)


if __name__ == "__main__":
    for name, case in CASES.items():
        pairs = []
        for _ in range(RUNS):
            with patch("clusterproof.verify.game.guarding.guarded", unguarded):
                bare = seconds(*case)
            pairs.append((bare, seconds(*case) / bare))
        bare, ratio = map(median, zip(*pairs, strict=True))
        print(f"{name:48} {bare:6.2f} s  {ratio:5.2f}×")
