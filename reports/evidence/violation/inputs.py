"""The two inputs of a broken axiom as tables, with the changes marked."""

import sys
from collections.abc import Container

from clusterproof.reports.changes import clusterings, row_names
from clusterproof.reports.records.violation import Rows, Violation
from clusterproof.reports.tables import Entry, Table


def changed_entries(violation: Violation) -> set[tuple[int, int]]:
    """Where the changed input is not what it was for the same points."""
    origins, coordinates = violation.origins, violation.function.takes == "coordinates"

    def before(i: int, j: int) -> float:
        row, column = violation.input[origins[i]], j if coordinates else origins[j]
        return row[column] if column < len(row) else 0

    rows = enumerate(violation.changed_input)
    return {(i, j) for i, row in rows for j, value in enumerate(row) if value != before(i, j)}


def input_titles(violation: Violation) -> tuple[str, str]:
    form = violation.function.takes
    second = "What the function left of them" if violation.overwritten else f"Changed {form}"
    return form.title(), second


def input_tables(violation: Violation) -> list[Table]:
    def table(caption: str, names: list[str], rows: Rows, marked: Container[object]) -> Table:
        entries = (
            [
                Entry(_number(v), "changed" if (i, j) in marked else "number")
                for j, v in enumerate(r)
            ]
            for i, r in enumerate(rows)
        )
        body = [[Entry(name), *row] for name, row in zip(names, entries, strict=True)]
        axes = [f"x{j}" for j in range(1, len(body[0]))]
        columns = axes if violation.function.takes == "coordinates" else names
        return Table(caption, ["", *columns], body)

    names, changed_names = row_names(violation)
    first, second = input_titles(violation)
    before, after = clusterings(violation)
    if not violation.overwritten:
        with_k = "" if violation.changed_k is None else f", with k={violation.changed_k},"
        second += f"{with_k} give {after}"
    return [
        table(f"{first} give {before}", names, violation.input, ()),
        table(second, changed_names, violation.changed_input, changed_entries(violation)),
    ]


def _number(value: float) -> str:
    """JSON has no infinity, so the largest float stands for it."""
    return f"{value * 2 if abs(value) == sys.float_info.max else value:.10g}"
