"""How large a table may be."""

from dataclasses import dataclass

from clusterproof.algorithms.classes import rectangles
from clusterproof.algorithms.errors import PastLimit
from clusterproof.algorithms.instance import MOST_POINTS

MOST_COLUMNS = 2**16
MOST_CELLS = 2**25


@dataclass(frozen=True)
class Limit:
    rows: int = MOST_POINTS
    cells: int = MOST_CELLS

    def check(self, name: str, rows: int, columns: int) -> None:
        for count, most, unit in (
            (rows, self.rows, "rows"),
            (columns, MOST_COLUMNS, "columns"),
            (rows * columns, self.cells, "cells"),
        ):
            if count > most:
                raise PastLimit(f"{name} is past the limit of {most:,} {unit}")


def limit_for_class(name: str) -> Limit:
    if name == "rectangles":
        # The class limits the coordinates itself. The file may have other columns beside them.
        return Limit(rectangles.MOST_POINTS, 8 * rectangles.MOST_COORDINATES)
    return Limit()
