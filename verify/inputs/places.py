"""Where users' files are, and which files are theirs."""

import os
import sysconfig
from functools import cache
from pathlib import Path

SHIPPED = "CLUSTERPROOF_SHIPPED"
"""The variable that names the folder which stands for the root of the user's own machine."""

PRODUCT = [
    Path(__file__).parents[2] / n for n in ("algorithms", "lowerbounds", "reports", "verify")
]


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
    """Whether a file or a folder is neither ours nor an installed library's."""
    return not (path + os.sep).startswith(_library_prefixes())


@cache
def _library_prefixes() -> tuple[str, ...]:
    installed = map(sysconfig.get_path, ("stdlib", "purelib", "platlib", "scripts"))
    return ("<frozen", "<string>", *(f"{folder}{os.sep}" for folder in (*PRODUCT, *installed)))
