"""Guards against vacuity. At fixed sizes quantifiers unfold, so a solver can find models."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from clusterproof.verify.proofs.argument import Argument, Definition, Fact
from clusterproof.verify.proofs.logic import (
    Function,
    Symbol,
    Term,
    Value,
    both,
    implies,
    lifted,
    negation,
    real,
)
from clusterproof.verify.proofs.substitution import computed
from clusterproof.verify.proofs.theorem import Unproved


def guards(
    proof: Argument, small: Sequence[Mapping[str, Any]], has_model: Callable[[str], bool]
) -> Iterator[str]:
    """Each change to the theorem that a small instance refutes, in words."""
    sizes = [SmallCase(proof, given) for given in small]

    def possible(formulas: Sequence[Term]) -> bool:
        return any(has_model(case.script(formulas)) for case in sizes)

    if not proof.foils:
        raise Unproved("the proof has no foil to guard it against vacuity")
    if not possible([premise.formula for premise in proof.premises]):
        raise Unproved("the proof may be vacuous, as no small instance meets its premises")
    yield "the statement that the premises cannot all hold"
    for foil in proof.foils:
        supposed = [*proof.premises, *(proof.draft.facts[name] for name in foil.supposes)]
        if not possible([*(fact.formula for fact in dict.fromkeys(supposed)), _denied(foil)]):
            raise Unproved(
                f"the proof may be vacuous, as no small instance denies that {foil.name}"
            )
        yield f"the statement that {foil.name}"
    for premise in proof.premises:
        name = premise.name
        # The second query shows that it is this premise that makes the difference.
        if not any(
            has_model(case.script(rest)) and not has_model(case.script([*rest, premise.formula]))
            for rest in _without(proof, premise)
            for case in sizes
        ):
            raise Unproved(f"the proof may be vacuous, as no small instance needs that {name}")
        yield f"the proof without the premise that {name}"


def _without(proof: Argument, premise: Fact) -> Iterator[list[Term]]:
    """Ways to fail without a premise: a step that cites it, or else the goal."""
    facts = proof.draft.facts
    for step in proof.draft.steps:
        cited = [facts[each.name] for each in step.cites if each.name in facts and not each.values]
        if premise in cited and step.induction is None:
            known = [
                implies(
                    both(*(facts[n].formula for n in fact.supposes if n not in step.supposes)),
                    fact.formula,
                )
                for fact in cited
                if fact is not premise
            ]
            yield [*known, _denied(facts[step.name])]
    if proof.stated is not None:
        others = (fact.formula for fact in proof.premises if fact is not premise)
        yield [*others, _denied(proof.stated)]


def _denied(fact: Fact) -> Term:
    return lifted(negation(fact.formula))


class SmallCase:
    """A proof's formulas with some constants fixed, and its definitions written out."""

    def __init__(self, proof: Argument, given: Mapping[str, Any]) -> None:
        self._definitions = proof.draft.definitions
        self._values: dict[Symbol, Function] = {}
        self._computed: dict[str, Term] = {}
        for name, value in given.items():
            if (symbol := proof.symbols.get(name)) is None or symbol in self._definitions:
                raise ValueError(f"a small size is given for {name}, which is not an unknown")
            number = real(value) if symbol.sort == "Real" and not callable(value) else value
            self._values[symbol] = number if callable(number) else partial(lambda x: x, number)
        for symbol, definition in self._definitions.items():
            self._values[symbol] = partial(self._written_out, symbol, definition)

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
        if definition.group and isinstance(arguments[0], Term):
            return symbol(*arguments)
        return definition.function(computed, self._values)(*arguments)


def _binders(variables: Iterable[str]) -> str:
    return " ".join(f"({name} Int)" for name in variables)
