"""Finding the mathematics in a sentence or a bound, so that MathML and LaTeX can typeset it."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Atom:
    """A `name` is upright, as `log` is. A `sign` is an operator with no space around it."""

    kind: Literal["number", "letter", "name", "operator", "sign", "space"]
    text: str = ""


@dataclass(frozen=True)
class Script:
    base: "Atom | Script"
    script: "Row"
    raised: bool


Row = list[Atom | Script]

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_OPERATORS, _OPENING, _CLOSING = "−+=≤≥<>≠·×±∈⊆", "(⌈⌊{", ")⌉⌋}"
_LOGARITHMS = ("log", "lg", "ln")
_LONGEST = 60  # a browser cannot break a formula across lines
_TOKEN = re.compile(
    rf"[0-9]+(?:\.[0-9]+)?|[A-Za-z]+|[α-ωΔΘΣΩ]|[{_RAISED}]+|[{_LOWERED}]+|\s+|.", re.DOTALL
)
_SPACE = Atom("space")


def pieces(sentence: str) -> list[str | Row]:
    """A sentence as stretches of plain text and of mathematics. In doubt, it is text."""
    found: list[str | Row] = []
    done = 0
    for start, end in _formulas(sentence):
        found += [sentence[done:start], _row(_TOKEN.findall(sentence[start:end]))]
        done = end
    return [piece for piece in (*found, sentence[done:]) if piece]


def formula(text: str) -> Row | None:
    """A bound such as `2*ceil(log2(m))`, as it would be printed; None if it is not arithmetic."""
    try:
        source = " ".join(text.split()).replace("^", "**").replace("−", "-")
        return _printed(ast.parse(source, mode="eval").body) if len(text) <= 1000 else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _formulas(sentence: str) -> Iterator[tuple[int, int]]:
    """The spans of mathematics. Each is a stretch of whole words, less the punctuation around."""
    start = end = 0
    for word in re.finditer(r"\S+", sentence):
        core = word[0].rstrip(".,;:?!")
        if not _is_mathematics(core):
            continue
        so_far = sentence[start:end]
        gap = sentence[end : word.start()]
        if not (so_far and len(so_far) <= _LONGEST and _goes_on(so_far, gap, core)):
            yield from _trimmed(sentence, start, end)
            start = word.start()
        end = word.start() + len(core)
    yield from _trimmed(sentence, start, end)


def _is_mathematics(word: str) -> bool:
    if len(word) > _LONGEST or re.search(r"[A-Za-z][0-9]|.=|=.", word):
        return False  # z3 is a name, and m=8 is how a command line says it
    # A longer name counts only as a function, or as what a logarithm is taken of.
    bare = re.sub(rf"\b(?:log|lg|ln)[{_LOWERED}]*\([a-z]+\)|\b(?:min|max|GF)(?=\()", "x", word)
    atoms = [_atom(token) for token in _TOKEN.findall(bare) if token[0] not in _RAISED + _LOWERED]
    return bool(atoms) and all(a and (a.kind != "name" or a.text in _LOGARITHMS) for a in atoms)


def _goes_on(so_far: str, gap: str, word: str) -> bool:
    """Whether a word continues a formula. In `k = 2 n times`, n does not."""
    if gap != " ":
        return gap == ", " and _depth(so_far.removeprefix("(")) > 0
    joined = so_far[-1] in _OPERATORS + "/" or word[0] in _OPERATORS + "/"
    return joined or so_far.rstrip(_LOWERED).endswith(_LOGARITHMS) or word.startswith(_LOGARITHMS)


def _trimmed(sentence: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span without the sentence's own brackets, unless it could as well be plain text."""
    while _depth(sentence[start:end]) > 0 and sentence[start] == "(":
        start += 1
    while _depth(sentence[start:end]) < 0 and sentence[end - 1] == ")":
        end -= 1
    text = sentence[start:end]
    plain = re.fullmatch(r"\(?[aAI]\)?|log|[^\w]*|[0-9,.()]*|[<>].*|.*[<>^]", text)
    if not plain and _depth(text) == 0 and len(text) <= _LONGEST:
        yield start, end


def _depth(text: str) -> int:
    return sum((c in _OPENING) - (c in _CLOSING) for c in text)


def _atom(token: str) -> Atom | None:
    if token[0] in "0123456789":
        return Atom("number", token)
    if re.fullmatch("[A-Za-z]{2,}|[ΔΘΣΩ]", token):
        return Atom("name" if token.isascii() else "sign", token)
    if re.fullmatch("[A-Za-zα-ω]", token):
        return Atom("letter", token)
    if token in _OPERATORS + ",":
        return Atom("operator", token)
    return Atom("sign", token) if token in _OPENING + _CLOSING + "/|^" else None


