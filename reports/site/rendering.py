"""The templates, and what they may call. Whatever they print is escaped."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from clusterproof.reports import changes, outline, tables, wording
from clusterproof.reports.mathematics import Atom, Row, Script, formula, pieces
from clusterproof.reports.site import glossary, lattice, layouts, sketch
from clusterproof.reports.site.film import film_of
from clusterproof.reports.wording import sentence

MOST_ROWS, MOST_COLUMNS = 500, 40

_ELEMENTS = {
    "number": Markup("<mn>{}</mn>"),
    "letter": Markup("<mi>{}</mi>"),
    "name": Markup('<mi mathvariant="normal">{}</mi>'),
    "operator": Markup("<mo>{}</mo>"),
    "sign": Markup('<mo stretchy="false" lspace="0" rspace="0">{}</mo>'),
    "space": Markup('<mspace width="0.17em">{}</mspace>'),
}


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def prose(text: str) -> Markup:
    """A sentence, with its mathematics as MathML."""
    found = pieces(wording.printable(text))
    return Markup().join(piece if isinstance(piece, str) else _math(piece) for piece in found)


def typeset(bound: str) -> Markup:
    row = formula(bound)
    return Markup("<code>{}</code>").format(wording.printable(bound)) if row is None else _math(row)


def _math(row: Row) -> Markup:
    return Markup("<math>{}</math>").format(_row(row))


def _row(row: Row) -> Markup:
    return Markup("<mrow>{}</mrow>").format(Markup().join(map(_node, row)))


def _node(node: Atom | Script) -> Markup:
    if isinstance(node, Atom):
        return _ELEMENTS[node.kind].format(node.text)
    element = Markup("<msup>{}{}</msup>" if node.raised else "<msub>{}{}</msub>")
    return element.format(_node(node.base), _row(node.script))


def _shown(value: Any) -> Any:
    return value if isinstance(value, Markup | int | float) else wording.printable(value)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    static = files(__name__.rpartition(".")[0]) / "static"
    script = (static / "report.js").read_text("utf-8")
    environment.filters |= {
        "prose": prose,
        "typeset": typeset,
        "sentence": sentence,
        "counted": wording.counted,
    }
    environment.globals |= {
        "style": Markup((static / "report.css").read_text("utf-8")),
        "script": Markup(script),
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "changes": changes,
        "glossary": glossary,
        "lattice": lattice,
        "layouts": layouts,
        "outline": outline,
        "sketch": sketch,
        "tables": tables,
        "wording": wording,
        "film_of": film_of,
        "MOST_ROWS": MOST_ROWS,
        "MOST_COLUMNS": MOST_COLUMNS,
    }
    return environment
