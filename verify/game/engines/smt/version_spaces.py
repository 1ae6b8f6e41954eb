"""Generate-Interesting-Clustering on a symbolic version space: z3 chooses the targets.

The buckets stay concrete. With the size of the space fixed, each test of the algorithm counts
some of the chosen targets, and the formula branches on that count.
"""

from fractions import Fraction
from functools import cache
from math import ceil

import z3

from clusterproof.algorithms import Partition
from clusterproof.algorithms.partitions import all_partitions, members
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify.core.budget import tick
from clusterproof.verify.core.solver import Session, Term


class SymbolicSpace:
    """Any non-empty set of partitions of m points into at most k clusters.

    The points come in the order 0, 1, ...; another order is the same as other targets.
    """

    def __init__(self, m: int, k: int, alpha: Fraction) -> None:
        self.m, self.k, self.alpha = m, k, alpha
        self.session = Session()
        self.purity = Purity(all_partitions(m, range(1, k + 1)))
        self.chosen = [self.session.boolean(f"target {t}") for t in range(len(self.purity.targets))]

    def failing(self) -> list[Partition] | None:
        """A smallest version space on which the algorithm halts with failure, if there is any."""
        for size in range(1, len(self.chosen) + 1):
            model = self.session.solver(self.halts(size), logic="QF_FD").model()
            if model is not None:
                targets = zip(self.purity.targets, self.chosen, strict=True)
                return [target for target, flag in targets if model.truth(flag)]
        return None

    def halts(self, size: int) -> Term:
        """Whether so many targets are chosen, and the algorithm halts with failure on them."""
        some, most = ceil(self.alpha * size), ceil((1 - self.alpha) * size)

        @cache
        def together(points: int, times: int) -> Term:
            consistent = members(self.purity[points])
            return self.session.at_least(((self.chosen[t], 1) for t in consistent), times)

        @cache
        def from_point(x: int, buckets: tuple[int, ...]) -> Term:
            tick()
            if x == self.m:
                return self.session.constant(False)
            halts = self.session.constant(True)
            for i in reversed(range(self.k)):
                grown = buckets[i] | 1 << x
                kept = from_point(x + 1, (*buckets[:i], grown, *buckets[i + 1 :]))
                output = from_point(x + 1, (*buckets[:i], *buckets[i + 1 :], 0))
                placed = z3.If(together(grown, most), kept, output)  # step 1(b)
                halts = z3.If(together(grown, some), placed, halts)  # step 1(a)
            return halts

        exactly = z3.And(together(0, size), z3.Not(together(0, size + 1)))
        return z3.And(exactly, from_point(0, (0,) * self.k))
