"""A derivation in the order of a paper: the statement, the argument, and then each lemma."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from string import ascii_uppercase

from clusterproof.reports.evidence.proof.notation import equation, written
from clusterproof.reports.records.proof import Binding, Citation, Derivation, Step

_SORTS = {"B": "truth value", "I": "integer", "R": "real"}


@dataclass
class Section:
    """The theorem's own steps, or with a `lemma` and its `letter`, that lemma's."""

    lemma: str = ""
    letter: str = ""
    steps: list[Step] = field(default_factory=list)

    def words(self, name: str) -> str:
        return name.removeprefix(f"{self.lemma}: ") if self.lemma else name


class Outline:
    def __init__(self, derivation: Derivation, premises: list[str]) -> None:
        self.derivation, self.premises = derivation, premises
        self.defined = {each.symbol: each for group in derivation.definitions for each in group}
        self.steps = {step.name: step for step in derivation.steps}
        self.labels = {name: f"P{number}" for number, name in enumerate(premises, 1)}
        lemmas = {_lemma_of(symbol) for symbol in derivation.symbols}
        sections = {"": Section()}
        for step in derivation.steps:
            lemma = step.name.partition(": ")[0]
            lemma = lemma if lemma in lemmas and ": " in step.name else ""
            section = sections.setdefault(lemma, Section(lemma, _letter(len(sections) - 1)))
            section.steps.append(step)
            self.labels[step.name] = f"{section.letter}{len(section.steps)}"
        self.argument, *self.lemmas = sections.values()
        self._homes = {step.name: each for each in sections.values() for step in each.steps}

    def stated_symbols(self) -> list[str]:
        """Those that give the premises and the goal their meaning."""
        assumed = (self.derivation.assumptions.get(name, "") for name in self.premises)
        found = _symbols([self.derivation.goal, *assumed])
        for symbol in found:
            if symbol in self.defined:
                found += [s for s in _symbols([self.defined[symbol].body]) if s not in found]
        return [symbol for symbol in self.derivation.symbols if symbol in found]

    def unknowns(self) -> dict[str, list[str]]:
        """What the theorem is for all of, by the sort of its value."""
        found: dict[str, list[str]] = {}
        for symbol in self.stated_symbols():
            if symbol not in self.defined and (sorts := self.derivation.symbols[symbol]):
                places = f"({', '.join('·' * (len(sorts) - 1))})" * (len(sorts) > 1)
                found.setdefault(_SORTS.get(sorts[-1], "value"), []).append(symbol[1:] + places)
        return found

    def definitions(self, section: Section | None = None) -> list[str]:
        """Those of the statement, or the others that a section makes."""
        stated, lemma = self.stated_symbols(), section.lemma if section else ""
        return [
            equation(symbol, each.body, each.variables, lemma)
            for symbol, each in self.defined.items()
            if (symbol in stated) == (section is None)
            and (section is None or _lemma_of(symbol) == lemma)
        ]

    def assumption(self, name: str, section: Section) -> str:
        return written(self.derivation.assumptions.get(name, ""), lemma=section.lemma)

    def supposed(self, step: Step) -> list[str]:
        return [name for name in step.supposes if name not in self.premises]

    def reasons(self, step: Step) -> str:
        """The premises and the steps that it cites, by their labels."""
        cited = {each.name for each in step.cites} - {step.name}
        labels = [label for name, label in self.labels.items() if name in cited]
        reasons = [*(["induction"] if step.induction else []), *labels]
        return f"by {', '.join(reasons)}" if reasons else ""

    def citations(self, step: Step, section: Section) -> list[tuple[str, list[str]]]:
        """Each thing that it cites in words, with the values that are put in."""
        found = [
            (self._cited(each, step, section), self._values(each, section))
            for each in step.cites
            if each.name not in self.defined
        ]
        if symbols := [each.name for each in step.cites if each.name in self.defined]:
            names = ", ".join(written(symbol, lemma=section.lemma) for symbol in symbols)
            found.append((f"the definition{'s' * (len(symbols) > 1)} of {names}", []))
        return found

    def _cited(self, citation: Citation, step: Step, section: Section) -> str:
        name = citation.name
        if name == step.name:
            measure = written(step.induction or "", lemma=section.lemma)
            words = f"itself, by induction, where {measure} is smaller and not negative"
        elif name in self.labels:
            words = f"{self.labels[name]}: {section.words(name)}"
        else:
            words = f"what is supposed: {section.words(name)}"
        general = [each.symbol for each in citation.values if each.body in citation.variables]
        if general:
            words += f", for all {', '.join(written(s, lemma=section.lemma) for s in general)}"
        return words

    def _values(self, citation: Citation, section: Section) -> list[str]:
        home = self._homes.get(citation.name, section)
        # A variable of "for all" is shown under the name of the constant that it stands for.
        general = {v.body: v.symbol for v in citation.values if v.body in citation.variables}

        def value(binding: Binding) -> str:
            body = re.sub(r"\?[^\s()]+", lambda word: general.get(word[0], word[0]), binding.body)
            symbol = written(binding.symbol, lemma=home.lemma)
            return equation(symbol, body, binding.variables, section.lemma)

        return [value(each) for each in citation.values if each.body not in general]


def _lemma_of(symbol: str) -> str:
    return symbol[1:].rpartition("/")[0]


def _letter(number: int) -> str:
    return ascii_uppercase[number % 26] * (number // 26 + 1)


def _symbols(formulas: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\$[^\s()]+", " ".join(formulas))))
