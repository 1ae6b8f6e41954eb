"""A data file: CSV as people save it, one row a point."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.code import suggestion
from clusterproof.verify.inputs.text import read_text

Number = int | float
Line = tuple[int, list[str]]
"""A line's number in the file, and its cells."""

_SEPARATORS = "\t;|, "
_TRUTH = dict.fromkeys(("true", "yes", "t", "y"), 1) | dict.fromkeys(("false", "no", "f", "n"), 0)
_ID_NAME = re.compile(r"|#|(.*[ _.-])?id|index|name|row|point|no\.?|unnamed: 0", re.I)
_NUMBER = re.compile(r"[+-]?((\d{1,300}\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)", re.I)
_SAMPLE = 200
_TOTALS = ("total", "totals", "sum", "grand total")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Table:
    """Rows of numbers, with their ids if the file has them, and a sentence on what was read."""

    rows: tuple[tuple[Number, ...], ...]
    ids: tuple[str, ...] | None
    columns: tuple[str, ...]
    summary: str


def read_table(
    path: Path,
    *,
    id_column: str | None = None,
    columns: Sequence[str] | None = None,
    binary: bool = False,
) -> Table:
    """Read a file. A column is chosen by its name, or by its number from 1.

    With `binary`, every value must be 0 or 1.
    """
    try:
        header, body = _layout(_lines(read_text(path)), binary)
        names = header or [str(number) for number in range(1, len(body[0][1]) + 1)]
        chosen = None if columns is None else [_find(name, names) for name in columns]
        if id_column is not None:
            ids = None if id_column.lower() == "none" else _find(id_column, names)
        else:
            ids = _id_position(header, body, binary, chosen)
        others = [i for i in range(len(names)) if i != ids] if chosen is None else []
        text = [i for i in others if all(_value(cells[i]) is None for _, cells in body)]
        chosen = [i for i in others if i not in text] if chosen is None else chosen
        if not chosen:
            raise _Unclear("it has no column of data")
        rows = _numbers(body, chosen, names, binary)
    except (_Unclear, csv.Error) as error:
        raise BadInput(f"{path}: {error}") from None
    used = [names[i] for i in chosen]
    listed = ", ".join(used if len(used) <= 12 else [*used[:6], "…", *used[-3:]])
    labelled = "" if ids is None else f"; ids from column {names[ids] or ids + 1}"
    labelled += "".join(f"; left out column {names[i]}, which has no numbers" for i in text)
    return Table(
        rows,
        None if ids is None else tuple(cells[ids] for _, cells in body),
        tuple(used),
        f"Read {len(rows)} rows of {path.name}, columns {listed}{labelled}.",
    )


class _Unclear(Exception):
    """The file cannot be read in just one way."""


def _lines(text: str) -> list[Line]:
    """Split by the separator that leaves the most cells readable as numbers."""

    def split(separator: str, part: str) -> list[Line]:
        reader = csv.reader(io.StringIO(part, None), delimiter=separator, skipinitialspace=True)
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        return [line for line in lines if any(line[1]) and not _is_comment(line[1])]

    def merit(separator: str) -> tuple[bool, int]:
        sample = [
            cells for _, cells in split(separator, "\n".join(text[: 2**20].splitlines()[:60]))
        ]
        numbers = sum(_value(cell) is not None for cells in sample for cell in cells)
        # A semicolon or a tab between numbers means that any commas are decimal marks.
        return separator in "\t;|" and numbers > len(sample), numbers

    if not text.strip():
        raise _Unclear("it is empty")
    return split(max(_SEPARATORS, key=merit), text)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and all(_value(cell) is None for cell in cells[1:])


def _layout(lines: list[Line], binary: bool) -> tuple[list[str] | None, list[Line]]:
    """Find the header, if any, and the rows. Titles above them and empty columns are dropped."""
    lines = [line for line in lines if not line[1][0].startswith("```")]
    if lines and lines[-1][1][0].lower().rstrip(":") in _TOTALS:
        lines = lines[:-1]
    usual = Counter(len(cells) for _, cells in reversed(lines[:_SAMPLE])).most_common(1)
    first = next(
        (i for i in range(len(lines)) if _is_row(lines[i : i + 2], usual[0][0], lines[-1][1])), None
    )
    if first is None:
        raise _Unclear("it has no rows of numbers")
    if first + 1 < len(lines) and _is_numbered_header(lines[first][1], lines[first + 1 :], binary):
        first += 1
    body = lines[first:]
    width = max(len(cells) for _, cells in body)
    named = lines[first - 1 :] if first and len(lines[first - 1][1]) == width else body
    filled = [i for i in range(width) if any(any(cells[i : i + 1]) for _, cells in named)]

    def trimmed(cells: list[str]) -> list[str]:
        return [cells[i] if i < len(cells) else "" for i in filled]

    above = trimmed(lines[first - 1][1]) if first else []
    if first and len(lines[first - 1][1]) == len(filled) - 1 == width - 1 > 1:
        above = ["", *above[:-1]]  # R leaves the column of row names out of the header
    header = above if above and all(above[1:]) else None
    return header, [(number, trimmed(cells)) for number, cells in body]


