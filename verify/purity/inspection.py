"""Running a rewritten copy of users' code, to see it read the clock or depend on the hash seed.

Python fixes its hashes when it starts, and shows no one the order in which a set is walked. So
the copy passes each call, and all that it loops over, through an `Inspector`, which can put sets
in other orders. No verdict rests on the copy: its answers are only compared with the real ones.
"""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import lru_cache
from numbers import Number
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType
from typing import Any

from clusterproof.verify.inputs.places import shown
from clusterproof.verify.purity.breach import depends_on_hashes
from clusterproof.verify.purity.images import alike
from clusterproof.verify.purity.memos import word_of
from clusterproof.verify.purity.source import nested, parsed, text_of

_TIMERS = "time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"
_CLOCKS = {*_TIMERS, *(f"{name}_ns" for name in _TIMERS), "now", "utcnow", "today", "times"}
_DATES = {"localtime": 0, "gmtime": 0, "ctime": 0, "asctime": 0, "strftime": 1}
"""These read the clock when they get no more than so many arguments."""
_ENTROPY = {"urandom", "getrandom", "uuid1", "uuid4", "getpid"}
_HOMES = {"time", "posix", "nt", "uuid", "datetime", "pandas"}

VARYING_WORDS = frozenset({*_CLOCKS, *_DATES, *_ENTROPY, "default_timer"})

_NEEDS_ITS_FRAME = {"super", "locals", "vars", "globals", "dir", "eval", "exec"}
_BLIND_TO_ORDER = (set, frozenset, len, isinstance, type, id, bool, print)
_WALKING_METHODS = {"join", "extend", "fromkeys"}
_PLACEHOLDER = "<the inspector>"
_MOST_ROTATIONS = 16


def varying(function: Any, arguments: int = 0) -> str | None:
    """What a library's function reads that differs from run to run, if anything."""
    name = getattr(function, "__name__", None)
    if not isinstance(name, str) or name not in VARYING_WORDS or arguments > _DATES.get(name, 9):
        return None
    owner = getattr(function, "__self__", None)
    homes = [x.__module__ for x in (owner.__mro__ if isinstance(owner, type) else [function])]
    if _HOMES.isdisjoint(str(home).partition(".")[0] for home in homes):
        return None
    if isinstance(function, type):
        return None  # as in datetime.time
    return f"fresh entropy, from {name}()" if name in _ENTROPY else "the clock"


def _is_now(function: Any, arguments: tuple[Any, ...]) -> bool:
    """As in `np.datetime64("now")`."""
    parses = getattr(function, "__name__", None) in ("datetime64", "Timestamp", "to_datetime")
    return parses and any(isinstance(x, str) and x in ("now", "today") for x in arguments)


def hash_varies(value: Any) -> bool:
    """Whether its hash can differ in another process."""
    if isinstance(value, tuple | frozenset):
        return any(map(hash_varies, value))
    if is_dataclass(value) and type(value).__hash__ is not object.__hash__:
        return any(hash_varies(getattr(value, field.name)) for field in fields(value))
    return not isinstance(value, Number | range)


