"""Where users' files are, and which files are theirs."""

import csv
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path

SHIPPED = "CLUSTERPROOF_SHIPPED"
"""The variable that names the folder which stands for the root of the user's own machine."""

PRODUCT = [
    Path(__file__).parents[2] / n for n in ("algorithms", "lowerbounds", "reports", "verify")
]

_SITES = frozenset({"site-packages", "dist-packages"})


def under(root: str | Path, path: Path) -> Path:
    return Path(root, path.relative_to(path.anchor))


def located(path: Path) -> Path:
    """Where to open a path that the user gave, on a machine to which it may have been shipped."""
    root = os.environ.get(SHIPPED)
    return (
        under(root, path) if root and path.is_absolute() and not path.is_relative_to(root) else path
    )


def at_home(path: Path) -> Path:
    """The inverse of `located`."""
    root = os.environ.get(SHIPPED)
    return Path(path.anchor, path.relative_to(root)) if root and path.is_relative_to(root) else path


def shown(path: Path) -> str:
    """A path as the user would type it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else at_home(path))


@cache
def is_users(path: str) -> bool:
    """Whether a file or a folder is neither ours nor an installed library's.

    A library may be in any `site-packages`, or in a plain folder of the search path, where
    `pip install --target` put it beside the user's own files. An editable project is the user's.
    """
    if (path + os.sep).startswith(_library_prefixes()):
        return False
    place = Path(path).absolute()
    if not _SITES.isdisjoint(place.parts):
        return False
    searched = {Path(entry).absolute() for entry in sys.path}
    return not any(
        place.relative_to(folder).parts[0] in _installed_in(folder)
        for folder in searched.intersection(place.parents)
    )


@cache
def _library_prefixes() -> tuple[str, ...]:
    installed = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")]
    installed.append(sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")))
    return ("<frozen", "<string>", *(f"{folder}{os.sep}" for folder in (*PRODUCT, *installed)))


@cache
def _installed_in(folder: Path) -> frozenset[str]:
    """The names in a folder that an installer put there, by its own records."""
    from importlib.metadata import distributions  # slow to import

    records = (found.read_text("RECORD") or "" for found in distributions(path=[str(folder)]))
    rows = csv.reader(line for record in records for line in record.splitlines() if line)
    return frozenset(row[0].partition("/")[0] for row in rows)
