"""The halving learner of Emamjomeh-Zadeh and Kempe (NIPS 2017): at most ⌊lg targets⌋ requests.

Claims: verify/claims/statements/generic.py, verify/claims/statements/optimal_intervals.py
Proof: verify/proofs/theorems/halving.py
"""

from clusterproof.algorithms.learners.consistent import VersionSpaceLearner
from clusterproof.algorithms.model import Proposal


class Halving(VersionSpaceLearner):
    """Join clusters while most of the remaining targets keep the union pure.

    Each cluster is then pure under more than half, and each union under at most half. Either
    kind of request keeps at most half.
    """

    def clustering(self, space: int) -> Proposal:
        size = space.bit_count()
        # A union that fails still fails once it has grown, so one pass is enough.
        clusters: list[tuple[list[int], int]] = []
        for x in range(self.instance.m):
            for i, (cluster, pure) in enumerate(clusters):
                pure &= self.purity.together(cluster[0], x)
                if 2 * pure.bit_count() > size:
                    cluster.append(x)
                    clusters[i] = cluster, pure
                    break
            else:
                clusters.append(([x], space))
        return tuple(tuple(cluster) for cluster, _ in clusters)
