"""What all records share."""

from typing import Any

from msgspec import Struct

Clusters = list[list[int]]
Parameters = dict[str, Any]


class Record(Struct, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True):
    """A value that is validated when it is read from JSON. Fields at their default are left out."""
