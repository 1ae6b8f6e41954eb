"""A broken axiom, as a witness."""

from clusterproof.reports.records.base import Record


class Violation(Record, kw_only=True, tag="violation", tag_field="kind"):
    axiom: str


AxiomWitness = Violation
"""Every kind of witness that `axioms` gives."""
