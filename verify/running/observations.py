"""What a job can learn from outside, each as a key and a function that says how it stands now.

A file's content has the file's absolute path as its key. Any other key is `kind:subject`.
"""

import json
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import file_digest, pbkdf2_hmac, sha256
from pathlib import Path

from clusterproof.verify.inputs.places import SHIPPED

OURS = frozenset({"PYTHONHASHSEED", SHIPPED})
"""Variables that the supervisor sets, whatever the user's shell says."""

EVERY_VARIABLE = "="
"""Stands for a read of the whole environment. No variable can have this name."""

_ABSENT = "absent"


def observe(key: str) -> str | None:
    """The present state of what a key names, or None if that cannot be known."""
    if Path(key).is_absolute():
        return digest(key)
    kind, _, subject = key.partition(":")
    if kind == "variables":
        return variables(json.loads(subject), os.environ)
    return OF_PATHS[kind](subject) if kind in OF_PATHS else None


def digest(path: str) -> str:
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return _ABSENT


def listing(path: str) -> str:
    with suppress(OSError, ValueError), os.scandir(path) as entries:
        names = sorted((entry.name, entry.is_dir()) for entry in entries)
        return sha256(ascii(names).encode()).hexdigest()
    return _ABSENT


def existence(path: str) -> str:
    """The type and the permissions of a name, and of what it links to."""
    modes = []
    with suppress(OSError, ValueError):
        for follow in (False, True):
            mode = Path(path).stat(follow_symlinks=follow).st_mode
            modes.append("folder" if stat.S_ISDIR(mode) else stat.filemode(mode)[:4])
    return " ".join(modes) or _ABSENT


def status(path: str) -> str:
    with suppress(OSError, ValueError):
        found = Path(path).stat()
        return f"{found.st_size} bytes at {found.st_mtime_ns}"
    return _ABSENT


OF_PATHS = {"content": digest, "listing": listing, "existence": existence, "status": status}


def variables(names: list[str], environment: Mapping[str, str]) -> str:
    """One digest for all these variables. They may be secrets, so guessing is made slow."""
    read = sorted({*names, *(environment if EVERY_VARIABLE in names else ())} - OURS)
    return _slow_digest(ascii([environment.get(name) for name in read]), ascii(read))


@cache
def _slow_digest(secret: str, salt: str) -> str:
    return pbkdf2_hmac("sha256", secret.encode(), salt.encode(), 100_000).hex()
