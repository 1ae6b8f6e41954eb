"""What a proof is made of: symbols, obligations, and lemmas proved by induction."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from clusterproof.reports.records.proof import Script
from clusterproof.verify.proofs.logic import (
    Function,
    Sort,
    Symbol,
    Value,
    defined,
    implies,
    negation,
    script,
)

Named = Mapping[str, Value]
"""Formulas, each under a phrase that says what it means."""

SOLVERS_TRUSTED = (
    "z3, unless `recheck` has had cvc5 confirm the saved obligations, and the harness that "
    "writes them (verify/proofs)."
)


class Symbols:
    """Makes the unknowns of a statement. One that is `given` gets that value instead."""

    def __init__(self, given: Mapping[str, Any] | None = None) -> None:
        self.given = given or {}

    def constant(self, name: str, sort: Sort = "Int") -> Value:
        return self.given[name] if name in self.given else Symbol(name, 0, sort)()

    def function(self, name: str, arity: int = 1, sort: Sort = "Int") -> Function:
        function: Function = self.given.get(name, Symbol(name, arity, sort))
        return function

    def define(self, name: str, body: Function) -> Function:
        """A name for a function. With sizes given there is no quantifier, and so no need."""
        return body if self.given else defined(name, body)


class Values(Symbols):
    """A statement on one real case: every unknown is given, and formulas are computed."""

    def define(self, name: str, body: Function) -> Function:
        return cache(body)


@dataclass(frozen=True, eq=False)
class Lemma:
    """`statement(n, *arguments)` for all n ≥ 0 and all arguments, by induction on n.

    `unknowns` makes arbitrary arguments. `smaller(n, *arguments)` lists those at which the step
    from n to n + 1 uses the hypothesis; by default they are the same.
    """

    name: str
    statement: Function
    unknowns: Callable[[Symbols], Sequence[Any]]
    smaller: Callable[..., Iterable[Sequence[Any]]] = lambda _, *arguments: [arguments]

    def obligations(self) -> Iterator["Obligation"]:
        n, arguments = Symbols().constant("n"), self.unknowns(Symbols())
        yield Obligation(f"{self.name}: at 0", self.statement(n, *arguments), {"base": n == 0})
        known = {
            f"hypothesis {number}": self.statement(n, *smaller)
            for number, smaller in enumerate(self.smaller(n, *arguments), 1)
        }
        goal = self.statement(n + 1, *arguments)
        yield Obligation(f"{self.name}: from ⟦n⟧ to ⟦n + 1⟧", goal, {"step": n >= 0, **known})

    def at(self, n: Value, *arguments: Any) -> "Use":
        return Use(self, n, arguments)


@dataclass(frozen=True, eq=False)
class Use:
    """An instance of a lemma. A theorem that has one takes on the lemma's own obligations."""

    lemma: Lemma
    n: Value
    arguments: Sequence[Any]

    @property
    def formula(self) -> Value:
        return implies(self.n >= 0, self.lemma.statement(self.n, *self.arguments))


@dataclass(frozen=True)
class Obligation:
    """The goal follows from what is `known` here, the theorem's `premises`, and the lemmas."""

    name: str
    goal: Value
    known: Named = field(default_factory=dict)
    premises: Named = field(default_factory=dict)
    uses: Sequence[Use] = ()

    def smtlib(self, dropped: str | None = None) -> str:
        """A script that is unsatisfiable exactly if the goal follows."""
        return script(
            [
                *((f"premise: {name}", p) for name, p in self.premises.items() if name != dropped),
                *self.known.items(),
                *((f"lemma: {use.lemma.name}", use.formula) for use in self.uses),
                (f"the goal, denied: {self.name}", negation(self.goal)),
            ]
        )


@dataclass(frozen=True)
class Theorem:
    """A claim's statement as obligations, with what keeps them honest.

    `overreach` gives stronger statements, which must be false at one of the `small` sizes; so
    must the theorem without any one of its premises. `tie(deep)` compares the model with the
    code, and says what it compared, or raises `Untied`.
    """

    id: str
    statement: str
    argument: Callable[[Symbols], Iterable[Obligation]]
    overreach: Callable[[Symbols], Iterable[Obligation]]
    small: Sequence[Mapping[str, Any]]
    tie: Callable[[bool], str]
    trusted: Sequence[str]

    def obligations(self) -> list[Obligation]:
        """All that must be discharged: each lemma that is used, and then the argument."""
        own = list(self.argument(Symbols()))
        lemmas = dict.fromkeys(use.lemma for obligation in own for use in obligation.uses)
        return [*(step for lemma in lemmas for step in lemma.obligations()), *own]

    def premises(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.obligations() for name in each.premises))

    def scripts(self) -> list[Script]:
        return [Script(name=each.name, smtlib=each.smtlib()) for each in self.obligations()]


class Untied(Exception):
    """The code does something that the model does not, so the proof is not about the code."""