class Inspector:
    """With `order` None, sets keep their real order."""

    def __init__(self, is_own: Callable[[Any], bool]) -> None:
        self.is_own = is_own
        self.order: int | None = None
        self.read: tuple[str, str] | None = None
        """What varying thing the code has read, and where."""
        self.walked: list[str] = []
        """The lines at which hashes have had a say."""
        self._largest = 2

    def orders(self) -> range:
        """Enough of them to put each member first, and each two both ways round."""
        return range(2 * min(self._largest, _MOST_ROTATIONS))

    def require_same(self, who: str, run: Callable[[], Any], answer: Any, orders: range) -> None:
        """Refuse code whose answer changes with the order of the sets that it has walked."""
        try:
            for order in orders if self.walked else ():
                self.order = order
                if not alike(run(), answer):
                    raise depends_on_hashes(who, " or ".join(self.walked[:3]))
        finally:
            self.order = None

    @contextmanager
    def inside(self, functions: Iterable[FunctionType]) -> Iterator[None]:
        """Let the functions run as their rewritten copies."""
        originals = {function: function.__code__ for function in functions}
        try:
            for function, code in originals.items():
                if (copy := _rewritten(code, code.co_filename)) is not None:
                    function.__code__ = self.attached(copy)
            yield
        finally:
            for function, code in originals.items():
                function.__code__ = code

    def attached(self, code: CodeType) -> CodeType:
        """Rewritten code with this inspector among its constants."""
        constants = (
            self.attached(x) if isinstance(x, CodeType) else self if _is_placeholder(x) else x
            for x in code.co_consts
        )
        return code.replace(co_consts=tuple(constants))

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if what := varying(function, len(arguments)):
            self.read = self.read or (what, _caller())
        elif _is_now(function, arguments):
            self.read = self.read or ("the clock", _caller())
        elif function is id:
            self._note(_MOST_ROTATIONS)
            return id(*arguments) if self.order is None else hash((id(*arguments), self.order))
        elif function is hash and hash_varies(arguments[0]):
            return self._hash(arguments[0])
        elif type(function) is BuiltinFunctionType and type(function.__self__) is set:
            if function.__name__ == "pop" and function.__self__:
                member = next(iter(self.walk(function.__self__)))
                function.__self__.remove(member)
                return member
        elif any(type(x) in (set, frozenset) for x in arguments) and self._walks(
            function, keywords
        ):
            arguments = tuple(map(self.walk, arguments))
        return function(*arguments, **keywords)

    def walk(self, value: Any) -> Any:
        """The value, or if hashes decide its order, an equal set in the order being tried."""
        kind, order = type(value), self.order
        if kind not in (set, frozenset) or len(value) < 2 or not any(map(hash_varies, value)):
            return value
        self._note(len(value))
        if order is None:
            return value

        def in_order(members: Any) -> Iterator[Any]:
            listed = sorted(kind.__iter__(members), key=repr)
            first = order // 2 % max(len(listed), 1)
            return iter((listed[first:] + listed[:first])[:: -1 if order % 2 else 1])

        return type(kind.__name__, (kind,), {"__iter__": in_order})(value)

    def _hash(self, value: Any) -> int:
        if sys._getframe(2).f_code.co_name == "__hash__":
            return hash(value)  # tables must still find what they hold
        self._note(_MOST_ROTATIONS)
        return hash(value if self.order is None else (value, self.order))

    def _note(self, size: int) -> None:
        self._largest = max(self._largest, size)
        if (line := _caller()) not in self.walked:
            self.walked.append(line)

    def _walks(self, function: Any, keywords: dict[str, Any]) -> bool:
        """Whether a library's function may go through a set that it is given."""
        if any(function is blind for blind in _BLIND_TO_ORDER):
            return False
        if function is sorted:
            return "key" in keywords
        if isinstance(getattr(function, "__self__", None), list | dict | str | frozenset):
            return function.__name__ in _WALKING_METHODS
        inner = getattr(function, "__func__", getattr(function, "__wrapped__", function))
        return not self.is_own(inner) and not self.is_own(type(inner))


def can_rewrite(function: FunctionType) -> bool:
    return _rewritten(function.__code__, function.__code__.co_filename) is not None


def rewrite(tree: ast.Module, file: str, flags: int = 0) -> CodeType:
    """Compile a tree, which is changed in place, for `Inspector.attached`."""
    _Rewriter().visit(tree)
    ast.fix_missing_locations(tree)
    code: CodeType = compile(tree, file, "exec", flags, dont_inherit=True)
    return code


@lru_cache(4096)
def _rewritten(code: CodeType, file: str) -> CodeType | None:
    fitting = [
        (plain, copy)
        for plain, copy in _compiled(text_of(file), file)
        if (plain.co_name, plain.co_firstlineno) == (code.co_name, code.co_firstlineno)
        and plain.co_freevars == code.co_freevars
    ]
    # Only two lambdas on one line need telling apart.
    return next((copy for plain, copy in fitting if len(fitting) == 1 or plain == code), None)


@lru_cache(64)
def _compiled(text: str, file: str) -> list[tuple[CodeType, CodeType]]:
    """Each function of a file, beside its rewritten copy."""
    if not parsed(text).body:
        return []
    plain = compile(text, file, "exec", dont_inherit=True)
    return list(zip(nested(plain), nested(rewrite(ast.parse(text), file)), strict=True))


class _Rewriter(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        match node:
            case ast.Call(function) if word_of(function) not in _NEEDS_ITS_FRAME:
                node.func, node.args = _method("call"), [function, *node.args]
            case ast.For() | ast.comprehension():
                node.iter = _walked(node.iter)
            case ast.Starred(ctx=ast.Load()) | ast.YieldFrom() | ast.AugAssign(op=ast.Add()):
                node.value = _walked(node.value)
            case ast.Assign([ast.Tuple() | ast.List()]):
                node.value = _walked(node.value)
        return node


def _method(name: str) -> ast.expr:
    return ast.Attribute(ast.Constant(_PLACEHOLDER), name, ast.Load())


def _walked(value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_method("walk"), [value], []), value)


def _is_placeholder(constant: object) -> bool:
    return isinstance(constant, str) and constant == _PLACEHOLDER


def _caller() -> str:
    frame = sys._getframe()
    while frame.f_back is not None and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    return f"{shown(Path(frame.f_code.co_filename))}:{frame.f_lineno}"
