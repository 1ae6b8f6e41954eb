"""Writing a site into a folder without harm to anything else that is in it.

A manifest lists the SHA-256 of each file that was written. Only a file that still matches its
line is ever replaced or removed, and a line is never used as a path.
"""

import os
from collections.abc import Iterable, Mapping
from hashlib import file_digest, sha256
from pathlib import Path

from clusterproof.reports.files import write_atomically

INDEX, PAGES, MANIFEST = "index.html", "pages", ".clusterproof-report"

_FIRST_LINE = "The files that clusterproof wrote here, and may replace."


class InTheWay(OSError):
    """A site cannot be written without harm to a file that is not its own."""


def require_room(folder: Path, names: Iterable[str] = (INDEX,)) -> None:
    """Raise an `OSError` if these files cannot go in the folder. Nothing is changed."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InTheWay(f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise InTheWay("permission denied")
    pages, listed = folder / PAGES, _listed(folder)
    if pages.is_symlink() or pages.is_file():
        raise _foreign(pages)
    for name in names:
        if os.path.lexists(folder / name) and _line(folder, name) not in listed:
            raise _foreign(folder / name)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of an earlier site that this one lacks."""
    require_room(folder, files)
    (folder / PAGES).mkdir(parents=True, exist_ok=True)
    old = _listed(folder)
    new = {f"{sha256(content).hexdigest()}  {name}" for name, content in files.items()}
    _write_manifest(folder, old | new)  # so that a write that is cut short can be repeated
    for name, content in files.items():
        write_atomically(folder / name, content)
    stale = {line.partition("  ")[2] for line in old} - files.keys()
    for path in [*folder.iterdir(), *(folder / PAGES).iterdir()]:
        name = path.relative_to(folder).as_posix()
        if name in stale and _line(folder, name) in old:
            path.unlink()
    _write_manifest(folder, new)


def _line(folder: Path, name: str) -> str | None:
    path = folder / name
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return f"{file_digest(file, 'sha256').hexdigest()}  {name}"


def _listed(folder: Path) -> set[str]:
    path = folder / MANIFEST
    if not os.path.lexists(path):
        return set()
    plain = path.is_file() and not path.is_symlink()
    lines = path.read_text("utf-8", "replace").splitlines() if plain else []
    if lines[:1] != [_FIRST_LINE]:
        raise _foreign(path)
    return set(lines[1:])


def _write_manifest(folder: Path, lines: set[str]) -> None:
    write_atomically(folder / MANIFEST, "\n".join([_FIRST_LINE, *sorted(lines), ""]).encode())


def _foreign(path: Path) -> InTheWay:
    return InTheWay(
        f"{path} is not from an earlier report, or was edited; move it, or choose another folder"
    )
