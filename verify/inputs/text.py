"""The text of a file that a user supplies."""

from pathlib import Path

from charset_normalizer import from_bytes

from clusterproof.algorithms.errors import BadInput, PastLimit

MOST_MEGABYTES = 256


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MOST_MEGABYTES * 2**20:
        raise PastLimit(f"{path} is past the limit of {MOST_MEGABYTES} MB")
    return content


def read_text(path: Path) -> str:
    encodings = ["utf_8", "utf_16", "cp1252"]
    decoded = from_bytes(read_bytes(path), cp_isolation=encodings, threshold=10).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise BadInput(f"{path} is not a text file; save it as plain text in UTF-8")
    return text
