"""Packing a job for another process, and the user's files for another machine."""

import ast
import io
import pickle
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle

from clusterproof.algorithms import BadInput
from clusterproof.verify.inputs.code import describe
from clusterproof.verify.inputs.pickling import by_value
from clusterproof.verify.inputs.places import is_users
from clusterproof.verify.running.jobs import Job, Parcel

_CODE = re.compile(r"(?:(?P<file>.+\.py)|(?P<module>\w+)(?:\.\w+)*):[\w.]+")


def pack(jobs: Iterable[Job[Any]]) -> list[Parcel]:
    try:
        with by_value() as dumps:
            return [Parcel(dumps(Job(j.search, j.placeholder)), j.placeholder) for j in jobs]
    except (TypeError, pickle.PicklingError) as error:
        raise BadInput(f"the job cannot be passed to a worker: {describe(error)}") from None


def search_path() -> list[str]:
    """The folders from which the user's own modules are imported."""
    return [
        str(Path(entry).absolute())
        for entry in sys.path
        if is_users(entry) and Path(entry).is_dir()
    ]


def files_for(jobs: Iterable[Job[Any]]) -> dict[Path, bytes]:
    """The files that jobs name, and the user's modules that those import. Nothing else is sent."""
    folders = [Path.cwd(), *map(Path, search_path())]
    pending = [path for name in _names(jobs) for path in _files_named(name, folders)]
    files: dict[Path, bytes] = {}
    while pending:
        path = pending.pop().absolute()
        if path in files or not path.is_file():
            continue
        files[path] = path.read_bytes()
        if path.suffix == ".py":
            for module in _imports(files[path]):
                pending += _module_files(module, [path.parent, *folders])
    return files


def _names(jobs: Iterable[Job[Any]]) -> set[str | Path]:
    """Every string and path anywhere in the jobs."""
    names: set[str | Path] = set()

    class Walker(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, thing: Any) -> None:
            if isinstance(thing, str | Path):
                names.add(thing)

    Walker(io.BytesIO()).dump([job.search for job in jobs])
    return names


def _files_named(name: str | Path, folders: list[Path]) -> list[Path]:
    if isinstance(name, Path) or name.lower().endswith(".json"):
        return [Path(name)]
    if (code := _CODE.fullmatch(name)) is None:
        return []
    return [Path(code["file"])] if code["file"] else _module_files(code["module"], folders)


def _module_files(module: str, folders: list[Path]) -> list[Path]:
    for folder in folders:
        if (folder / f"{module}.py").is_file():
            return [file for file in [folder / f"{module}.py"] if is_users(str(file))]
        if (folder / module).is_dir() and module != "clusterproof":
            return [file for file in (folder / module).rglob("*.py") if is_users(str(file))]
    return []


def _imports(source: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # the worker will say what is wrong with it
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]
