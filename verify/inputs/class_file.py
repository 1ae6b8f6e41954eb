"""A class given as a JSON file of targets."""

from pathlib import Path

import msgspec

from clusterproof.algorithms import BadInput, Instance
from clusterproof.verify.inputs.text import read_text


class _ClassFile(msgspec.Struct):
    points: int
    targets: list[list[list[int]]]


def is_class_file(name: object) -> bool:
    return isinstance(name, str | Path) and str(name).lower().endswith(".json")


def read_class_file(path: Path) -> Instance:
    try:
        content = msgspec.json.decode(read_text(path), type=_ClassFile, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        shape = '{"points": 3, "targets": [[[0], [1, 2]], ...]}'
        raise BadInput(f"{path} is not a class file such as {shape}: {error}") from None
    try:
        return Instance(content.points, content.targets)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
