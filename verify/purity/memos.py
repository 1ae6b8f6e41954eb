"""Hand-written memos that are as sound as `functools.cache`, told by their form.

Any other memo is checked by making each call again without it, which costs what the memo saved.
"""

import ast
from types import CodeType

Function = ast.FunctionDef | ast.Lambda
Use = ast.Name | ast.Attribute


def word_of(node: ast.AST) -> str | None:
    """The name at the end of `name`, `x.name` or `x.name[i]`."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(container):
            return word_of(container)
    return None


def memos_in(function: Function, code: CodeType) -> frozenset[str]:
    """The names that it uses as memos, and in no other way."""
    body = _Body(function, code)
    uses: dict[str, list[Use]] = {}
    for node in ast.walk(function):
        match node:
            case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
                uses.setdefault(name, []).append(node)
    forms = body.is_by_arguments, body.is_by_key, body.is_constant
    return frozenset(name for name, found in uses.items() if any(form(found) for form in forms))


class _Body:
    def __init__(self, function: Function, code: CodeType) -> None:
        self.nodes, self.enclosing = list(ast.walk(function)), set(code.co_freevars)
        self.statements = function.body if isinstance(function, ast.FunctionDef) else []
        self.parameters = {x.arg for x in ast.walk(function.args) if isinstance(x, ast.arg)}
        self.stored = [name.id for name in _names(function) if isinstance(name.ctx, ast.Store)]
        self.keys: dict[ast.AST, ast.expr] = {}
        """The key at each `memo[key]`, `key in memo` and `memo.get(key)`."""
        self.values: dict[str, ast.expr] = {}
        """What is assigned just once, as in `key = a, b`."""
        for node in self.nodes:
            match node:
                case (
                    ast.Subscript(memo, key, ast.Load() | ast.Store())
                    | ast.Compare(key, [ast.In() | ast.NotIn()], [memo])
                    | ast.Call(ast.Attribute(memo, "get" | "setdefault"), [key, *_])
                ):
                    self.keys[memo] = key
                case ast.Assign([ast.Name(name)], value) if self.stored.count(name) == 1:
                    self.values[name] = value

    def is_by_arguments(self, uses: list[Use]) -> bool:
        """Whether each use is under one key, which holds every input."""
        if (key := self._key(uses)) is None or not self.parameters.isdisjoint(self.stored):
            return False
        if not self._is_written_once(uses):
            return False
        key = self.values.get(key.id, key) if isinstance(key, ast.Name) else key
        return self._inputs(uses[0]) <= _whole_parts(key)

    def is_by_key(self, uses: list[Use]) -> bool:
        """Whether it is only read, after `if key not in memo: memo[key] = f(key)` or the like."""
        if (key := self._key(uses)) is None:
            return False
        values, others = [], set(uses)
        for node in self.nodes:
            match node:
                case ast.If(
                    ast.Compare(_, [ast.NotIn()], [memo]),
                    [ast.Assign([ast.Subscript(filled)], value)],
                    [],
                ) if {memo, filled} <= others:
                    values.append(value)
                    others -= {memo, filled}
                case ast.Call(ast.Attribute(memo, "setdefault"), [_, value]) if memo in others:
                    values.append(value)
                    others.remove(memo)
                case ast.Subscript(memo, _, ast.Load()):
                    others.discard(memo)
        inputs = self._inputs(uses[0]) | set(self.stored)
        parts = set(map(ast.dump, [key, *getattr(key, "elts", ())]))
        return len(values) == 1 and not others and inputs.isdisjoint(_outside(values[0], parts))

    def is_constant(self, uses: list[Use]) -> bool:
        """Whether it is first used in `if memo is None: memo = ...`, which names no input."""
        match next((s for s in self.statements if set(uses) & set(ast.walk(s))), None):
            case ast.If(ast.Compare(memo, [ast.Is()], [ast.Constant(None)]), _, []) as first:
                stores = {use for use in uses if isinstance(use.ctx, ast.Store)}
                named = _names(first)
                elsewhere = list(self.stored)
                for name in named:
                    if isinstance(name.ctx, ast.Store):
                        elsewhere.remove(name.id)
                inputs = self._inputs(uses[0]) | set(elsewhere)
                from_none = inputs.isdisjoint(name.id for name in named)
                return memo in uses and stores <= set(ast.walk(first)) and from_none
        return False

    def _is_written_once(self, uses: list[Use]) -> bool:
        """Whether one statement fills it, with a value that owes nothing to what it held."""
        assignments = [
            x for x in self.nodes if isinstance(x, ast.Assign | ast.AugAssign | ast.NamedExpr)
        ]
        stale: set[str] = set()

        def is_stale(value: ast.AST) -> bool:
            return any(x in uses or getattr(x, "id", None) in stale for x in ast.walk(value))

        for _ in assignments:
            for assignment in assignments:
                if is_stale(assignment.value):
                    stale |= {x.id for x in _names(assignment) if isinstance(x.ctx, ast.Store)}
        stores = [
            assignment
            for assignment in assignments
            for x in ast.walk(assignment)
            if isinstance(x, ast.Subscript) and isinstance(x.ctx, ast.Store) and x.value in uses
        ]
        return len(stores) <= 1 and all(
            isinstance(store, ast.Assign) and not is_stale(store.value) for store in stores
        )

    def _key(self, uses: list[Use]) -> ast.expr | None:
        """The key, if every use has the same."""
        keys = [self.keys.get(use) for use in uses]
        return keys[0] if len({key and ast.dump(key) for key in keys}) == 1 else None

    def _inputs(self, memo: Use) -> set[str]:
        """What may differ between two calls that share this memo."""
        if isinstance(memo, ast.Attribute):
            return (self.parameters | self.enclosing) - {"self", "__class__"}
        if memo.id in self.enclosing:
            return self.parameters
        return (self.parameters | self.enclosing) - {memo.id}


def _whole_parts(key: ast.expr) -> set[str]:
    """The variables that a key holds whole."""
    match key:
        case ast.Name(name):
            return {name}
        case ast.Tuple(items) | ast.Call(ast.Name("tuple"), items):
            return {name for item in items for name in _whole_parts(item)}
    return set()


def _outside(value: ast.AST, parts: set[str]) -> set[str]:
    """The variables that a value names, other than within these parts."""
    if ast.dump(value) in parts:
        return set()
    inner = {name for child in ast.iter_child_nodes(value) for name in _outside(child, parts)}
    return {value.id} if isinstance(value, ast.Name) else inner


def _names(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
