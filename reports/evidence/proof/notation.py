"""A proof's formulas, from S-expressions into the notation of a paper."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

Tree = Any
"""A word, or a list of trees."""

WIDTH = 84
_INDEX = "?x0.0"

_OPEN, _IMPLIES, _CONNECTED, _COMPARED, _SUM, _PRODUCT, _NEGATED, _ATOM = range(8)
"""How tightly each form binds. A quantifier or a conditional is open to the right."""

_SIGNS = {"=": "=", "distinct": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_SIGNS |= {"+": "+", "-": "−", "*": "·", "/": "/", "div": "div", "mod": "mod"}
_LEVELS = {"+": _SUM, "-": _SUM} | dict.fromkeys(("*", "/", "div", "mod"), _PRODUCT)


class _Block(NamedTuple):
    """Lines of text, and how tightly the whole binds."""

    lines: list[str]
    level: int

    def within(self, level: int) -> list[str]:
        """With brackets, unless it binds at least this tightly."""
        if self.level >= level:
            return self.lines
        *lines, last = _after("(", self.lines)
        return [*lines, f"{last})"]


def written(text: str, variables: Sequence[str] = (), lemma: str = "") -> str:
    """A formula, over several lines if it is long. The symbols of `lemma` lose its prefix."""
    return equation("", text, variables, lemma)


def equation(symbol: str, text: str, variables: Sequence[str] = (), lemma: str = "") -> str:
    """`f(x) := ...`, for a definition or a value. A malformed formula is left as it is."""
    symbols = {_name(each, lemma) for each in re.findall(r"\$[^\s()]+", f"{symbol} {text}")}
    try:
        writer = _Writer(lemma, symbols, {}).binding(variables)
        lines = writer.block(_as_sum(symbol, variables, _parsed(text)), WIDTH - 2).lines
    except (IndexError, KeyError, RecursionError, TypeError, ValueError):
        return text
    if symbol:
        arguments = f"({', '.join(writer.names[each] for each in variables)})" * bool(variables)
        lines = _fitted([f"{_name(symbol, lemma)}{arguments} :=", *_indented(lines)], WIDTH)
    return "\n".join(lines)


class _Writer(NamedTuple):
    lemma: str
    taken: set[str]
    names: Mapping[str, str]
    """Of the variables in scope."""

    def binding(self, variables: Sequence[str]) -> "_Writer":
        """A variable gets primes until nothing else in sight has its name."""
        names = dict(self.names)
        for variable in variables:
            name = re.sub(r"^\?|\.\d+$", "", variable)
            used = {*self.taken, *names.values()}
            if re.fullmatch(r"(x|all)\d+", name):  # the author gave it no name
                name = next((letter for letter in "ijxyzuvwabc" if letter not in used), name)
            while name in used:
                name += "′"
            names[variable] = name
        return self._replace(names=names)

    def block(self, tree: Tree, width: int) -> _Block:
        lines, level = self._broken(tree, width)
        return _Block(_fitted(lines, width), level)

    def _broken(self, tree: Tree, width: int) -> _Block:
        def part(tree: Tree, level: int) -> list[str]:
            return self.block(tree, width - 4).within(level)

        def inline(tree: Tree, level: int) -> str:
            return _joined(part(tree, level))

        match tree:
            case str():
                word = self.names.get(tree) or _name(tree, self.lemma)
                return _Block([re.sub(r"^(\d+)\.0$", r"\1", word)], _ATOM)
            case ["forall" | "exists" as head, variables, body]:
                return self._quantified(head, variables, body, width)
            case ["Σ", variable, size, term]:
                inner = self.binding([variable])
                opening = f"Σ {inner.names[variable]} < {inline(size, _SUM)}:"
                return _Block([opening, *_indented(inner.block(term, width - 2).lines)], _OPEN)
            case ["and", [">=", index, "0"], ["<", same, size]] if index == same:
                return _Block([f"0 ≤ {inline(index, _SUM)} < {inline(size, _SUM)}"], _COMPARED)
            case ["and" | "or" as head, *parts]:
                sign = "∧ " if head == "and" else "∨ "
                first, *rest = (part(each, _COMPARED) for each in _operands(head, parts))
                others = (line for each in rest for line in _after(sign, each))
                return _Block([*first, *others], _CONNECTED)
            case ["=>", premise, conclusion]:
                follows = _after("⇒ ", part(conclusion, _CONNECTED))
                return _Block([*part(premise, _CONNECTED), *follows], _IMPLIES)
            case ["ite", condition, then, otherwise]:
                lines = _after("if ", part(condition, _IMPLIES))
                lines += _after("then ", part(then, _IMPLIES))
                return _Block(lines + _after("else ", part(otherwise, _OPEN)), _OPEN)
            case ["not", inner]:
                return _Block(_after("¬", part(inner, _NEGATED)), _NEGATED)
            case ["-", "0" | "0.0", inner]:
                return _Block(_after("−", part(inner, _ATOM)), _SUM)
            case ["to_real", inner]:
                return self._broken(inner, width)
            case [str(head), left, right] if head in _SIGNS:
                level = _LEVELS.get(head, _COMPARED)
                first = part(left, level + (level == _COMPARED))
                return _Block(first + _after(f"{_SIGNS[head]} ", part(right, level + 1)), level)
            case [str(head), *arguments]:
                *listed, last = (inline(each, _OPEN) for each in arguments)
                lines = [*(f"{each}," for each in listed), f"{last})"]
                return _Block(_after(f"{_name(head, self.lemma)}(", lines), _ATOM)
        raise ValueError("it is no formula")

    def _quantified(self, head: str, variables: list[str], body: Tree, width: int) -> _Block:
        """`∀ x < m` says that 0 ≤ x < m. Any other range is left in the body."""
        inner = self.binding(variables)
        ranges = [inner.names[variable] for variable in variables]
        if len(body) == 3 and body[0] == ("=>" if head == "forall" else "and"):
            guards = [body[1]] if len(variables) == 1 else body[1][1:]
            sizes = list(map(_size, variables, guards))
            is_plain = body[1][0] == "and" and len(guards) == len(variables)
            if is_plain and None not in sizes:
                bounds = (_joined(inner.block(size, width).within(_SUM)) for size in sizes)
                ranges, body = [f"{x} < {n}" for x, n in zip(ranges, bounds, strict=True)], body[2]
        opening = f"{'∀' if head == 'forall' else '∃'} {', '.join(ranges)}:"
        return _Block([opening, *_indented(inner.block(body, width - 2).lines)], _OPEN)


def _as_sum(symbol: str, variables: Sequence[str], body: Tree) -> Tree:
    """f(n) = f(n − 1) + term(n − 1), from f(0) = 0, is the sum of the terms below n."""
    match body:
        case ["ite", ["<=", n, "0"], "0" | "0.0", ["+", before, term]]:
            last = ["-", n, "1"]
            if [n] == [*variables[:1]] and before == [symbol, last, *variables[1:]]:
                term = _replaced(term, last, _INDEX)
                if not {n, symbol} & {*_words(term)}:
                    return ["Σ", _INDEX, n, term]
    return body


def _replaced(tree: Tree, old: Tree, new: Tree) -> Tree:
    if tree == old:
        return new
    return tree if isinstance(tree, str) else [_replaced(part, old, new) for part in tree]


def _words(tree: Tree) -> list[str]:
    return [tree] if isinstance(tree, str) else [word for part in tree for word in _words(part)]


def _size(variable: str, guard: Tree) -> Tree | None:
    match guard:
        case ["and", [">=", index, "0"], ["<", same, size]] if variable == index == same:
            return size
    return None


def _operands(head: str, parts: Sequence[Tree]) -> Iterator[Tree]:
    """Nested uses of one connective are written as one. A range stays whole."""
    for part in parts:
        match part:
            case ["and", [">=", index, "0"], ["<", same, _]] if index == same:
                yield part
            case [same, *inner] if same == head:
                yield from _operands(head, inner)
            case _:
                yield part


def _name(word: str, lemma: str) -> str:
    return word.removeprefix("$").removeprefix(f"{lemma}/" if lemma else "")


def _after(opening: str, lines: Sequence[str]) -> list[str]:
    return [opening + lines[0], *(" " * len(opening) + line for line in lines[1:])]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _joined(lines: Sequence[str]) -> str:
    return " ".join(line.strip() for line in lines)


def _fitted(lines: list[str], width: int) -> list[str]:
    return [line] if len(line := _joined(lines)) <= max(width, 30) else lines


def _parsed(text: str) -> Tree:
    stack: list[list[Tree]] = [[]]
    for word in re.findall(r"[()]|[^\s()]+", text):
        if word == "(":
            stack.append([])
        else:
            closed = stack.pop() if word == ")" else word
            stack[-1].append(closed)
    ((tree,),) = stack
    return tree
