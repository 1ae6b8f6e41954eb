"""Elimination over GF(2), after Lelkes and Reyzin (ALT 2015): at most n − 1 requests.

Claims: verify/claims/statements/parity.py
"""

from clusterproof.algorithms.errors import BadInput
from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.model import Merge, Proposal, Request
from clusterproof.algorithms.partitions import bits, from_labels


class LinearParity:
    """Group the points whose parities the merges so far force to agree.

    Every cluster is pure, and each merge says that the parity is 0 on one more independent
    vector. The state is each point's row, reduced by those vectors.
    """

    def start(self, instance: Instance) -> tuple[int, ...]:
        if instance.data is None or any(v not in (0, 1) for row in instance.data for v in row):
            raise BadInput("linear-parity needs points that are rows of 0s and 1s, as in parities")
        return tuple(bits(i for i, value in enumerate(row) if value) for row in instance.data)

    def propose(self, rows: tuple[int, ...]) -> Proposal:
        return from_labels(rows)

    def update(self, rows: tuple[int, ...], request: Request) -> tuple[int, ...]:
        if not isinstance(request, Merge):
            return rows  # no parity allows a split
        clusters = list(dict.fromkeys(rows))
        vector = clusters[request.first] ^ clusters[request.second]
        # The smaller of the two is the one without the vector's leading variable.
        return tuple(min(row, row ^ vector) for row in rows)
