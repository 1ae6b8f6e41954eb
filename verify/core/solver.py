"""The one door to z3. It owns contexts, budgets and interrupts, and `unknown` never gets out.

Other modules build terms with z3's operators, over variables that a `Session` makes.
"""

import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import z3

from clusterproof.verify.core.budget import OutOfBudget, remaining, tick

Term = Any
"""A z3 expression."""


class GaveUp(OutOfBudget):
    """The solver reached no answer. Like any spent budget, this ends in `unknown`."""


class Model:
    """Values that satisfy a query. A variable that the solver left free gets one too."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def truth(self, term: Term) -> bool:
        value = self._value(term)
        if not (z3.is_true(value) or z3.is_false(value)):
            raise GaveUp("the solver's model leaves a formula undecided")
        return bool(z3.is_true(value))

    def integer(self, term: Term) -> int:
        return int(self._value(term).as_long())

    def fraction(self, term: Term) -> Fraction:
        """A real's value. An irrational one is rounded, so the caller must replay it."""
        value = self._value(term)
        if z3.is_algebraic_value(value):
            value = value.approx(30)
        return Fraction(value.numerator_as_long(), value.denominator_as_long())

    def _value(self, term: Term) -> Term:
        return self._model.eval(term, model_completion=True)


class Session:
    """A fresh context, so that one search cannot change how another goes."""

    def __init__(self) -> None:
        self.context = z3.Context()
        # Python's collector may free terms from another thread while the solver runs.
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())

    def boolean(self, name: str) -> Term:
        return z3.Bool(name, self.context)

    def integer(self, name: str) -> Term:
        return z3.Int(name, self.context)

    def real(self, name: str) -> Term:
        return z3.Real(name, self.context)

    def bit_vector(self, name: str, width: int) -> Term:
        return z3.BitVec(name, width, self.context)

    def constant(self, value: bool | int | Fraction) -> Term:
        """A truth value, an integer, or a `Fraction` as a real."""
        if isinstance(value, bool):
            return z3.BoolVal(value, self.context)
        if isinstance(value, int):
            return z3.IntVal(value, self.context)
        return z3.RealVal(str(value), self.context)

    # cvc5 rejects connectives with fewer than two operands, which z3 would export as they are.
    def all_of(self, terms: Iterable[Term]) -> Term:
        return _folded(z3.And, list(terms), self.constant(True))

    def any_of(self, terms: Iterable[Term]) -> Term:
        return _folded(z3.Or, list(terms), self.constant(False))

    def total(self, terms: Iterable[Term]) -> Term:
        return _folded(z3.Sum, list(terms), self.constant(0))

    def at_least(self, flags: Iterable[tuple[Term, int]], total: int) -> Term:
        """Whether the weights of the true flags reach a total. cvc5 cannot read this one."""
        weighted = list(flags)
        return z3.PbGe(weighted, total) if weighted else self.constant(total <= 0)

    def parsed(self, script: str) -> list[Term]:
        """The assertions of an SMT-LIB 2 script."""
        return list(z3.parse_smt2_string(script, ctx=self.context))

    def solver(
        self, *formulas: Term, logic: str | None = None, patience: float = math.inf
    ) -> "Solver":
        """`patience` is the most seconds for one question, whatever the budget allows."""
        return Solver(self.context, formulas, logic, patience)

    def brief_solver(self, *formulas: Term, effort: int, patience: float) -> "Solver":
        """z3's core alone, which starts faster. It gives up after `effort` units of work."""
        return Solver(self.context, formulas, None, patience, effort)


class Solver:
    """Formulas, and the question whether they can hold together."""

    def __init__(
        self,
        context: Any,
        formulas: Iterable[Term],
        logic: str | None,
        patience: float,
        effort: int | None = None,
    ) -> None:
        self._context, self._patience, self._is_brief = context, patience, effort is not None
        if self._is_brief:
            # Spent effort can read as Ctrl-C, so Python is left to catch the real one.
            self._solver = z3.SimpleSolver(ctx=context)
            self._solver.set(rlimit=effort, ctrl_c=False)
        else:
            self._solver = z3.Solver(ctx=context) if logic is None else z3.SolverFor(logic, context)
        self.add(*formulas)

    def add(self, *formulas: Term) -> None:
        self._solver.add(*formulas)

    def push(self) -> None:
        self._solver.push()

    def pop(self, scopes: int = 1) -> None:
        self._solver.pop(scopes)

    def model(self, *assumptions: Term) -> Model | None:
        """A model, or None if there provably is none. Any other outcome raises."""
        return Model(self._solver.model()) if self.satisfiable(*assumptions) else None

    def satisfiable(self, *assumptions: Term) -> bool:
        tick()
        with self._on_the_clock() as rang:
            try:
                answer = self._solver.check(*assumptions)
            except z3.Z3Exception as error:
                tick()
                raise GaveUp(f"the solver failed ({error})") from None
        # Once the clock has rung the context may be cancelled, so even an answer is dropped.
        if rang.is_set():
            tick()
            raise GaveUp(f"the solver found no answer in {self._patience:g} s")
        if answer == z3.sat or answer == z3.unsat:
            return bool(answer == z3.sat)
        reason = self._solver.reason_unknown()
        # z3 catches Ctrl-C for itself.
        if not self._is_brief and ("interrupt" in reason or "cancel" in reason):
            raise KeyboardInterrupt
        raise GaveUp(f"the solver gave up ({reason})")

    @contextmanager
    def _on_the_clock(self) -> Iterator[threading.Event]:
        """Interrupt the solver at the deadline. Its own limits do not always stop it."""
        rang, done = threading.Event(), threading.Event()
        if math.isinf(seconds := min(remaining(), self._patience)):
            yield rang
            return

        def ring() -> None:
            # An interrupt that comes before the solver has started is lost, so it is repeated.
            wait = min(max(seconds, 0) + 0.01, 10**6)
            while not done.wait(wait):
                rang.set()
                self._context.interrupt()
                wait = 0.05

        threading.Thread(target=ring, daemon=True).start()
        try:
            yield rang
        finally:
            done.set()


def _folded(connective: Any, terms: list[Term], empty: Term) -> Term:
    return connective(*terms) if len(terms) > 1 else terms[0] if terms else empty
