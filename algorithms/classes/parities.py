"""Parity functions on the whole cube (Theorem 8). Point x is the row of its binary digits."""

from collections.abc import Iterator
from itertools import product

from clusterproof.algorithms.errors import whole
from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.partitions import Partition, bits, from_labels
from clusterproof.algorithms.targets import Pick, Targets

MOST_VARIABLES = 16


def parities(n: int) -> Instance:
    """The 2^n − 1 ways in which a non-constant parity divides {0,1}^n."""
    m = 2 ** whole("n", n, most=MOST_VARIABLES)
    return Instance(m, Parities(m, range(2, 3)), tuple(product((0, 1), repeat=n)))


def parity_clusters(variables: int, m: int) -> Partition:
    """The points of even and of odd parity on a bit set of variables."""
    return from_labels((x & variables).bit_count() % 2 for x in range(m))


class Parities(Targets):
    def __iter__(self) -> Iterator[Partition]:
        return (parity_clusters(variables, self.m) for variables in range(1, self.m))

    def admits(self, partition: Partition) -> bool:
        variables = bits(x.bit_length() - 1 for x in partition[1] if x.bit_count() == 1)
        return partition == parity_clusters(variables, self.m)

    @property
    def known_size(self) -> int:
        return self.m - 1

    def draw(self, pick: Pick) -> Partition:
        return parity_clusters(1 + pick(self.known_size), self.m)
