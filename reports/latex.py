"""Tables and witnesses as LaTeX, to `\\input` into a paper."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from clusterproof.reports import wording
from clusterproof.reports.mathematics import Atom, Row, Script, pieces
from clusterproof.reports.records import Result
from clusterproof.reports.tables import Cell, Table, evidence_tables, result_tables

HEADER = "% Needs \\usepackage[T1]{fontenc} and \\usepackage{array,booktabs,longtable}.\n"

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_NAMED = (
    "≤leq ≥geq ≠neq ·cdot ×times ±pm ∈in ⊆subseteq ⌈lceil ⌉rceil ⌊lfloor ⌋rfloor →to ∞infty "
    "ΔDelta ΘTheta ΣSigma ΩOmega"
)
_SYMBOLS = {
    **{chr(ord("α") + i): f"\\{name} " for i, name in enumerate(_GREEK.split())},
    **{entry[0]: f"\\{entry[1:]} " for entry in _NAMED.split()},
    **{c: f"{{}}^{i}" for i, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{c: f"{{}}_{i}" for i, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "ο": "o",
    "−": "-",
    "′": "{}'",
    "{": r"\{",
    "}": r"\}",
    "^": r"\wedge ",
}
_TEXT = {
    **{c: f"\\ensuremath{{{command.strip()}}}" for c, command in _SYMBOLS.items()},
    **{c: f"\\{c}" for c in "#$%&_{}"},
    # A row must not open with [ or *, which the \\ before it would take as its argument.
    **{c: f"{{{c}}}" for c in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "…": r"\dots{}",
}
_LINE = 72  # about how many characters fit across a page at this size


def export(results: Sequence[Result]) -> str:
    """The tables of some results, and then the evidence of each."""
    evidence = (piece for result in results for piece in result.evidence)
    return document([*result_tables(results), *(t for e in evidence for t in evidence_tables(e))])


def document(tables: Iterable[Table]) -> str:
    return HEADER + "\n".join(map(_table, tables))


def escape(text: str) -> str:
    """Text that prints as itself."""
    spaced = re.sub(r"\s+", " ", unicodedata.normalize("NFC", wording.printable(text)))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", "".join(map(_character, spaced)))


def prose(sentence: str) -> str:
    """A sentence with its mathematics typeset."""
    return "".join(escape(p) if isinstance(p, str) else f"${_row(p)}$" for p in pieces(sentence))


def _character(c: str) -> str:
    if c in _TEXT:
        return _TEXT[c]
    if c.isascii() or c in "–—‘’“”" or ("À" <= c <= "ž" and c not in "ĦħĸĿŀŉŦŧ"):
        return c
    # XeLaTeX and LuaLaTeX read any letter, but pdfLaTeX would stop at it.
    return f"\\ifdefined\\Umathcode {c}\\else{{[U+{ord(c):04X}]}}\\fi{{}}"


def _row(row: Row) -> str:
    return "".join(map(_node, row))


def _node(node: Atom | Script) -> str:
    if isinstance(node, Script):
        return f"{{{_node(node.base)}}}{'^' if node.raised else '_'}{{{_row(node.script)}}}"
    if node.kind == "name":
        return f"\\mathrm{{{node.text}}}"
    return r"\," if node.kind == "space" else _SYMBOLS.get(node.text, node.text)


def _table(table: Table) -> str:
    caption = [f"\\noindent {escape(table.caption)}"] if table.caption else []
    if not table.rows:
        return "\n".join([*caption, ""])
    widths = [max(len(cell.text) for cell in column) for column in zip(*table.rows, strict=True)]
    # Long headings over short cells, as in the table of axioms, are made to wrap.
    crowded = sum(max(w, len(h)) + 2 for w, h in zip(widths, table.headers, strict=True)) > _LINE
    headers = [
        "\\shortstack[l]{" + "-\\\\".join(map(escape, header.split("-"))) + "}"
        if crowded and "-" in header
        else escape(header)
        for header in table.headers
    ]
    return "\n".join(
        [
            *caption,
            f"{{\\small\\begin{{longtable}}{{@{{}}{_columns(table, widths, crowded)}@{{}}}}",
            "\\toprule",
            " & ".join(headers) + r" \\",
            "\\midrule\\endhead",
            *(" & ".join(map(_cell, row)) + r" \\" for row in table.rows),
            "\\bottomrule",
            "\\end{longtable}}\n",
        ]
    )


def _columns(table: Table, widths: list[int], crowded: bool) -> str:
    """If the table is too wide, its columns of text share the room that the others leave."""
    roles = [cell.role for cell in table.rows[0]]
    wrapping = {i: widths[i] ** 0.4 for i, role in enumerate(roles) if role in ("text", "prose")}
    headers = [max(map(len, header.split("-"))) for header in table.headers]
    fixed = sum(max(widths[i], headers[i]) for i in range(len(roles)) if i not in wrapping)
    room = max(1 - (fixed + 2.7 * (len(roles) - 1)) / _LINE, 0.15 * len(wrapping))
    share = room / (sum(wrapping.values()) or 1)
    return "".join(
        f">{{\\raggedright\\arraybackslash}}p{{{share * wrapping[i]:.2f}\\linewidth}}"
        if crowded and wrapping.get(i)
        else "r"
        if role in ("number", "changed")
        else "l"
        for i, role in enumerate(roles)
    )


def _cell(cell: Cell) -> str:
    if cell.role == "changed":
        return f"\\textbf{{\\underline{{{escape(cell.text)}}}}}"
    if cell.role == "prose":
        return prose(cell.text)
    # An id or a list of points has no spaces at which a line could break.
    return r"\allowbreak{}".join(map(escape, re.split(r"(?<=[/,:])(?=\w)", cell.text)))
