"""Variables that get another value each time that their file is imported.

A file whose top level names a clock, a generator or a set is run again, statement by statement
and under inspection. A live object was made before the guard saw it, and is taken as it is.
"""

import __future__

import ast
import io
import random
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from clusterproof.verify.inputs.code import FAULTS
from clusterproof.verify.inputs.imports import IMPORTS, Import
from clusterproof.verify.inputs.places import is_users, shown
from clusterproof.verify.purity.entropy import UNSEEDED, Entropy
from clusterproof.verify.purity.hashing import makes_sets, makes_text
from clusterproof.verify.purity.holders import shared_generators
from clusterproof.verify.purity.images import image
from clusterproof.verify.purity.inspection import VARYING_WORDS, Inspector, rewrite
from clusterproof.verify.purity.memos import word_of
from clusterproof.verify.purity.reachable import Reachable
from clusterproof.verify.purity.source import changed_names, parsed, text_of

_GENERATORS = {"Random", "RandomState", "default_rng", "PCG64", "MT19937", "SeedSequence"}
_IDENTITY = {"__file__", "__package__", "__path__", "__spec__"}
_ORDERS = 4

Definition = ast.FunctionDef | ast.ClassDef


class _Effect(NamedTuple):
    """What came of one statement at the top of a file."""

    read: str | None
    generators: list[Any]
    """The states of the shared generators that it used."""
    values: list[Any]
    """What it assigned, if hashes had a say."""


def unsteady(reach: Reachable) -> str | None:
    """Why a variable that the code reaches, or the code itself, is left to chance, if it is."""
    namespaces = {id(function.__globals__) for function in reach.functions}
    for group in IMPORTS:
        if not namespaces.isdisjoint(id(vars(module)) for module in group.modules):
            for (module, name), cause in _unsteady(group).items():
                value = vars(module).get(name)
                by_value = not isinstance(value, tuple) and id(value) in reach.seen
                if by_value or (id(vars(module)), name) in reach.seen:
                    return f"`{name}` is made from {cause}"
    return None


@cache
def _unsteady(group: Import) -> dict[tuple[ModuleType, str], str]:
    """The variables that vary, each with its cause."""
    statements = [(m, s) for m in group.modules for s in parsed(text_of(_file(m))).body]
    definitions = {s.name: s for _, s in statements if isinstance(s, Definition)}
    executed = {statement: _executed(statement, definitions) for _, statement in statements}
    everything = [node for nodes in executed.values() for node in nodes]
    hashes = any(map(makes_sets, everything)) and any(map(makes_text, everything))
    words = _words(everything)
    imported = (a for _, s in statements if isinstance(s, ast.ImportFrom) for a in s.names)
    words |= {alias.name for alias in imported if alias.asname in words}
    if not (group.drew or hashes or words & VARYING_WORDS or _may_be_unseeded(everything, words)):
        return {}
    runs = [_imported_again(group, None)]
    if any(effect.generators or effect.values for effect in runs[0]):
        runs += [_imported_again(group, order) for order in range(_ORDERS if hashes else 1)]
    found: dict[tuple[ModuleType, str], str] = {}
    for (module, statement), first, *others in zip(statements, *runs, strict=False):
        line, cause = f"{shown(Path(_file(module)))}:{statement.lineno}", first.read
        if any(other.generators != first.generators for other in others):
            cause = f"global randomness, with no seed, at {line}"
        elif any(other.values != first.values for other in others):
            cause = f"the order of a set, which depends on the hash seed, at {line}; sort it"
        named = _words(executed[statement])
        cause = cause or next((why for (_, name), why in found.items() if name in named), None)
        for name in _assigned(statement, executed[statement]):
            if cause:
                found[module, name] = cause
            elif isinstance(statement, ast.Assign | Definition):
                found.pop((module, name), None)
    return found


def _executed(statement: ast.AST, definitions: Mapping[str, Definition]) -> list[ast.AST]:
    """What an import runs of a statement, with the definitions that it may call."""
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"))):
            return []
        case ast.FunctionDef(args=arguments, decorator_list=decorators):
            parts: list[ast.AST] = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
            parts += decorators
        case ast.ClassDef(body=body, decorator_list=decorators):
            parts = [*decorators, *(node for inner in body for node in _executed(inner, {}))]
        case _:
            parts = [statement]
    for part in parts:  # the list grows as it is read
        called = (word_of(node.func) or "" for node in ast.walk(part) if isinstance(node, ast.Call))
        parts += {definitions[name] for name in called if name in definitions} - set(parts)
    return parts


