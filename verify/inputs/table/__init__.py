"""A table of data, one row a point: a CSV or ARFF file, or a DataFrame.

Libraries read each into a `Sheet`. What is ours is in `header`, which says where the rows start,
and in `columns`, which says what is an id, a label or data.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.table.limit import Limit, limit_for_class
from clusterproof.verify.inputs.table.sheet import DataTable, Unclear

__all__ = ["DataTable", "Limit", "is_table", "limit_for_class", "read_table"]


def is_table(source: object) -> bool:
    """Whether this is a path or a pandas object. Whoever has one has imported pandas."""
    pandas = sys.modules.get("pandas")
    return isinstance(source, str | Path) or (
        pandas is not None and isinstance(source, pandas.DataFrame | pandas.Series)
    )


def read_table(
    source: Any,
    *,
    id_column: str | None = None,
    columns: Sequence[str] | None = None,
    binary: bool = False,
    triangle: bool = False,
    limit: Limit | None = None,
) -> DataTable:
    """Read a file or a DataFrame. A column is chosen by its name, or by its number from 1.

    With `binary`, every value must be 0 or 1. With `triangle`, half a matrix stands for the whole.
    """
    from clusterproof.verify.inputs.table.sources import read_file, read_frame

    path, limit = Path(source) if isinstance(source, str | Path) else None, limit or Limit()
    try:
        sheet = read_file(path, limit, binary, triangle) if path else read_frame(source, limit)
        # This loads pandas, which a file past the limit does not wait for.
        from clusterproof.verify.inputs.table.columns import table_of

        return table_of(sheet, path.name if path else "the data", id_column, columns, binary)
    except (Unclear, OverflowError) as error:
        raise BadInput(f"{path or 'the data'}: {error}") from None
