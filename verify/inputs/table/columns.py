"""Which columns of a table are ids, which are labels, and which are data."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterproof.verify.inputs.code import suggestion
from clusterproof.verify.inputs.table import words
from clusterproof.verify.inputs.table.sheet import DataTable, Sheet, Unclear

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}")
_FORMATTED = re.compile(r"[-+(]?[$€£]? ?\d{1,3}([,.'’\s]?\d{3})*([,.]\d+)?\s?[$€£%)]?")
_ADVICE = "mend it, or choose columns with --columns and --id-column"


class Column:
    """A column's cells, as text and as numbers. Its `name` is None if there is no header."""

    def __init__(self, cells: "pd.Series[Any]", position: int, name: str | None) -> None:
        self.cells, self.position, self.name = cells, position, name
        self.title = name or str(position + 1)
        self.is_numeric = cells.dtype.kind in "biuf"

    @cached_property
    def texts(self) -> list[str]:
        cells = self.cells.astype(object).where(self.cells.notna(), "")
        return [str(cell).strip() for cell in cells.tolist()]

    @cached_property
    def readings(self) -> dict[str, words.Number | None]:
        """The value of each distinct cell, unless pandas has read them all as numbers."""
        return {} if self.is_numeric else {text: words.number(text) for text in set(self.texts)}

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """NaN stands for a cell that is no number."""
        if self.is_numeric:
            return self.cells.to_numpy(float, na_value=np.nan)
        return np.array([self.readings[text] for text in self.texts], float)

    @property
    def is_text(self) -> bool:
        """Whether it has no numbers. Among other words, a letter such as F or n is no value."""
        filled = [text for text in self.readings if text.lower() not in words.MISSING]
        others = [text for text in filled if self.readings[text] is None]
        if not others or any(map(_FORMATTED.fullmatch, others)):
            return not filled and not self.is_numeric
        return all(self.readings[t] is None or (len(t) == 1 and t.isalpha()) for t in filled)

    @property
    def is_distinct(self) -> bool:
        return self.cells.is_unique

    @property
    def is_distinct_words(self) -> bool:
        unread = [text for text, value in self.readings.items() if value is None]
        formatted = sum(bool(_FORMATTED.fullmatch(text)) for text in unread)
        return 2 * (len(unread) - formatted) > len(self.cells) and self.is_distinct

    @property
    def is_named_as_ids(self) -> bool:
        if self.name is None or not words.may_name_ids(self.name) or words.names_labels(self.name):
            return False
        if self.name == "" and (self.position > 0 or not any(self.texts)):
            return False
        if words.names_ids(self.name):
            # A 0/1 column with repeats is a variable, whatever it is called.
            return self.is_distinct or not np.isin(self.values, (0, 1)).all()
        return self.is_distinct and not (self.values % 1 > 0).any()


def table_of(
    sheet: Sheet, name: str, id_column: str | None, wanted: Sequence[str] | None, binary: bool
) -> DataTable:
    """Sort the columns, as far as `id_column` and `wanted` leave it open."""
    if not len(sheet.cells):
        raise Unclear("it has no rows of numbers")
    columns = [
        Column(cells, j, sheet.names[j] if sheet.names else None)
        for j, (_, cells) in enumerate(sheet.cells.items())
    ]
    # Empty columns with no name are a spreadsheet's margins.
    columns = [c for c in columns if c.name or c.is_numeric or any(c.texts)]
    data = [_find(title, columns) for title in wanted or ()]
    no_ids = id_column is not None and id_column.lower() == "none"
    if id_column is not None:
        ids = None if no_ids else _find(id_column, columns)
    elif sheet.index is None:
        ids = _id_column([c for c in columns if c not in data], binary, bool(data))
    else:
        ids = None
    row_ids = tuple(ids.texts) if ids else None if no_ids else sheet.index
    remarks = [f"ids from column {ids.title}"] if ids else []
    remarks += ["ids from the index"] * bool(row_ids and not ids and sheet.names != list(row_ids))

    left_out: dict[str, list[str]] = {}
    points = set(row_ids or ())
    for column in columns if wanted is None else ():
        if column is ids:
            continue
        # The columns of a matrix are named for its rows, which may be called anything.
        reason = None if column.name in points else _why_no_data(column, sheet, no_ids)
        if reason:
            left_out.setdefault(reason, []).append(column.title)
        else:
            data.append(column)
    remarks += [f"left out {_listed(titles)} ({reason})" for reason, titles in left_out.items()]
    if not data:
        raise Unclear("; ".join(["it has no column of data", *remarks]))

    _refuse_thousands(data, sheet)
    single = all(str(column.cells.dtype).lower() == "float32" for column in data)
    values = np.array([_values(c, sheet, binary) for c in data], np.float32 if single else float)
    titles = [column.title for column in data]
    read = f"Read {len(sheet.cells)} rows of {name}, {_listed(titles)}"
    cells = sheet.cells.iloc[:, [column.position for column in data]]
    summary = "; ".join([read, *remarks, *sheet.remarks]) + "."
    return DataTable(np.ascontiguousarray(values.T), cells, row_ids, tuple(titles), summary)


