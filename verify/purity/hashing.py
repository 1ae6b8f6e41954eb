"""Whether text, whose hash differs in each process, could get into a set or a hash.

Names are not told apart by their scope, so this errs towards yes, which costs only time.
"""

import ast
import builtins
from collections.abc import Iterator, Set
from functools import lru_cache

from clusterproof.verify.purity.memos import Function, word_of

ANY_CALL = "*"
"""Stands for a library that is imported inside a function, under names that are not known."""

SET_WORDS = frozenset({"set", "frozenset", "hash"})

_TEXT_WORDS = {"str", "repr", "chr", "bytes", "format", "string"}
_WITHOUT_TEXT = {"print", "debug", "info", "warning", "warn", "error", "len", "int", "float"}
_HOLDING_ANY_ARGUMENT = {
    *("dict", "zip", "map", "filter", "min", "max", "next", "chain", "product", "zip_longest"),
    *("get", "setdefault", "insert", "fromkeys", "union", "update", "replace", "partial"),
    *("where", "full", "append"),
}
"""Any other library's function is taken to have options after its first argument."""

_ANSWERS_WITH_A_STATE = {"start", "update", "after_split"}
_TAKES_A_STATE = {"propose", "update", "base", "after_split"}


def makes_sets(tree: ast.AST) -> bool:
    return bool(_sets(tree))


def makes_text(tree: ast.AST) -> bool:
    compared = (
        x for node in ast.walk(tree) if isinstance(node, ast.Compare) for x in ast.walk(node)
    )
    calls = (node for node in compared if isinstance(node, ast.Call))
    return any(map(has_text, (tree, *_sets(tree), *calls)))


def has_text(
    node: ast.AST, words: Set[str | None] = frozenset(), own: Set[str] | None = None
) -> bool:
    """Whether its value could hold text, if those of `words` could. Messages do not count.

    `own` has the names of the user's functions and classes, if they are known.
    """
    match node:
        case ast.Raise() | ast.Assert() | ast.Expr(ast.Constant()) | ast.Compare() | ast.arg():
            return False
        case ast.Constant(value):
            return isinstance(value, str | bytes)
        case ast.JoinedStr():
            return True
        case ast.Name(word) | ast.Attribute(attr=word) if word in words or word in _TEXT_WORDS:
            return True
        case ast.Call(function) if word_of(function) in _WITHOUT_TEXT:
            return False
        case ast.Call(function, [first, *_]) if own is not None:
            if word_of(function) not in own and word_of(function) not in _HOLDING_ANY_ARGUMENT:
                return has_text(function, words, own) or has_text(first, words, own)
    return any(has_text(child, words, own) for child in ast.iter_child_nodes(node))


@lru_cache(256)
def hashes_text(
    functions: frozenset[Function],
    own: frozenset[str],
    texts: frozenset[str],
    libraries: frozenset[str],
) -> bool:
    """`texts` are the variables and attributes that hold text to begin with.

    If `libraries` are named, it is their functions and methods that are taken to hash it.
    """
    flows = [flow for function in functions for flow in _flows(function, functions)]
    words: set[str | None] = set(texts)
    while fresh := {w for value, to in flows if has_text(value, words, own) for w in to} - words:
        words |= fresh
    calls = (x for function in functions for x in ast.walk(function) if isinstance(x, ast.Call))
    if libraries:
        given = (x for call in calls if _is_of(call, libraries, own) for x in call.args)
        return not words.isdisjoint(libraries) or any(has_text(x, words, own) for x in given)
    sets: list[ast.AST] = [
        call for call in calls if word_of(call.func) in ("add", "update", "union")
    ]
    sets += (node for function in functions for node in _sets(function))
    parts = (part for node in sets for part in ast.iter_child_nodes(node))
    return any(has_text(part, words, own) for part in parts)


def _flows(root: Function, functions: Set[Function]) -> Iterator[tuple[ast.AST, set[str | None]]]:
    """Each value, with the names that it may be given to."""
    for node in ast.walk(root):
        match node:
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr():
                yield node, _stored(node)
            case ast.For(target, values) | ast.comprehension(target, values):
                yield values, _stored(target)
            case ast.Match(subject):
                yield subject, {getattr(x, "name", None) for x in ast.walk(node)} - {None}
            case ast.Call(function, arguments, keywords):
                named = {word_of(x) for x in (function, *arguments, *(k.value for k in keywords))}
                takers = [f for f in functions if _name(f) in named | {"__init__"}]
                takers += [x for x in ast.walk(node) if isinstance(x, ast.Lambda)]
                receiver = (
                    {word_of(function.value)} if isinstance(function, ast.Attribute) else set()
                )
                stores = word_of(function) in ("append", "extend", "insert", "setdefault", "update")
                for value in (*arguments, *keywords):
                    yield value, _parameters(takers) | (receiver if stores else set())
            case ast.FunctionDef(name):
                takers = [f for f in functions if _name(f) in _TAKES_A_STATE]
                onward = _parameters(takers) if name in _ANSWERS_WITH_A_STATE else set()
                for inner in ast.walk(node):
                    if isinstance(inner, ast.Return | ast.Yield | ast.YieldFrom):
                        yield inner, {name, *onward}


def _is_of(call: ast.Call, libraries: Set[str], own: Set[str]) -> bool:
    """Whether it may be a library's function, or a method such as `add_node`."""
    named = {word_of(node) for node in ast.walk(call.func)}
    adds = (word_of(call.func) or "").startswith("add_")
    foreign = ANY_CALL in libraries and named.isdisjoint({*own, *dir(builtins), *dir(list)})
    return adds or foreign or not named.isdisjoint(libraries)


def _sets(tree: ast.AST) -> list[ast.AST]:
    """Where it makes a set or takes a hash, but for `x in {...}`, which has no order."""
    nodes = list(ast.walk(tree))
    asked = {x for node in nodes if isinstance(node, ast.Compare) for x in node.comparators}
    return [node for node in nodes if _is_set(node) and node not in asked]


def _is_set(node: ast.AST) -> bool:
    """Operators make sets of a dictionary's views too."""
    match node:
        case ast.Set() | ast.SetComp():
            return True
        case ast.Call(function, arguments):
            return any(word_of(x) in SET_WORDS for x in (function, *arguments[:1]))
        case ast.BinOp(left, _, right):
            views = (x.func for x in (left, right) if isinstance(x, ast.Call))
            return any(word_of(view) in ("keys", "items") for view in views)
    return False


def _stored(tree: ast.AST) -> set[str | None]:
    return {word_of(x) for x in ast.walk(tree) if isinstance(getattr(x, "ctx", None), ast.Store)}


def _name(function: Function) -> str:
    return getattr(function, "name", "<lambda>")


def _parameters(functions: list[Function]) -> set[str | None]:
    names = (x.arg for f in functions for x in ast.walk(f.args) if isinstance(x, ast.arg))
    return {name for name in names if name != "self"}
