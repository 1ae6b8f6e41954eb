"""From what the user names to the properties that are checked."""

from collections.abc import Sequence
from typing import Any

from clusterproof.algorithms import BadInput
from clusterproof.algorithms.axioms.shape import Property, Setting
from clusterproof.verify.axioms.cell import AxiomsCell
from clusterproof.verify.core.catalog import KINDS


def applicable(cell: AxiomsCell, only: Sequence[Any] | None) -> list[Any]:
    """The axioms to check, each by its name if it has one."""
    subject, kind = cell.as_given, cell.as_given.kind
    setting = Setting(bool(subject.k), not subject.form.larger_is_closer, cell.data is not None)

    def objection(thing: Any) -> str | None:
        return axiom_of(thing, cell.kind).objection(setting)

    if only is None:
        usual = [*kind.usual, *(() if subject.built_in else kind.hygiene)]
        return [axiom.name for axiom in usual if not objection(axiom)]
    chosen = []
    for item in only:
        if item == "all":
            chosen += [name for name in kind.properties.homes if not objection(name)]
        elif why := objection(item):
            raise BadInput(f"{axiom_of(item, cell.kind).name} {why}")
        else:
            chosen.append(item)
    return list(dict.fromkeys(chosen))


def axiom_of(thing: Any, kind: str = "clustering") -> Property:
    catalog = KINDS.resolve(kind).properties
    if not isinstance(found := catalog.resolve(thing), Property):
        name = catalog.name(thing)
        raise BadInput(f"{name} is not an axiom; make one with Axiom(name, allows=…)")
    return found


def reference(thing: Any, kind: str) -> str:
    """What loads an axiom again. A live one of the user's own has its name in <>."""
    if isinstance(thing, str):
        return thing
    catalog = KINDS.resolve(kind).properties
    built_in = thing.name in catalog.homes and catalog.resolve(thing.name) is thing
    return str(thing.name) if built_in else f"<{thing.name}>"
