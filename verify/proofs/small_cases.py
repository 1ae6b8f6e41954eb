"""A proof at fixed sizes. Its quantifiers then unfold, so a solver can find models."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from clusterproof.verify.core.budget import tick, ticking
from clusterproof.verify.proofs.argument import Argument, Definition, Draft
from clusterproof.verify.proofs.logic import Function, Symbol, Term, Value, lifted, real
from clusterproof.verify.proofs.substitution import computed

_SIZES = (0, 1, 2, 3, 4, -1, 5, 6)
"""In the order of trial. A negative one shows that a premise such as n ≥ 0 is needed."""

_MOST_CHOICES = 5000


class SmallCase:
    """A proof's formulas with some constants fixed, and its definitions written out."""

    def __init__(self, proof: Argument, given: Mapping[Any, Any]) -> None:
        """The keys are symbols, or their names."""
        self._definitions = proof.draft.definitions
        self.fixed: dict[Symbol, Function] = {}
        self._computed: dict[str, Term] = {}
        self._unfolded: dict[tuple[object, ...], Value] = {}
        for name, value in given.items():
            symbol = name if isinstance(name, Symbol) else proof.symbols.get(name)
            if symbol is None or symbol in self._definitions:
                raise ValueError(f"a small size is given for {name}, which is not an unknown")
            number = real(value) if symbol.sort == "Real" and not callable(value) else value
            self.fixed[symbol] = number if callable(number) else partial(lambda x: x, number)
        self._values = dict(self.fixed)
        for symbol, definition in self._definitions.items():
            self._values[symbol] = partial(self._written_out, symbol, definition)

    def allows(self, formulas: Iterable[Term]) -> bool:
        return all(self._of(formula).text != "false" for formula in formulas)

    def script(self, formulas: Iterable[Term]) -> str:
        """SMT-LIB that asks whether the formulas can hold together."""
        terms = [self._of(formula) for formula in formulas]
        symbols = sorted({symbol for term in terms for symbol in term.symbols}, key=str)
        heads, bodies = [], []
        for symbol in symbols:
            if symbol in self._definitions:
                variables, body, _ = self._definitions[symbol]
                body = lifted(computed(body, self._values, {x: Term(x, "Int") for x in variables}))
                symbols += sorted(body.symbols - {*symbols}, key=str)
                heads.append(f"({symbol} ({_binders(variables)}) {symbol.sort})")
                bodies.append(body.text)
        lines = [
            f"(declare-fun {symbol} ({' '.join(['Int'] * symbol.arity)}) {symbol.sort})"
            for symbol in symbols
            if symbol not in self._definitions
        ]
        if heads:
            lines.append(f"(define-funs-rec ({' '.join(heads)}) ({' '.join(bodies)}))")
        text = "\n".join([*lines, *(f"(assert {term.text})" for term in terms)])
        return re.sub(r"(?<=forall \(|exists \()[^()]+", lambda m: _binders(m[0].split()), text)

    def _of(self, formula: Term) -> Term:
        if formula.text not in self._computed:
            self._computed[formula.text] = lifted(computed(formula, self._values, {}))
        return self._computed[formula.text]

    def _written_out(self, symbol: Symbol, definition: Definition, *arguments: Value) -> Value:
        """A recursion of unknown depth is left for the solver to unfold."""
        tick()
        if definition.group and isinstance(arguments[0], Term):
            return symbol(*arguments)
        key = symbol, *map(repr, arguments)
        if key not in self._unfolded:
            self._unfolded[key] = definition.function(computed, self._values)(*arguments)
        return self._unfolded[key]


def _binders(variables: Iterable[str]) -> str:
    return " ".join(f"({name} Int)" for name in variables)


def smallest_first(proof: Argument, formulas: Sequence[Term]) -> Iterator[SmallCase]:
    """Each choice of the sizes in some formulas that does not make one of them plainly false."""
    sizes = _sizes(proof.draft, formulas)
    totals = range(len(sizes) * (len(_SIZES) - 1) + 1)
    choices = (choice for total in totals for choice in _choices(len(sizes), total))
    for choice in ticking(islice(choices, _MOST_CHOICES)):
        case = SmallCase(proof, dict(zip(sizes, choice, strict=True)))
        if case.allows(formulas):
            yield case


def _sizes(draft: Draft, formulas: Sequence[Term]) -> list[Symbol]:
    """The integer constants that fix the range of a quantifier or the depth of a recursion."""
    defined, ranges = draft.definitions, list[Term]()
    terms = [*formulas, *(defined[s].body for s in draft.closure(formulas) if s in defined)]
    while terms:
        term = terms.pop()
        terms += term.parts
        if term.variables:
            ranges += term.parts[:-1]
        elif isinstance(term.head, Symbol) and term.head in defined and defined[term.head].group:
            ranges.append(term.parts[0])
    found = {s for s in draft.closure(ranges) if (s.arity, s.sort) == (0, "Int")} - {*defined}
    return [symbol for symbol in draft.symbols.values() if symbol in found]


def _choices(number: int, total: int) -> Iterator[tuple[int, ...]]:
    """Tuples of sizes whose places in the order of trial have this total."""
    if number == 0:
        yield from [()] * (total == 0)
        return
    for place in range(min(total + 1, len(_SIZES))):
        yield from ((_SIZES[place], *rest) for rest in _choices(number - 1, total - place))
