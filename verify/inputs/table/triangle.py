"""The lower triangle of a matrix of distances, with or without its diagonal and its ids."""

from clusterproof.verify.inputs.table.header import Cells
from clusterproof.verify.inputs.table.sheet import Sheet, Unclear
from clusterproof.verify.inputs.table.words import number


def whole_matrix(rows: list[Cells], above: Cells, remarks: list[str]) -> Sheet:
    """Mirror rows that each have one more cell than the last. `above` is the line before them."""
    import numpy as np
    import pandas as pd

    if len(rows[0]) > 2:
        raise Unclear("each row is longer than the last, but they do not form a triangle")
    ids = [row[0] for row in rows] if len(rows[0]) == 2 else None
    rows = [row[1:] for row in rows] if ids else rows
    names = [name for name in above if name]
    ends = {number(row[-1]) for row in rows}
    if ends != {0} and names != ids:
        if ends == {max(number(cell) or 0 for row in rows for cell in row)}:
            raise Unclear(
                f"each row of the triangle ends in {rows[0][-1]}, which could be its diagonal "
                "or not; give the whole matrix"
            )
        # With no diagonal, the first point has no row, and only the line above names it.
        rows = [[*row, "0"] for row in [[], *rows]]
        before = names[: names.index(ids[0])] if ids and ids[0] in names else names
        ids = ids and [before[-1] if before else "(first)", *ids]
    cells = np.empty((len(rows), len(rows)), object)
    for i, row in enumerate(rows):
        cells[i, : i + 1] = cells[: i + 1, i] = row
    ids = ids or (names if len(names) == len(rows) else None)
    remark = "the file holds the lower triangle, which is mirrored"
    return Sheet(
        pd.DataFrame(cells), ids, index=tuple(ids) if ids else None, remarks=(*remarks, remark)
    )
