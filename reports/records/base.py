"""What all records share."""

from typing import Any

from msgspec import Struct

Clusters = list[list[int]]
Parameters = dict[str, Any]


class Record(Struct, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True):
    """A value that is validated when it is read from JSON. Fields at their default are left out."""


def kind_of(evidence: Record) -> str:
    """The `kind` field of a piece of evidence. It names the modules that draw and recheck it."""
    return str(evidence.__struct_config__.tag)
