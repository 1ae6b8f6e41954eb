"""Data on which Disjoint-Disjunction takes ⌊n²/4⌋ − 1 requests at k = 2.

The first t variables are impure, the next s make up one cluster, and the last is the other. The
user makes s − 1 merges before each of the t splits that undo them, and s − 1 more at the end.

Claims: verify/claims/statements/disjunctions.py
"""

from clusterproof.algorithms import Impossible
from clusterproof.algorithms.classes.cube import Rows


def restarting_rows(n: int, *, negated: bool = False) -> Rows:
    """Rows for two disjunctions. If `negated`, the same two clusters are conjunctions."""
    if n < 4:
        raise Impossible(f"the rows need an n of at least 4, not {n}")
    t = (n - 1) // 2
    ones = [{pure} for pure in range(t, n)]
    ones += [{impure, pure} for impure in range(t) for pure in (t, n - 1)]
    return tuple(tuple(int((i in row) != negated) for i in range(n)) for row in ones)
