"""Finished results in SQLite, so that a sweep resumes where it stopped."""

import json
import pickletools
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path

from clusterproof.algorithms import BadInput
from clusterproof.reports.files import Unreadable, from_json, to_json
from clusterproof.reports.records import Result, Results
from clusterproof.verify.running.jobs import Parcel
from clusterproof.verify.running.observations import observe
from clusterproof.verify.running.provenance import Manifest, product_digest

FORMAT = 1
SIGNATURE = b"SQLite format 3\0"

_APPLICATION = int.from_bytes(b"clpf")
_SCHEMA = (
    "CREATE TABLE manifests (id TEXT PRIMARY KEY, files BLOB NOT NULL)",
    "CREATE TABLE cells (job TEXT PRIMARY KEY, manifest TEXT, whole INTEGER, result BLOB)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)


class Store:
    """A result is filed under its job, and holds while all that it read is unchanged."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._observe = cache(observe)
        self._current = cache(self._is_current)

    def find(self, parcel: Parcel) -> Result | None:
        query = "SELECT manifest, result FROM cells WHERE job = ?"
        row = self._connection.execute(query, [_key(parcel)]).fetchone()
        return from_json(row[1])[0] if row is not None and self._current(row[0]) else None

    def keep(self, parcel: Parcel, result: Result, files: Manifest) -> None:
        listed = json.dumps(files, sort_keys=True).encode()  # a path need not be UTF-8
        manifest = sha256(listed).hexdigest()
        row = _key(parcel), manifest, parcel.whole, to_json(Results([result]))
        self._connection.execute(
            "INSERT OR IGNORE INTO manifests VALUES (?, ?)", (manifest, listed)
        )
        self._connection.execute("INSERT OR REPLACE INTO cells VALUES (?, ?, ?, ?)", row)

    def everything(self) -> Results:
        """The latest result of each whole job."""
        query = "SELECT result FROM cells WHERE whole ORDER BY rowid"
        rows = self._connection.execute(query).fetchall()
        return Results(from_json(result)[0] for (result,) in rows)

    def _is_current(self, manifest: str) -> bool:
        query = "SELECT files FROM manifests WHERE id = ?"
        row = self._connection.execute(query, [manifest]).fetchone()
        files = {} if row is None else json.loads(row[0])
        return bool(files) and all(self._observe(key) == known for key, known in files.items())


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    """Open a store, or make one. Each statement commits by itself, so a kill loses nothing."""
    try:
        with closing(sqlite3.connect(path.absolute(), timeout=60, isolation_level=None)) as db:
            if _identity(db) == (0, 0, 0):
                db.execute("BEGIN IMMEDIATE")  # another run may be making it too
                for statement in _SCHEMA if _identity(db) == (0, 0, 0) else ():
                    db.execute(statement)
                db.execute("COMMIT")
            application, version, _ = _identity(db)
            if application != _APPLICATION:
                raise Unreadable("it is a database of some other program")
            if version != FORMAT:
                raise Unreadable(f"it has format {version}, and this release reads format {FORMAT}")
            yield Store(db)
    except (sqlite3.Error, Unreadable, json.JSONDecodeError) as error:
        raise BadInput(f"cannot use {path} as a store: {error}") from None


def _identity(db: sqlite3.Connection) -> tuple[int, int, int]:
    sources = "pragma_application_id, pragma_user_version, (SELECT count(*) FROM sqlite_master)"
    application, version, tables = db.execute(f"SELECT * FROM {sources}").fetchone()
    return application, version, tables


def _key(parcel: Parcel) -> str:
    """The job holds the options and the data. The rest decides what its names stand for."""
    context = repr((product_digest(), sys.version, str(Path.cwd()), sys.path))
    return sha256(context.encode() + pickletools.optimize(parcel.job)).hexdigest()
