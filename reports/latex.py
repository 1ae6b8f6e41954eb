"""Tables and witnesses as LaTeX, to `\\input` into a paper."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from clusterproof.reports import wording
from clusterproof.reports.evidence import view_of
from clusterproof.reports.mathematics import spelled, typeset
from clusterproof.reports.records import Result
from clusterproof.reports.tables import Entry, Table, result_tables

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
_FORMS = {
    **dict.fromkeys(("number", "letter", "operator", "sign"), "{}"),
    "name": r"\mathrm{{{}}}",
    "space": r"\,",
    "superscript": "{{{}}}^{{{}}}",
    "subscript": "{{{}}}_{{{}}}",
}
_LINE = 72  # about how many characters fit across a page at this size


def export(results: Sequence[Result]) -> str:
    """The tables of some results, and then the evidence of each."""
    evidence = (piece for result in results for piece in result.evidence)
    return document([*result_tables(results), *(t for e in evidence for t in view_of(e).tables())])


def document(tables: Iterable[Table]) -> str:
    return HEADER + "\n".join(map(_table, tables))


def escape(text: str) -> str:
    """Text that prints as itself."""
    spaced = re.sub(r"\s+", " ", unicodedata.normalize("NFC", wording.printable(text)))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", "".join(map(_character, spaced)))


def prose(sentence: str) -> str:
    """A sentence, with what is marked in it as mathematics."""
    return typeset(sentence, escape, lambda formula: f"${spelled(formula, _FORMS, _symbol)}$")


def _character(c: str) -> str:
    if c in _TEXT:
        return _TEXT[c]
    if c.isascii() or c in "–—‘’“”" or ("À" <= c <= "ž" and c not in "ĦħĸĿŀŉŦŧ"):
        return c
    # XeLaTeX and LuaLaTeX read any letter, but pdfLaTeX would stop at it.
    return f"\\ifdefined\\Umathcode {c}\\else{{[U+{ord(c):04X}]}}\\fi{{}}"


def _symbol(token: str) -> str:
    """A token in math mode. One that could mean something to LaTeX goes back to text."""
    if re.fullmatch(r"[A-Za-z0-9.,+=<>()/|!-]+", token):
        return token
    return _SYMBOLS.get(token) or f"\\mbox{{{escape(token)}}}"


def _table(table: Table) -> str:
    caption = [f"\\noindent {escape(table.caption)}"] if table.caption else []
    if not table.rows:
        return "\n".join([*caption, ""])
    widths = [max(len(entry.text) for entry in column) for column in zip(*table.rows, strict=True)]
    # Long headings over short entries, as in the table of axioms, are made to wrap.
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
            *(" & ".join(map(_entry, row)) + r" \\" for row in table.rows),
            "\\bottomrule",
            "\\end{longtable}}\n",
        ]
    )


def _columns(table: Table, widths: list[int], crowded: bool) -> str:
    """If the table is too wide, its columns of text share the room that the others leave."""
    roles = [entry.role for entry in table.rows[0]]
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


def _entry(entry: Entry) -> str:
    if entry.role == "changed":
        return f"\\textbf{{\\underline{{{escape(entry.text)}}}}}"
    if entry.role == "prose":
        return prose(entry.text)
    # An id or a list of points has no spaces at which a line could break.
    return r"\allowbreak{}".join(map(escape, re.split(r"(?<=[/,:])(?=\w)", entry.text)))
