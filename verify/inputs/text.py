"""The text of a file that a user supplies."""

from json import detect_encoding
from pathlib import Path

from clusterproof.algorithms.errors import BadInput, PastLimit
from clusterproof.verify.inputs.places import located

MOST_MEGABYTES = 256


def read_bytes(path: Path) -> bytes:
    try:
        with located(path).open("rb") as file:
            content = file.read(MOST_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MOST_MEGABYTES * 2**20:
        raise PastLimit(f"{path} is past the limit of {MOST_MEGABYTES} MB")
    return content


def read_text(path: Path) -> str:
    content = read_bytes(path)
    text = content.decode(detect_encoding(content), errors="replace")
    if "\0" in text:
        raise BadInput(f"{path} is not a text file; save it as plain text in UTF-8")
    return text
