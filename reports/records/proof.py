"""A proof for all sizes: its obligations as SMT-LIB 2, and what keeps them honest."""

from clusterproof.reports.records.base import Record


class Script(Record, kw_only=True):
    """One obligation. The script is unsatisfiable exactly if the obligation holds."""

    name: str
    smtlib: str


class Proof(Record, kw_only=True, tag="proof", tag_field="kind"):
    """`name` is the id of the claim that is proved."""

    name: str
    statement: str
    premises: list[str]
    obligations: list[Script]
    guards: list[str]
    """Changes to the theorem, each of which was shown to break the proof."""
    tie: str
    """How the model was compared with the code, in a sentence."""
