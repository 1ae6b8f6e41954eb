"""Each source of a table, as a `Sheet`."""

import csv
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from clusterproof.verify.inputs.table.delimited import read_csv
from clusterproof.verify.inputs.table.limit import Limit
from clusterproof.verify.inputs.table.lines import numbered_lines
from clusterproof.verify.inputs.table.sheet import Sheet, Unclear
from clusterproof.verify.inputs.table.words import number
from clusterproof.verify.inputs.text import open_text


def read_file(path: Path, limit: Limit, binary: bool, triangle: bool) -> Sheet:
    with open_text(path) as file:
        _, first = next(numbered_lines(file, path.name, {}), (0, ""))
        if first.lstrip().lower().startswith("@relation"):
            return _read_arff(file, path.name, limit, binary)
        try:
            return read_csv(file, path.name, limit, binary, triangle)
        except csv.Error as error:
            raise Unclear(f"it cannot be read as CSV ({error})") from None


def read_frame(source: Any, limit: Limit) -> Sheet:
    """A DataFrame or a Series. Its index gives the ids, unless it only counts from 0."""
    import pandas as pd

    frame = pd.DataFrame(source)
    limit.check("the data", *frame.shape)
    counted = frame.index.equals(pd.RangeIndex(len(frame)))
    return Sheet(
        frame,
        [str(name) for name in frame.columns],
        index=None if counted else tuple(map(str, frame.index)),
        nominal=frozenset(j for j, kind in enumerate(frame.dtypes) if kind == "category"),
    )


def _read_arff(file: TextIO, name: str, limit: Limit, binary: bool) -> Sheet:
    lines = numbered_lines(file, name, {})
    declared = next(
        (i for i, (_, line) in enumerate(lines) if line.lstrip().lower().startswith("@data")), 0
    )
    places = [position for position, _ in islice(lines, limit.rows + 1)]
    limit.check(name, len(places), declared - 1)

    import arff
    import pandas as pd

    file.seek(0)
    try:
        content = arff.load(file)
    except (arff.ArffException, ValueError) as error:
        raise Unclear(f"it cannot be read as ARFF ({error})") from None
    names = [attribute for attribute, _ in content["attributes"]]
    nominal = {
        j
        for j, (_, kind) in enumerate(content["attributes"])
        if kind == "STRING"
        or (isinstance(kind, list) and not (binary and {*map(number, kind)} <= {0, 1}))
    }
    cells = pd.DataFrame(content["data"], columns=range(len(names)))
    return Sheet(
        cells, names, places if len(places) == len(cells) else None, nominal=frozenset(nominal)
    )
