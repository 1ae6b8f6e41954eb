"""The second open question: is there an efficient learner for conjunctions, with poly(n, k)
requests? Here is a plausible one, and the hunt that breaks its bound.

python examples/closed_merges.py
clusterproof worst-case examples/closed_merges.py:ClosedMerges conjunctions n=1..3 k=2 \
    literals=true --bound "k*(n-1)"
"""

from functools import lru_cache
from itertools import product

from clusterproof.algorithms.model import legal_requests
from clusterproof.reports.terminal.results import show_result
from clusterproof.reports.terminal.style import console
from clusterproof.verify import worst_case
from clusterproof.verify.testing import assert_holds

# The hope: a cluster starts as one point, with n literals. Each merge drops a literal, and with
# k ≥ 2 one must remain. So each of the k target clusters should cost at most n − 1 merges.
HOPE = "k*(n-1)"


class ClosedMerges:
    """Start from singletons, and close each merge under conjunction.

    The literals that two merged clusters share include those of their target cluster, so all
    the points that satisfy them belong there too. Clusters stay pure, and no split ever comes.
    """

    def start(self, instance):
        self.literals = [frozenset(enumerate(row)) for row in instance.data]
        return tuple((x,) for x in range(instance.m))

    def propose(self, clusters):
        return clusters

    def update(self, clusters, merge):
        points = clusters[merge.first] + clusters[merge.second]
        shared = frozenset.intersection(*(self.literals[x] for x in points))
        closure = tuple(x for x, literals in enumerate(self.literals) if shared <= literals)
        others = [cluster for cluster in clusters if not set(cluster) <= set(closure)]
        return tuple(sorted([closure, *others]))


def smallest_first(request, proposal, target):
    """A user who only makes the first of the paper's requests that name the fewest points."""
    return request == _smallest(proposal, target)


@lru_cache
def _smallest(proposal, target):
    def size(request):
        return sum(len(proposal[i]) for i in request.positions)

    return min(legal_requests(proposal, target), key=size, default=None)


def main():
    options = {"k": 2, "literals": True}

    # Every data set in turn, smallest first, until one breaks the bound.
    hunt = worst_case(
        ClosedMerges, "conjunctions", n=range(1, 5), bound=HOPE, stop_early=True, **options
    )
    show_result(console(), hunt.parts[-1])

    # The run shows the flaw: the user need not grow one cluster, but can pair up small ones,
    # whose closure adds nothing. A user who always does so shows that no constant mends it.
    print("\nOn the whole cube, against a user who merges the smallest clusters first:")
    print("n  hoped for  requests")
    for n in range(2, 7):
        cube = list(product((0, 1), repeat=n))
        forced = worst_case(ClosedMerges, "conjunctions", data=cube, user=smallest_first, **options)
        print(f"{n}  {2 * (n - 1):>9}  {assert_holds(forced).value:>8}")


if __name__ == "__main__":
    main()
