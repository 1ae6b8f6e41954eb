"""Opening what users have stored."""

from pathlib import Path

from clusterproof.algorithms import BadInput
from clusterproof.reports.files import Unreadable, from_json
from clusterproof.reports.records import Results
from clusterproof.verify.inputs.text import read_bytes
from clusterproof.verify.running import store


def open_saved(path: Path) -> Results:
    """The results in a file from `--save`, or all those in a store."""
    content = read_bytes(path)
    if content.startswith(store.SIGNATURE):
        with store.opened(path) as kept:
            return kept.everything()
    try:
        return from_json(content)
    except Unreadable as error:
        raise BadInput(f"cannot open {path}: {error}") from None
