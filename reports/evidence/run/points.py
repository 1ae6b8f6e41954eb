"""Whether an instance's data describe its points one by one."""

from typing import Any

from clusterproof.reports.records import InstanceRecord


def rows_of(instance: InstanceRecord) -> list[Any] | None:
    """One item a point, if that is known: the rows were given to the class, or are the cube's.

    A class of one's own may keep anything in `data`. Its length proves nothing, since the m edges
    of a cycle look just like m points in a plane.
    """
    data = instance.data
    known = instance.data_given or instance.source == "parities"
    return data if known and isinstance(data, list) and len(data) == instance.m else None
