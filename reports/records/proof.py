"""The obligations of a proof, as SMT-LIB 2."""

from clusterproof.reports.records.base import Record


class Proof(Record, kw_only=True, tag="proof", tag_field="kind"):
    name: str
