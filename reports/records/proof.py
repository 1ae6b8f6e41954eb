"""A proof for all sizes: its goal, its steps, and what keeps them honest.

A formula is an S-expression in the words of SMT-LIB, over `$symbols` and integer `?variables`.
"""

from clusterproof.reports.records.base import Record


class Script(Record, kw_only=True):
    """One obligation. The script is unsatisfiable exactly if the obligation holds."""

    name: str
    smtlib: str


class Binding(Record, kw_only=True):
    """The value of a symbol at its variables, in a definition or an instance."""

    symbol: str
    variables: list[str] = []
    body: str


class Citation(Record, kw_only=True):
    """An assumption, a definition or a step, with `values` put in, for all `variables`."""

    name: str
    variables: list[str] = []
    values: list[Binding] = []


class Step(Record, kw_only=True):
    """The formula follows from what is cited, under the assumptions that it `supposes`."""

    name: str
    formula: str
    supposes: list[str] = []
    cites: list[Citation] = []
    induction: str | None = None
    """An integer. The step may cite itself where that is smaller, and not negative."""


class Derivation(Record, kw_only=True):
    """The last step is the goal, and supposes only the proof's premises."""

    goal: str
    symbols: dict[str, str]
    """The sorts of each one's arguments and value: "IIB" takes two integers to a truth value."""
    definitions: list[list[Binding]]
    """In order. Those of one group are defined together, by recursion."""
    assumptions: dict[str, str]
    """The premises, and what is supposed for a few steps."""
    steps: list[Step]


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
    derivation: Derivation | None = None
    """What the obligations were made from. Formats 1 and 2 have none."""
