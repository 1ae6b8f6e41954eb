"""`clusterproof list`."""

import inspect
from typing import Annotated, Any

from typer import Argument

from clusterproof.verify.cli.options import ClaimsFile
from clusterproof.verify.core.catalog import CATALOGS

_KINDS = ", ".join(["claims", *CATALOGS])


def command(
    kind: Annotated[str, Argument(metavar="[KIND]", help=f"One of {_KINDS}.")] = "claims",
    claims: ClaimsFile = None,
) -> int:
    """List the claims, or the built-in names of one kind."""
    from clusterproof.algorithms import BadInput
    from clusterproof.reports.terminal.style import badge, console, table

    if kind == "claims":
        from clusterproof.verify.claims.checking import select

        found = select((), claims)
        rows = [(c.id, badge(c.record.recorded), c.record.statement) for c in found]
        console().print(table(["Claim", "Recorded", "Statement"], rows))
    elif kind in CATALOGS:
        catalog = CATALOGS[kind]
        described = [(name, *_describe(catalog.resolve(name))) for name in catalog.homes]
        console().print(table([catalog.kind.title(), "Parameters", "What it is"], described))
    else:
        raise BadInput(f"list takes one of {_KINDS}, not {kind!r}")
    return 0


def _describe(thing: Any) -> tuple[str, str]:
    """The options of a built-in, and the first paragraph of its docstring."""
    thing = getattr(thing, "rule", thing)
    parameters = inspect.signature(thing).parameters if callable(thing) else {}
    given = ("cluster", "request", "proposal", "target", "keeps", "d")
    summary = (getattr(thing, "summary", None) or inspect.getdoc(thing) or "").split("\n\n")[0]
    return ", ".join(name for name in parameters if name not in given), " ".join(summary.split())