def _id_column(columns: list[Column], binary: bool, chosen: bool) -> Column | None:
    """The column of ids. `chosen` says that the user has named the columns of data."""
    candidates = [c for c in columns if c.is_named_as_ids or c.is_distinct_words]
    if candidates:
        return max(candidates, key=lambda c: (c.is_distinct, bool(c.name) and c.is_named_as_ids))
    if not columns or columns[0].position or not columns[0].is_distinct:
        return None
    first, rows = columns[0], len(columns[0].cells)
    if binary:
        # Three distinct values may as well be 0s and 1s with one slip.
        slip = rows == 3 and {0, 1} <= set(first.values) and not words.counts_up(first.texts)
        return first if rows > 2 and not slip else None
    # A few rows often count up by chance, and a short name such as x or t is a coordinate's.
    suspect = rows >= 4 if first.name is None else rows >= 10 and len(first.name) > 2
    if suspect and not chosen and 1 < len(columns) != rows and words.counts_up(first.texts):
        raise Unclear(
            f"column {first.title} counts up, so it could be ids or data; "
            f"pass --id-column {first.title} or --id-column none"
        )
    return None


def _why_no_data(column: Column, sheet: Sheet, no_ids: bool) -> str | None:
    if column.name and words.names_labels(column.name):
        return "labels"
    if column.position in sheet.nominal:
        return "nominal"
    if column.is_text or column.is_distinct_words:
        return "no numbers" if column.is_text else "more ids"
    return "more ids" if column.is_named_as_ids and not no_ids else None


def _find(title: str, columns: list[Column]) -> Column:
    title = str(title).strip()
    for fold in (str, str.casefold):
        matches = [column for column in columns if fold(column.title) == fold(title)]
        if len(matches) > 1:
            raise Unclear(f"several columns are called {title!r}; give its number instead")
        if matches:
            return matches[0]
    if title.isdecimal() and 1 <= int(title) <= len(columns):
        return columns[int(title) - 1]
    titles = [column.title for column in columns]
    hint = suggestion(title, titles) or f"; it has {', '.join(titles[:20])}"
    raise Unclear(f"it has no column {title!r}{hint}")


def _refuse_thousands(data: list[Column], sheet: Sheet) -> None:
    """Refuse 1,500 and 1.500, unless other cells show that the mark is for decimals."""
    commas = [t for c in data for t, value in c.readings.items() if "," in t and value is not None]
    for column in data:
        doubtful = {text for text in column.readings if _THOUSANDS.fullmatch(text)}
        if not commas:
            # A program that writes 1.500 for decimals would not write a bare 75 beside it.
            others = column.readings.keys() - doubtful
            padded = sheet.separator == ";" or any(text.endswith("0") for text in doubtful)
            if not (padded and others and all(text.lstrip("-").isdecimal() for text in others)):
                continue
        elif not all(map(_THOUSANDS.fullmatch, commas)):
            doubtful = {text for text in doubtful if "." in text}
        if doubtful:
            row = next(i for i, text in enumerate(column.texts) if text in doubtful)
            raise Unclear(
                f"{sheet.place(row)} holds {column.texts[row]}, where the mark could be for "
                "decimals or thousands; write 1500 or 1.5"
            )


def _values(column: Column, sheet: Sheet, binary: bool) -> NDArray[np.float64]:
    wrong = ~np.isin(column.values, (0, 1)) if binary else np.isnan(column.values)
    for row in map(int, np.flatnonzero(wrong)):
        text, wanted = column.texts[row], "0 or 1" if binary else "a number"
        if binary or words.number(text) is None:  # a written NaN is for the caller to judge
            found = f"holds {text!r}, which is not {wanted}" if text else "is empty"
            raise Unclear(f"{sheet.place(row)}, column {column.title} {found}; {_ADVICE}")
    return column.values


def _listed(titles: list[str]) -> str:
    shown = titles if len(titles) <= 12 else [*titles[:6], "…", *titles[-3:]]
    return f"column{'s' * (len(titles) > 1)} {', '.join(shown)}"
