"""Recording what a result depends on besides its job: files, folders and variables."""

import json
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from hashlib import sha256
from pathlib import Path
from types import FrameType
from typing import Any

from clusterproof.verify.inputs.places import PRODUCT, SHIPPED, at_home, is_users
from clusterproof.verify.running.observations import EVERY_VARIABLE, OF_PATHS, digest, variables

Manifest = dict[str, str]
"""The state of each thing that was read, by its key in `observations`."""

_CHANGED = "changed while in use"
_VOLATILE = ("/proc/", "/sys/", "/dev/")
_OUT_OF_SIGHT = {"os.fork", "os.posix_spawn", "os.system", "socket.connect", "subprocess.Popen"}
_READS = {"ctypes.dlopen", "exec", "open", "sqlite3.connect"}
_HEARD = {*_OUT_OF_SIGHT, *_READS, "os.listdir", "os.scandir", "pathlib.Path.glob"}
# A process pool raises no audit event, but imports one of these when it starts a process.
_POOL = re.compile(r"multiprocessing\.popen_\w+|.*loky\.backend\.popen_\w+")
# These dependencies of ours go through the whole environment for settings of their own.
_SCANNERS = {"hypothesis", "networkx"}
_SIZE_OR_TIME = {"stat", "lstat", "getsize", "getmtime", "getctime"}


@cache
def product_digest() -> str:
    """One digest of all our source, the same wherever it is installed."""
    files = sorted(file for package in PRODUCT for file in package.rglob("*.py"))
    return sha256("".join(digest(str(file)) for file in files).encode()).hexdigest()


class Recorder:
    """Notes the modules that this process loads or misses, the variables that it reads, and the
    user's paths that it reads, lists or tests.

    A digest is taken as the file is used, so an edit during a long run is not mistaken for the
    code that ran.
    """

    def __init__(self) -> None:
        self._files: Manifest = {}
        self._environment, self._variables = dict(os.environ), set[str]()
        self._thread = threading.local()
        self._standard = sysconfig.get_path("stdlib") + os.sep
        self.manifest()
        sys.addaudithook(self._audit)
        sys.meta_path.append(self)
        # Python has no audit event for a test of a path, or for a read of a variable.
        for name in ("stat", "lstat", "access"):
            self._watch(os, name, self._tested)
        self._watch(type(os.environ), "__getitem__", self._read_variable)
        for name in ("__iter__", "__len__"):
            self._watch(type(os.environ), name, self._read_variable)

    def manifest(self) -> Manifest:
        with self._unwatched():
            for name, module in list(sys.modules.items()):
                file = getattr(module, "__dict__", {}).get("__file__")
                if isinstance(file, str) and str(at_home(Path(file))) not in self._files:
                    self._note("content", file)
                if _POOL.fullmatch(name):
                    self._files["unseen:process pool"] = ""
            if not (names := sorted(self._variables)):
                return dict(self._files)
            state = variables(names, self._environment)
            return {**self._files, f"variables:{json.dumps(names)}": state}

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """As the last finder, this hears of each import that fails. The module may yet appear."""
        with self._unwatched():
            for folder in sys.path if path is None else path:
                for suffix in ("", ".py"):
                    self._note("existence", str(Path(folder, name.rpartition(".")[2] + suffix)))

    def _watch(self, owner: Any, name: str, note: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def watched(*arguments: Any, **options: Any) -> Any:
            if not self._is_busy():
                with self._unwatched():
                    note(*arguments, **options)
            return original(*arguments, **options)

        setattr(owner, name, watched)
        for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in able:
                able.add(watched)

    def _read_variable(self, environment: object, key: object = EVERY_VARIABLE) -> None:
        caller, _ = _caller(sys._getframe(2))
        if isinstance(key, str | bytes) and (caller is None or _package(caller) not in _SCANNERS):
            self._variables.add(os.fsdecode(key))

    def _tested(self, path: object, *_: object, **options: object) -> None:
        caller, asked = _caller(sys._getframe(2))
        if not _is_importing(sys._getframe(2)):
            self._note_users("existence", path)
            if caller is not None and _is_users(caller) and (asked or "stat") in _SIZE_OR_TIME:
                self._note_users("status", path)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _HEARD and not self._is_busy():
            with self._unwatched():
                self._heard(event, arguments, sys._getframe().f_back)

    def _heard(self, event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> None:
        match event:
            case "exec":
                self._note_users("content", getattr(arguments[0], "co_filename", None))
            case "open" if not arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                self._note_users("content", arguments[0])
            case "ctypes.dlopen":
                self._note_users("content", arguments[0])
            case "sqlite3.connect":
                database = re.sub(r"^file:([^?]*).*", r"\1", os.fsdecode(arguments[0]))
                for suffix in ("", "-wal"):
                    self._note_users("content", database + suffix)
            case "os.listdir" | "os.scandir" if not _is_importing(frame):
                self._note_users("listing", "." if arguments[0] is None else arguments[0])
            case "pathlib.Path.glob":  # a pattern with no wildcard lists no folder
                self._note_users("existence", Path(arguments[0], arguments[1]))
            case _ if event in _OUT_OF_SIGHT:
                if (caller := _caller(frame)[0]) is not None and _is_users(caller):
                    self._files[f"unseen:{event}"] = ""

    def _note_users(self, kind: str, file: object) -> None:
        if isinstance(file, str | bytes | os.PathLike):
            name = os.fsdecode(file)
            if not name.startswith("<") and is_users(str(Path(name).absolute())):
                self._note(kind, name)

    def _note(self, kind: str, file: str) -> None:
        path = Path(file).absolute()
        standard = str(path).startswith(self._standard) and "site-packages" not in path.parts
        if standard or f"{path}/".startswith(_VOLATILE) or "__pycache__" in path.parts:
            return
        if Path(self._environment.get(SHIPPED, "")).parent.is_relative_to(path):
            return  # the way to a Dask worker's scratch folder is no input
        name = str(at_home(path)) if kind == "content" else f"{kind}:{at_home(path)}"
        now = OF_PATHS[kind](str(path))
        self._files[name] = now if self._files.get(name, now) == now else _CHANGED

    def _is_busy(self) -> bool:
        return getattr(self._thread, "busy", False)

    @contextmanager
    def _unwatched(self) -> Iterator[None]:
        """What the recorder itself reads is not recorded."""
        before, self._thread.busy = self._is_busy(), True
        try:
            yield
        finally:
            self._thread.busy = before


def _caller(frame: FrameType | None) -> tuple[FrameType | None, str | None]:
    """The nearest frame outside the standard library, and the function there that it called."""
    called = None
    while frame is not None and _package(frame) in sys.stdlib_module_names and not _is_users(frame):
        called, frame = frame.f_code.co_name, frame.f_back
    return frame, called


def _is_importing(frame: FrameType | None) -> bool:
    """Python lists each folder of its search path, but only modules there matter to it."""
    name = "" if frame is None else str(frame.f_globals.get("__name__"))
    return name.startswith(("importlib._", "importlib.metadata", "importlib_metadata", "_frozen"))


def _is_users(frame: FrameType) -> bool:
    return is_users(frame.f_code.co_filename)


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
