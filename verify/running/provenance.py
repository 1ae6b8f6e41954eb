"""Which files a result depends on, and whether they are still the same."""

import os
import sys
import sysconfig
from contextlib import suppress
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from clusterproof.verify.inputs.places import PRODUCT, at_home, is_users

Manifest = dict[str, str]
"""The digest of each file, by its absolute path."""

_CHANGED = "changed while in use"


def digest(path: str) -> str:
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return "absent"


@cache
def product_digest() -> str:
    """One digest of all our source, the same wherever it is installed."""
    files = sorted(file for package in PRODUCT for file in package.rglob("*.py"))
    return sha256("".join(digest(str(file)) for file in files).encode()).hexdigest()


class Recorder:
    """Notes each module that this process loads, and each file of the user's that it reads.

    A digest is taken as the file is used, so an edit during a long run is not mistaken for the
    code that ran.
    """

    def __init__(self) -> None:
        self._files: Manifest = {}
        self._busy = False
        self._standard = sysconfig.get_path("stdlib") + os.sep
        self._volatile = ("/proc/", "/sys/", "/dev/", os.environ["HYPOTHESIS_STORAGE_DIRECTORY"])
        self._installed = (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))
        self.manifest()
        sys.addaudithook(self._audit)

    def manifest(self) -> Manifest:
        for module in list(sys.modules.values()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and str(at_home(Path(file))) not in self._files:
                self._note(file)
        return dict(self._files)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            file = getattr(arguments[0], "co_filename", "<")
        elif event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            file = arguments[0]
        else:
            return
        if not self._busy and isinstance(file, str | bytes | os.PathLike):
            file = os.fsdecode(file)
            if not file.startswith("<") and is_users(str(Path(file).absolute())):
                self._note(file)

    def _note(self, file: str) -> None:
        path = Path(file).absolute()
        standard = str(path).startswith(self._standard) and not str(path).startswith(
            self._installed
        )
        if standard or str(path).startswith(self._volatile) or "__pycache__" in path.parts:
            return
        self._busy = True
        try:
            name, now = str(at_home(path)), digest(str(path))
            self._files[name] = now if self._files.get(name, now) == now else _CHANGED
        finally:
            self._busy = False