def _words(trees: list[ast.AST]) -> set[str | None]:
    """The variables of the module, and the attributes, that the trees read."""
    words: set[str | None] = set()
    for tree in trees:
        nodes = list(ast.walk(tree))
        loaded = (node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Load))
        words |= set(map(word_of, loaded)) - _local(tree)
        words |= {a.name for node in nodes if isinstance(node, ast.ImportFrom) for a in node.names}
    return words


def _local(tree: ast.AST) -> set[str]:
    """The names that belong to its functions and comprehensions."""
    nodes = list(ast.walk(tree))
    scopes = [x.target for x in nodes if isinstance(x, ast.comprehension)]
    inner = [
        x for scope in ([tree] if isinstance(tree, Definition) else scopes) for x in ast.walk(scope)
    ]
    stored = {x.id for x in inner if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    shared = {name for x in nodes if isinstance(x, ast.Global) for name in x.names}
    return (stored | {x.arg for x in nodes if isinstance(x, ast.arg)}) - shared


def _may_be_unseeded(trees: list[ast.AST], words: set[str | None]) -> bool:
    """A generator whose seed is written out needs no second import."""
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    seeded = [c for c in calls if c.args and isinstance(getattr(c.args[0], "value", None), int)]
    makers = Counter(word_of(call.func) for call in calls) - Counter(
        word_of(c.func) for c in seeded
    )
    renamed = words - {word_of(call.func) for call in calls}
    return bool(_GENERATORS & {*makers, *renamed} or words & {"SystemRandom", "secrets"})


def _assigned(statement: ast.stmt, executed: list[ast.AST]) -> list[str]:
    if isinstance(statement, Definition):
        return [statement.name]
    names = {name for tree in executed for name in changed_names(tree)}
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()):
                names.add(name)
            case ast.Call(ast.Attribute(attr="shuffle"), [shuffled, *_]):
                names.add(word_of(shuffled))
            case ast.ImportFrom(names=[alias]):
                names.add(alias.asname)
    return sorted(set(filter(None, names)) - _local(statement))


def _imported_again(group: Import, order: int | None) -> list[_Effect]:
    inspector, effects = Inspector(Reachable(frozenset()).is_own), []
    inspector.order = order
    # What cannot be run a second time says nothing.
    with _out_of_sight(group, seed=0 if order is None else order + 1), suppress(*FAULTS):
        for original in group.modules:
            module = sys.modules[original.__name__] = ModuleType(original.__name__)
            for key, value in vars(original).items():
                # A package is given its submodules, and does not make them itself.
                if key in _IDENTITY or isinstance(value, ModuleType):
                    vars(module)[key] = value
            for statement in ast.parse(text_of(_file(module))).body:
                effects.append(_effect(statement, module, inspector))
    return effects


def _effect(statement: ast.stmt, module: ModuleType, inspector: Inspector) -> _Effect:
    names, generators = _assigned(statement, [statement]), shared_generators()
    entropy = Entropy(lambda frame: is_users(frame.f_code.co_filename))
    postponed = vars(module).get("annotations") is __future__.annotations
    flags = __future__.annotations.compiler_flag if postponed else 0
    code = rewrite(ast.Module([statement], []), _file(module), flags)
    inspector.read = None
    inspector.walked.clear()
    with entropy.listening():
        exec(inspector.attached(code), vars(module))
    read = next(((UNSEEDED, line) for line in entropy.drawn()), inspector.read)
    return _Effect(
        read and f"{read[0]}, at {read[1]}",
        [generator.entries() for generator in generators if generator.changed_keys()],
        [_content(vars(module).get(name)) for name in names] if inspector.walked else [],
    )


def _content(value: Any) -> str:
    """A value in a form that does not tell one import's classes from another's."""
    if isinstance(value, set | frozenset):
        return repr(sorted(map(_content, value)))
    inside = vars(value) if isinstance(value, type) else getattr(value, "__defaults__", value)
    return repr(image(dict(inside) if isinstance(value, type) else inside, outline=True))


@contextmanager
def _out_of_sight(group: Import, seed: int) -> Iterator[None]:
    """With the shared generators in a state of our choosing, and with nothing left behind."""
    generators = shared_generators()
    random.seed(2**31 + seed)
    np.random.seed(2**31 + seed)
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        sys.modules.update({module.__name__: module for module in group.modules})
        for generator in generators:
            generator.put(generator.saved)


def _file(module: ModuleType) -> str:
    return module.__file__ or ""