def _row(tokens: list[str]) -> Row:
    row: Row = []
    while tokens:
        token, *tokens = tokens
        last = row[-1] if row else None
        after_operator = isinstance(last, Atom) and last.kind == "operator"
        if token[0] in _RAISED + _LOWERED:
            digits: Row = [Atom("number", unicodedata.normalize("NFKC", token))]
            row.append(Script(row.pop() if row else _SPACE, digits, token[0] in _RAISED))
        elif token == "^" and row and tokens:
            exponent, tokens = _exponent(tokens)
            row.append(Script(row.pop(), _row(exponent), raised=True))
        elif token.isspace():
            row += [] if after_operator or not tokens or tokens[0] in _OPERATORS + "/" else [_SPACE]
        elif token in "−±" and (last is None or after_operator or last in _BEFORE_A_SIGN):
            row.append(Atom("sign", token))
        elif atom := _atom(token):
            row.append(atom)
    return row


_BEFORE_A_SIGN = (_SPACE, *(Atom("sign", c) for c in _OPENING + "/"))


def _exponent(tokens: list[str]) -> tuple[list[str], list[str]]:
    """The tokens of an exponent such as `n`, `(k−1)` or `max(a, b)`, and those after it."""
    end = 1 + (tokens[0] == "−")
    if tokens[0] == "(" or (len(tokens[0]) > 1 and tokens[1:2] == ["("]):
        closed = (i for i in range(2, len(tokens) + 1) if _depth("".join(tokens[:i])) == 0)
        end = next(closed, len(tokens))
    return tokens[1 : end - 1] if tokens[0] in "({" else tokens[:end], tokens[end:]


_LEVELS: dict[type, int] = {ast.Add: 1, ast.Sub: 1, ast.Mult: 2, ast.Div: 2, ast.Pow: 4}


def _printed(node: ast.expr, least: int = 0) -> Row:
    """An expression, in brackets if it binds less tightly than `least`."""
    level = _LEVELS.get(type(node.op), 5) if isinstance(node, ast.BinOp) else 5
    if (1 if isinstance(node, ast.UnaryOp) else level) < least:
        return _between("(", _printed(node), ")")
    match node:
        case ast.Constant(int() | float() as value):
            return [Atom("number", str(value))]
        case ast.Name(name):
            return [Atom("letter" if len(name) == 1 else "name", name)]
        case ast.UnaryOp(ast.USub(), operand):
            return [Atom("sign", "−"), *_printed(operand, 2)]
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            operator = Atom("operator", "+" if isinstance(sign, ast.Add) else "−")
            return [*_printed(left, 1), operator, *_printed(right, 2)]
        case ast.BinOp(left, ast.Mult(), right):
            first, second = _printed(left, 2), _printed(right, 3)
            return [*first, *_times(left, second), *second]
        case ast.BinOp(left, ast.Div(), right):
            return [*_printed(left, 2), Atom("sign", "/"), *_printed(right, 3)]
        case ast.BinOp(left, ast.FloorDiv(), right):
            return _between("⌊", _printed(ast.BinOp(left, ast.Div(), right)), "⌋")
        case ast.BinOp(left, ast.Pow(), right):
            *rest, base = _printed(left, 5)
            return [*rest, Script(base, _printed(right), raised=True)]
        case ast.Call(ast.Name(name), arguments, []) if arguments:
            return _called(name, [_printed(argument) for argument in arguments])
    raise ValueError("not arithmetic")


def _times(left: ast.expr, second: Row) -> Row:
    """What stands between two factors: a dot only where nothing would mislead."""
    lead = second[0]
    while isinstance(lead, Script):
        lead = lead.base
    if lead.kind == "number" or (isinstance(left, ast.BinOp) and isinstance(left.op, ast.Div)):
        return [Atom("operator", "·")]
    return [_SPACE] if lead.kind == "name" or not isinstance(left, ast.Constant) else []


def _called(name: str, arguments: list[Row]) -> Row:
    head: Atom | Script = Atom("letter", "C") if name == "comb" else Atom("name", name)
    match name, arguments:
        case "ceil", [inner]:
            return _between("⌈", inner, "⌉")
        case "floor", [inner]:
            return _between("⌊", inner, "⌋")
        case "log2", [_]:
            head = Script(Atom("name", "log"), [Atom("number", "2")], raised=False)
        case "log", [inner, base]:
            head, arguments = Script(head, base, raised=False), [inner]
    listed = [item for row in arguments for item in (Atom("operator", ","), *row)]
    return [head, *_between("(", listed[1:], ")")]


def _between(opening: str, row: Row, closing: str) -> Row:
    return [Atom("sign", opening), *row, Atom("sign", closing)]