def _is_row(lines: list[Line], width: int, last: list[str]) -> bool:
    """Whether the first of these lines holds data, rather than a title or a header."""
    cells = lines[0][1]
    if _is_words(cells, last):
        return False
    if all(_value(cell) is not None for cell in cells if cell):
        return True
    # A title may hold a number too, but then it is short, or the header is still to come.
    return len(cells) >= width and not any(_is_words(below, last) for _, below in lines[1:])


def _is_words(cells: list[str], last: list[str]) -> bool:
    """Whether a line has no values. `y` or `no` is one only where the last line has the like."""
    truths = [cell.lower() for cell in cells if cell.lower() in _TRUTH]
    if len(truths) > len(set(truths)) or any(
        _value(c) is not None and not c.isalpha() for c in cells
    ):
        return False
    spelled = [
        a.lower() in _TRUTH for a, b in zip(cells, last, strict=False) if b.lower() in _TRUTH
    ]
    return 2 * sum(spelled) <= len(spelled)


def _is_numbered_header(cells: list[str], below: list[Line], binary: bool) -> bool:
    """Whether a line is a header of numbers: `id,2025,2026`, pandas' `0,1,2`, or the ids."""
    named = cells[0] and _value(cells[0]) is None and _ID_NAME.fullmatch(cells[0])
    if named and len(set(cells)) == len(cells):
        return True
    if not cells[0] and any(row[0] for _, row in below):
        return cells[1:] == [row[0] for _, row in below] or _counts_up(cells[1:], least=1)
    if not _counts_up(cells, least=2 if binary else 3) or (binary and cells == ["0", "1"]):
        return False
    if binary:
        return True
    if cells[0] == "0" and len(below) + 1 != len(cells):
        raise _Unclear(
            f"the first line, {','.join(cells[:3])}…, could be a header or a point; "
            "give the file a header of names"
        )
    return False


def _counts_up(cells: Sequence[str], least: int) -> bool:
    numbers = [str(number) for number in range(len(cells) + 1)]
    return len(cells) >= least and list(cells) in (numbers[:-1], numbers[1:])


def _id_position(
    header: list[str] | None, body: list[Line], binary: bool, chosen: list[int] | None
) -> int | None:
    for i in range(len(body[0][1])):
        if chosen is not None and i in chosen:
            continue
        cells = [row[i] for _, row in body[:_SAMPLE]]
        values = list(map(_value, cells))
        named = header is not None and _ID_NAME.fullmatch(header[i])
        # A 0/1 column with repeats is a variable, whatever it is called.
        if named and (len(set(cells)) == len(cells) or not set(values) <= {0, 1}):
            return i
        words = sum(value is None for value in values)
        if len(set(cells)) == len(cells) and 2 * words > len(cells):
            return i
        if i == 0 and binary and len(set(cells)) == len(cells) > 2 and not _is_mistyped(values):
            return i
    if header is None and not binary and chosen is None and len(body[0][1]) > 1:
        first = [row[0] for _, row in body]
        if len(first) != len(body[0][1]) and _counts_up(first, least=4):
            raise _Unclear(
                "column 1 counts up, so it could be ids or data; "
                "pass --id-column 1 or --id-column none"
            )
    return None


def _is_mistyped(values: Sequence[Number | None]) -> bool:
    """Whether distinct values look like 0s and 1s with one slip, rather than ids."""
    return len(values) == 3 and {0, 1} <= set(values) and list(values) != [0, 1, 2]


def _find(name: str, names: Sequence[str]) -> int:
    for fold in (str, str.casefold):
        matches = [i for i, known in enumerate(names) if fold(known) == fold(name.strip())]
        if len(matches) > 1:
            raise _Unclear(f"several columns are called {name!r}; give its number instead")
        if matches:
            return matches[0]
    if name.strip().isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    hint = suggestion(name, names) or f"; it has {', '.join(names[:20])}"
    raise _Unclear(f"it has no column {name!r}{hint}")


def _numbers(
    body: list[Line], chosen: list[int], names: Sequence[str], binary: bool
) -> tuple[tuple[Number, ...], ...]:
    with_commas = [(n, cells[i]) for n, cells in body for i in chosen if "," in cells[i]]
    if with_commas and all(_THOUSANDS.fullmatch(cell) for _, cell in with_commas) and not binary:
        number, cell = with_commas[0]
        raise _Unclear(
            f"line {number} holds {cell}, where the comma could mark decimals or thousands; "
            "write numbers with a decimal point and no other mark"
        )

    def read(number: int, cells: list[str], i: int) -> Number:
        value = _value(cells[i])
        if value is None or (binary and value not in (0, 1)):
            wanted = "0 or 1" if binary else "a number"
            found = f"holds {cells[i]!r}, which is not {wanted}" if cells[i] else "is empty"
            raise _Unclear(
                f"line {number}, column {names[i] or i + 1} {found}; "
                "mend it, or choose columns with --columns and --id-column"
            )
        return value

    return tuple(tuple(read(number, cells, i) for i in chosen) for number, cells in body)


def _value(cell: str) -> Number | None:
    text = cell.replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(text):
        return _TRUTH.get(cell.lower())
    if text.lstrip("+-").isdecimal():
        return int(text)
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
