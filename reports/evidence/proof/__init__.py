"""A proof, from its premises to its goal."""

import re
from collections.abc import Iterator

from clusterproof.reports.evidence.view import Printed, Styled, View
from clusterproof.reports.records.proof import Binding, Proof, Step
from clusterproof.reports.tables import Entry, Table
from clusterproof.reports.wording import counted


class ProofView(View[Proof]):
    title = "Proof"

    @property
    def noun(self) -> str:
        """A proof of format 1 or 2 has obligations, with no goal that they lead to."""
        return "obligations" if self.evidence.derivation is None else "steps"

    @property
    def steps(self) -> dict[str, Step]:
        derivation = self.evidence.derivation
        return {} if derivation is None else {step.name: step for step in derivation.steps}

    def reasons(self, step: Step) -> str:
        """The earlier steps that it cites, by number."""
        numbers = {name: number for number, name in enumerate(self.steps, 1)}
        cited = sorted(
            {numbers[c.name] for c in step.cites if c.name in numbers.keys() - {step.name}}
        )
        reasons = [*(["induction"] if step.induction else []), *map(str, cited)]
        return f"by {', '.join(reasons)}" if reasons else ""

    def formula(self, text: str) -> str:
        """Without the signs that tell symbols from variables."""
        return re.sub(r"[$?]", "", text)

    def equation(self, binding: Binding) -> str:
        head = " ".join([binding.symbol, *binding.variables])
        return self.formula(f"{f'({head})' if binding.variables else head} = {binding.body}")

    def terminal(self) -> Iterator[Printed]:
        proof = self.evidence
        yield Styled(proof.statement, "bold")
        steps = [
            f"{number}. {name}" + (f" ({reasons})" if reasons else "")
            for number, (name, reasons) in enumerate(self._rows(), 1)
        ]
        for heading, items in (
            ("Premises:", proof.premises),
            ("Goal:", list(self.steps)[-1:]),
            (f"{counted(len(steps), self.noun)}, each discharged:", steps),
            ("It is not vacuous. Each of these fails on a small instance:", proof.guards),
        ):
            if items:
                yield heading
                yield from (f"  {item}" for item in items)
        yield proof.tie

    def tables(self) -> list[Table]:
        rows = [
            [Entry(f"{number}. {name}", "prose"), Entry(reasons, "prose")]
            for number, (name, reasons) in enumerate(self._rows(), 1)
        ]
        return [Table("", [self.noun.removesuffix("s").capitalize(), "Follows"], rows)]

    def _rows(self) -> list[tuple[str, str]]:
        steps, names = self.steps, (each.name for each in self.evidence.obligations)
        return [(name, self.reasons(steps[name]) if name in steps else "") for name in names]

    def subtitle(self, name: str, parameters: str) -> list[str]:
        return []  # it is for all sizes
