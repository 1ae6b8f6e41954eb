"""The worst intervals for a split rule whose parts are contiguous, without listing any target.

A node of the split tree is split exactly when a cut of the target falls strictly inside it. So
placing k − 1 cuts to make the heaviest set of nodes impure is a knapsack over the tree.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate

from clusterproof.algorithms import Cluster
from clusterproof.verify.core.budget import tick

Gains = list[int]
"""The most weight that 0, 1, 2, ... cuts can make impure."""


class SplitTree:
    """A tree by shapes, numbered children first. Subtrees that look alike are solved once."""

    def __init__(self, children: Sequence[tuple[int, ...]]) -> None:
        self.children = children
        self.sizes: list[int] = []
        for below in children:
            self.sizes.append(sum(self.sizes[child] for child in below) or 1)

    @classmethod
    def grown(cls, m: int, parts_of: Callable[[Cluster], list[Cluster]]) -> "SplitTree | None":
        """The tree on m points, or None if some part is not a contiguous run."""
        arities, stack = [], [tuple(range(m))]
        while stack:
            tick()
            cluster = stack.pop()
            parts = parts_of(cluster) if len(cluster) > 1 else []
            if any(part[-1] - part[0] >= len(part) for part in parts):
                return None
            arities.append(len(parts))
            stack += reversed(parts)
        shapes: dict[tuple[int, ...], int] = {}
        built: list[int] = []
        for arity in reversed(arities):
            below = tuple(built.pop() for _ in range(arity))
            built.append(shapes.setdefault(below, len(shapes)))
        return cls(list(shapes))

    def heaviest(
        self, counts: range, weight: Callable[[int], int], per_cut: int
    ) -> tuple[int, list[int]]:
        """The best score and its cuts, over targets whose number of clusters is in `counts`.

        An impure node with p parts scores `weight(p)`, and each cut scores `per_cut`.
        """
        gains: list[Gains] = []
        for below in self.children:
            row = _prefixes([gains[child] for child in below], counts[-1] - 1)[-1] if below else [0]
            gains.append([0, *(gain + weight(len(below)) for gain in row[1:])])
        score, cuts = max((gains[-1][k - 1] + per_cut * (k - 1), k - 1) for k in counts)
        return score, self._place(gains, cuts)

    def _place(self, gains: Sequence[Gains], cuts: int) -> list[int]:
        placed: list[int] = []
        stack = [(len(self.children) - 1, 0, cuts)]
        while stack:
            shape, first, left = stack.pop()
            if not left:
                continue
            below = self.children[shape]
            starts = list(accumulate((self.sizes[child] for child in below), initial=first))
            prefixes = _prefixes([gains[child] for child in below], left)
            for i in range(len(below) - 1, 0, -1):
                before, goal = prefixes[i - 1], prefixes[i][left]
                inside, border = next(
                    (inside, border)
                    for inside, gain in enumerate(gains[below[i]])
                    for border in (0, 1)
                    if 0 <= left - inside - border < len(before)
                    and before[left - inside - border] + gain == goal
                )
                stack.append((below[i], starts[i], inside))
                placed += [starts[i]] * border
                left -= inside + border
            stack.append((below[0], first, left))
        return sorted(placed)


def _prefixes(rows: Sequence[Gains], most: int) -> list[Gains]:
    """The gains of the first child, the first two, and so on. A cut may also fall between two."""
    prefixes = [rows[0][: most + 1]]
    for row in rows[1:]:
        before = prefixes[-1]
        bordered = list(map(max, [*before, 0], [0, *before]))
        joined = [0] * min(len(bordered) + len(row) - 1, most + 1)
        for inside, gain in enumerate(row[: most + 1]):
            tick()
            for cuts, total in enumerate(bordered[: len(joined) - inside], inside):
                if total + gain > joined[cuts]:
                    joined[cuts] = total + gain
        prefixes.append(joined)
    return prefixes
