"""The text of a file that a user supplies."""

import io
from json import detect_encoding
from pathlib import Path
from typing import BinaryIO, TextIO

from clusterproof.algorithms.errors import BadInput, PastLimit
from clusterproof.verify.inputs.places import located

MOST_MEGABYTES = 256


def open_bytes(path: Path) -> BinaryIO:
    """The file, if it is within the limit. It can be read twice, even if it is a pipe."""
    most = MOST_MEGABYTES * 2**20
    try:
        file: BinaryIO = located(path).open("rb")
        if not located(path).is_file():
            with file as pipe:
                file = io.BytesIO(pipe.read(most + 1))
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if file.seek(0, io.SEEK_END) > most:
        file.close()
        raise PastLimit(f"{path} is past the limit of {MOST_MEGABYTES} MB")
    file.seek(0)
    return file


def open_text(path: Path) -> TextIO:
    file = open_bytes(path)
    start = file.read(4096)
    file.seek(0)
    encoding = detect_encoding(start)
    if "\0" in start.decode(encoding, errors="replace"):
        file.close()
        raise BadInput(f"{path} is not a text file; save it as plain text in UTF-8")
    return io.TextIOWrapper(file, encoding, errors="replace")


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as file:
        return file.read()


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()
