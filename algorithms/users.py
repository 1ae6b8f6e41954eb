"""Users other than the paper's."""

from fractions import Fraction
from numbers import Real

from clusterproof.algorithms.errors import BadInput
from clusterproof.algorithms.model import Proposal, Request, Split, paper_user
from clusterproof.algorithms.partitions import Partition


class EtaMerge:
    """Merge two clusters once an η of each lies in one target cluster; split as the paper's does.

    After Awasthi, Balcan and Voevodski, Local Algorithms for Interactive Clustering (JMLR 2017).
    """

    def __init__(self, eta: Fraction) -> None:
        if not (isinstance(eta, Real) and 0 < eta <= 1):
            raise BadInput(f"eta must be above 0 and at most 1, such as 3/4, not {eta}")
        self.eta = Fraction(str(eta))

    def legal(self, request: Request, proposal: Proposal, target: Partition) -> bool:
        if isinstance(request, Split):
            return paper_user(request, proposal, target)
        p, q = self.eta.numerator, self.eta.denominator
        pair = set(proposal[request.first]), set(proposal[request.second])
        return any(
            all(q * len(cluster.intersection(home)) >= p * len(cluster) for cluster in pair)
            for home in target
        )
