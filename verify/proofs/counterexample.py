"""A small case in which a step is false.

z3 proposes the values. The step's formulas are then computed on them, with no solver, and the case
is returned only if all that the step supposes comes out true and the step itself false.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import chain, product

from clusterproof.verify.core.solver import GaveUp, Model, Session, Solver
from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.logic import Function, Symbol, Term, Value, lifted, negation
from clusterproof.verify.proofs.small_cases import SmallCase, smallest_first
from clusterproof.verify.proofs.substitution import computed

_PATIENCE = 1
_NUMBERS = (0, 1, 2, 3, 4, 5, 6, -1, -2)


class Counterexample:
    """Values for the unknowns. Each is chosen when first read, as the least that will still do."""

    def __init__(
        self, proof: Argument, case: SmallCase, session: Session, solver: Solver, model: Model
    ) -> None:
        self._session, self._solver, self._model = session, solver, model
        self.tables: dict[Symbol, dict[tuple[Value, ...], Value]] = {}
        """The entries that have been read, of unknowns and of defined symbols."""
        symbols, definitions = proof.draft.symbols.values(), proof.draft.definitions
        self._values: dict[Symbol, Function] = {s: partial(self._read, s) for s in symbols}
        self._sources: dict[Symbol, Function] = {s: partial(self._least, s) for s in symbols}
        self._sources |= {s: d.function(computed, self._values) for s, d in definitions.items()}
        self._sources |= case.fixed

    def value(self, term: Value, **bound: Value) -> Value:
        return computed(lifted(term), self._values, bound)

    def failing_indices(self, formula: Term, **bound: Value) -> dict[str, Value]:
        """Of a false formula, the first values of its universal variables at which it fails."""
        parts: Iterator[tuple[Term, dict[str, Value]]] = iter(())
        if formula.head == "forall":
            ranges = (range(self.value(size, **bound)) for size in formula.parts[:-1])
            named = (dict(zip(formula.variables, each, strict=True)) for each in product(*ranges))
            parts = ((formula.parts[-1], bound | indices) for indices in named)
        elif formula.head in ("and", "=>"):
            parts = ((part, bound) for part in formula.parts[formula.head == "=>" :])
        for part, inner in parts:
            if self.value(part, **inner) is False:
                return self.failing_indices(part, **inner)
        return bound

    def _read(self, symbol: Symbol, *arguments: Value) -> Value:
        if any(isinstance(each, Term) for each in arguments):
            raise GaveUp("a formula divides by a number that is not positive")
        table = self.tables.setdefault(symbol, {})
        if arguments not in table:
            table[arguments] = self._sources[symbol](*arguments)
        return table[arguments]

    def _least(self, symbol: Symbol, *arguments: Value) -> Value:
        declaration = f"(declare-fun {symbol} ({' '.join(['Int'] * symbol.arity)}) {symbol.sort})"

        def equation(value: Value) -> Value:
            text = (symbol(*arguments) == value).text
            return self._session.parsed(f"{declaration} (assert {text})")[0]

        candidates: list[Value] = [False, True] if symbol.sort == "Bool" else [*_NUMBERS]
        for candidate in candidates:
            if self._allows(equation(candidate)):
                value = Fraction(candidate) if symbol.sort == "Real" else candidate
                break
        else:
            read = self._model.fraction if symbol.sort == "Real" else self._model.integer
            value = read(equation(0).arg(0))
        self._solver.add(equation(value))
        return value

    def _allows(self, equation: Value) -> bool:
        if self._model.truth(equation):
            return True
        self._solver.push()
        self._solver.add(equation)
        model = self._solver.model()
        self._solver.pop()
        self._model = model or self._model
        return model is not None


def counterexample(proof: Argument, step: Fact) -> Counterexample | None:
    """The first that is found, by increasing sizes. It may take long, so call it within limits."""
    formulas = [proof.draft.facts[name].formula for name in step.supposes]
    formulas.append(lifted(negation(step.formula)))
    for case in chain(smallest_first(proof, formulas), [SmallCase(proof, {})]):
        session = Session()
        solver = session.solver(*session.parsed(case.script(formulas)), patience=_PATIENCE)
        try:
            if (model := solver.model()) is not None:
                found = Counterexample(proof, case, session, solver, model)
                if all(found.value(formula) is True for formula in formulas):
                    return found
        except GaveUp:
            continue
    return None
