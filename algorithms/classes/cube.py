"""What the classes over {0,1}^n share: data sets, variables, and "every data set"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

from clusterproof.algorithms.errors import BadInput, Impossible, PastLimit, flag, whole
from clusterproof.algorithms.instance import Instance
from clusterproof.algorithms.partitions import bits
from clusterproof.algorithms.targets import Viable, cluster_counts

Rows = tuple[tuple[int, ...], ...]

MOST_ENUMERATED = 4
"""The largest n at which every data set is listed. There are 2^(2^n) of them."""


def variables(rows: Rows, literals: bool) -> tuple[int, ...]:
    """For each variable, the bit set of the points where it is 1.

    With `literals`, the negations y_i = 1 − x_i follow, which makes every concept monotone.
    """
    ones = [
        bits(x for x, value in enumerate(column) if value) for column in zip(*rows, strict=True)
    ]
    everything = (1 << len(rows)) - 1
    return (*ones, *(everything ^ column for column in ones)) if literals else tuple(ones)


@dataclass(frozen=True)
class CubeClass:
    """A class over {0,1}^n, on given rows or on every data set.

    `viable(columns, points, extended, blocks)` is its test for `Viable`, where the columns are
    the `variables` and `points` is the bit set of all points.
    """

    name: str
    viable: Callable[[Sequence[int], int, bool, Sequence[int]], bool]
    k: int
    extended: bool
    literals: bool

    def instances(self, n: int | None, data: Sequence[Sequence[int]] | None) -> Iterator[Instance]:
        whole("k", self.k)
        flag("extended", self.extended)
        flag("literals", self.literals)
        if data is not None:
            instance = self._on(_binary(data, n))
            if instance is None:
                raise Impossible(f"no {self.k} {self.name} partition these rows, so no target fits")
            yield instance
        elif n is None:
            raise BadInput(f"{self.name} need a data file, or n to cover every data set")
        elif whole("n", n) > MOST_ENUMERATED:
            raise PastLimit(f"n={n} is past the limit of {MOST_ENUMERATED} for listing data sets")
        else:
            cube = list(product((0, 1), repeat=n))
            for m in range(self.k, len(cube) + 1):
                yield from filter(None, map(self._on, combinations(cube, m)))

    def _on(self, rows: Rows) -> Instance | None:
        m = len(rows)
        test = partial(self.viable, variables(rows, self.literals), (1 << m) - 1, self.extended)
        targets = Viable(m, cluster_counts(self.k, None, m), test)
        if next(iter(targets), None) is None:
            return None
        return Instance(m, targets, rows, extended=self.extended, literals=self.literals)


def _binary(data: Sequence[Sequence[int]], n: int | None) -> Rows:
    widths = {len(row) for row in data}
    if len(widths) != 1 or 0 in widths:
        raise BadInput("the data must be one or more rows of the same length")
    if n is not None and widths != {n}:
        raise BadInput(f"n={n}, but the data has {widths.pop()} variables")
    for number, row in enumerate(data, 1):
        for value in row:
            if value not in (0, 1):
                raise BadInput(f"row {number} of the data holds {value}, which is not 0 or 1")
    return tuple(tuple(map(int, row)) for row in data)
