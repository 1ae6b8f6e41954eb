"""What the loaders of paths share: stored matrices, more of them with ties, and the solver."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random
from typing import Any

from clusterproof.reports.records.paths import Entries
from clusterproof.verify.axioms.domains import LARGEST
from clusterproof.verify.axioms.probing import MOST_POINTS
from clusterproof.verify.inputs.parameters import restored
from clusterproof.verify.recheck import second_solver
from clusterproof.verify.recheck.kernel import TooLarge, Wrong

Matrix = list[list[Any]]

_MOST_TIED = 32
_QUICK = 30


def stored_matrix(entries: Entries, n: int) -> Matrix:
    if not 1 <= n <= MOST_POINTS or len(entries) != comb(n, 2):
        raise Wrong(f"the input of a path is no matrix on {n} points")
    d = [[Fraction(0)] * n for _ in range(n)]
    for (i, j), value in zip(combinations(range(n), 2), map(restored, entries), strict=True):
        if isinstance(value, str) or not 0 <= value <= LARGEST:
            raise Wrong(f"the input of a path holds {value!s:.40}, which is no distance")
        d[i][j] = d[j][i] = Fraction(value)
    return d


def with_ties(matrices: Sequence[Matrix]) -> Iterator[Matrix]:
    """Some of them with just one or two of their values, as stored inputs tend to avoid ties."""
    random = Random(0)
    for number, d in enumerate(random.sample(matrices, min(len(matrices), _MOST_TIED))):
        values = sorted({value for row in d for value in row if value})
        for count in (2,) if number else (1, 2):
            few = random.sample(values, min(count, len(values)))
            image = {value: random.choice(few) for value in values}
            yield [[image.get(value, value) for value in row] for row in d]


def solver(script: str) -> str:
    """Products yield sooner to linear lemmas, but only coverings are complete for them."""
    script = f"(set-logic QF_NRA){script}"
    try:
        answer = second_solver.answer(script, _QUICK, nl_ext="full", nl_cov="false")
        return answer if answer in ("sat", "unsat") else second_solver.answer(script)
    except RuntimeError as error:
        raise TooLarge(f"cvc5 does not take the query: {error!s:.80}") from None
