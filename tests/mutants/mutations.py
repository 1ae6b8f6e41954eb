"""Small changes to the source of the engines, and of the code that they share."""

import ast
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]

SEEDED = (
    "algorithms/axioms/*.py",
    "algorithms/classes/*.py",
    "algorithms/model.py",
    "algorithms/partitions.py",
    "algorithms/targets.py",
    "algorithms/version_space.py",
    "verify/axioms/**/*.py",
    "verify/core/solver.py",
    "verify/core/tally.py",
    "verify/game/**/*.py",
    "verify/inputs/exact.py",
    "verify/inputs/formula.py",
    "verify/purity/images.py",
)

SWAPS = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitAnd,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}


class Mutant(NamedTuple):
    """`node` is a position in `ast.walk`."""

    file: str
    line: int
    node: int
    old: str
    new: str

    def __str__(self):
        return f"{self.file}:{self.line}: {self.old:.70} -> {self.new:.70}"


def mutate(node):
    """Change a node in place, if there is a way to, and say whether there was."""
    match node:
        case ast.Compare(ops=[op, *_]) if type(op) in SWAPS:
            node.ops[0] = SWAPS[type(op)]()
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            node.op = SWAPS[type(op)]()
        case ast.Constant(value=bool()):
            node.value = not node.value
        case ast.Constant(value=int()):
            node.value += 1
        case ast.Name(id=name) if name in OPPOSITES:
            node.id = OPPOSITES[name]
        case ast.If() | ast.IfExp():
            node.test = ast.UnaryOp(ast.Not(), node.test)
        case ast.For() | ast.comprehension():  # skip the last item
            node.iter = ast.parse(f"[*({ast.unparse(node.iter)})][:-1]", mode="eval").body
        case _:
            return False
    return True


def seeded_files():
    return sorted(path for pattern in SEEDED for path in ROOT.glob(pattern))


def mutants():
    for path in seeded_files():
        for number, node in enumerate(ast.walk(ast.parse(path.read_bytes()))):
            if line := getattr(getattr(node, "iter", node), "lineno", None):
                copy, old = _shallow(node), _first_line(node)
                if mutate(copy):
                    yield Mutant(str(path.relative_to(ROOT)), line, number, old, _first_line(copy))


def install(mutant):
    """Make the next import of its file load the mutant. Nothing is written to the disk."""
    path, usual = ROOT / mutant.file, SourceFileLoader.get_code

    def get_code(loader, name):
        if Path(loader.path) != path:
            return usual(loader, name)
        tree = ast.parse(path.read_bytes())
        mutate(list(ast.walk(tree))[mutant.node])
        return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_code


def _shallow(node):
    fields = {name: list(x) if isinstance(x, list) else x for name, x in ast.iter_fields(node)}
    return ast.copy_location(type(node)(**fields), node)


def _first_line(node):
    return ast.unparse(node).strip().partition("\n")[0]
