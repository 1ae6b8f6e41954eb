"""Writing a proof down: premises, definitions, steps, and the goal.

Nothing here is trusted. It only builds a `Derivation`, which the kernel then judges.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from clusterproof.reports.records.proof import Binding, Citation, Derivation, Step
from clusterproof.verify.proofs.logic import (
    Function,
    Sort,
    Symbol,
    Term,
    Value,
    arity_of,
    below,
    both,
    choose,
    implies,
    lifted,
    opened,
)
from clusterproof.verify.proofs.mistakes import calling_line
from clusterproof.verify.proofs.moves import Move
from clusterproof.verify.proofs.substitution import Values, substituted
from clusterproof.verify.proofs.symbols import Sum, Symbols


class Definition(NamedTuple):
    variables: tuple[str, ...]
    body: Term
    group: tuple[Symbol, ...] = ()
    """The symbols of its recursion. An explicit definition has none."""

    def function(self, put: Function, values: Values) -> Function:
        return lambda *xs: put(self.body, values, dict(zip(self.variables, xs, strict=True)))


@dataclass(frozen=True, eq=False)
class Fact:
    """An assumption or a step, for later steps to cite. It holds if what it `supposes` does."""

    name: str
    formula: Term
    supposes: tuple[str, ...]
    general: tuple[Term, ...] = ()

    def for_all(self, *constants: Term) -> "Fact":
        """The fact for all values of some integer constants that meet what is supposed of them."""
        return Fact(self.name, self.formula, self.supposes, constants)


Reason = Fact | Sum | Function
"""A fact, or a defined function, which stands for its definition."""


@dataclass(frozen=True, eq=False)
class Lemma:
    """`argument` states it and proves it. Each proof that uses it takes on its steps."""

    id: str
    argument: Callable[["Argument"], object]


def lemma(argument: Callable[["Argument"], object]) -> Lemma:
    return Lemma(argument.__name__, argument)


@dataclass
class Draft:
    """What a theorem shares with the lemmas that it uses."""

    symbols: dict[str, Symbol] = field(default_factory=dict)
    definitions: dict[Symbol, Definition] = field(default_factory=dict)
    facts: dict[str, Fact] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    lemmas: dict[Lemma, tuple["Argument", Fact]] = field(default_factory=dict)
    lines: dict[str, str] = field(default_factory=dict)
    """Where a user wrote each step."""
    moves: dict[str, Move] = field(default_factory=dict)
    """What each step on a machine is about."""

    def closure(self, terms: Iterable[Term]) -> list[Symbol]:
        """The symbols of some terms, and those of their definitions."""
        found = sorted({symbol for term in terms for symbol in term.symbols}, key=str)
        for symbol in found:
            if symbol in self.definitions:
                found += sorted(self.definitions[symbol].body.symbols - {*found}, key=str)
        return found


class Argument(Symbols):
    """One theorem or lemma as it is being written. Its last step must be its goal."""

    def __init__(self, draft: Draft | None = None, lemma: str = "") -> None:
        self.draft, self._lemma = draft or Draft(), lemma
        self.symbols: dict[str, Symbol] = {}
        self.premises: list[Fact] = []
        self.foils: list[Fact] = []
        self.stated: Fact | None = None
        self.models: list[Any] = []
        """The classes of the machines that the goal is about, which the tie must follow."""
        self._supposed: list[Fact] = []

    # Unknowns and definitions

    def constant(self, name: str, *, sort: Sort = "Int") -> Value:
        return self.function(name, 0, sort=sort)()

    def function(self, name: str, arity: int = 1, *, sort: Sort = "Int") -> Symbol:
        if not re.fullmatch(r"[\w.@]+", name, re.ASCII):
            raise ValueError(f"the name {name!r} may have only ASCII letters, digits, _, . and @")
        symbol = Symbol(f"{self._lemma}/{name}" if self._lemma else name, arity, sort)
        if self.draft.symbols.setdefault(symbol.name, symbol) != symbol:
            raise ValueError(f"two different symbols are called {name}")
        self.symbols[name] = symbol
        return symbol

    def define(self, name: str, body: Function, *, arity: int | None = None) -> Symbol:
        variables, value = opened(body, arity_of(body) if arity is None else arity)
        is_new = name not in self.symbols
        symbol = self.function(name, len(variables), sort=lifted(value).sort)
        self._record(symbol, Definition(variables, lifted(value)), is_new)
        return symbol

    def recursive(
        self, name: str, base: Function, step: Function, *, arity: int = 1, sort: Sort = "Int"
    ) -> Symbol:
        def following(j: Value, before: Function) -> list[Function]:
            return [partial(step, before, j)]

        return self.recursion({name: (arity, sort)}, [base], following)[0]

    def recursion(
        self,
        shapes: Mapping[str, tuple[int, Sort]],
        bases: Sequence[Function],
        following: Callable[..., Sequence[Function]],
    ) -> tuple[Symbol, ...]:
        """Several functions at once. `following(j, *those at j)` gives those at j + 1."""
        is_new = self.symbols.keys().isdisjoint(shapes)
        group = tuple(self.function(name, n, sort=sort) for name, (n, sort) in shapes.items())

        def body(i: int, n: Term, *rest: Term) -> Value:
            steps = following(n - 1, *(partial(symbol, n - 1) for symbol in group))
            return choose(n <= 0, lifted(bases[i](*rest), group[i].sort), steps[i](*rest))

        for i, symbol in enumerate(group):
            self._record(symbol, Definition(*opened(partial(body, i), symbol.arity), group), is_new)
        return group

    def any_sum(self, name: str, *, sort: Sort = "Int") -> Sum:
        """For a lemma: the sums of unknown terms. Give it a `Sum` when the lemma is used."""
        return self.sum(name, self.function(f"{name}.term", sort=sort), sort=sort)

    def witness(self, name: str, size: Value, holds: Function) -> tuple[Function, Fact]:
        """A choice w(*rest) below `size`, and the fact that if `holds(y, *rest)` for any y below
        `size`, then it does for w(*rest). The choice is the last such y, so it is a definition."""
        arity = arity_of(holds)

        def step(before: Function, j: Value, *rest: Value) -> Value:
            return choose(holds(j, *rest), j, before(*rest))

        last = self.recursive(f"{name}.last", lambda *_: 0, step, arity=arity)
        chosen = self.define(name, lambda *rest: last(size, *rest), arity=arity - 1)
        n, y, *rest = (self.constant(f"{name}.{i}") for i in range(arity + 1))

        def found(n: Value, w: Value) -> Value:
            return implies(both(below(y, n), holds(y, *rest)), both(below(w, n), holds(w, *rest)))

        words = f"{name} is a witness"
        up_to = self.step(
            f"{words} below any bound", found(n, last(n, *rest)), by=[last], induction=n, only=True
        )
        at_size = self._cite(up_to, {_symbol_of(n): lambda: size})
        fact = self._add(words, found(size, chosen(*rest)), [at_size, Citation(name=str(chosen))])
        return chosen, fact.for_all(y, *rest)

    # The statement

    def premise(self, name: str, formula: Value) -> Fact:
        """A hypothesis of the theorem. It is shown with the result."""
        self.premises.append(self._assume(name, formula))
        return self.premises[-1]

    def goal(self, name: str, formula: Value) -> None:
        self.stated = Fact(name, lifted(formula, "Bool"), ())

    def foil(self, name: str, formula: Value) -> None:
        """A statement that is too strong. It must fail at a small size, under what is supposed."""
        self.foils.append(Fact(name, lifted(formula, "Bool"), self._scope()))

    # Steps

    @contextmanager
    def suppose(self, name: str, formula: Value) -> Iterator[Fact]:
        """Outside the block, a step made in it says only that the formula implies it."""
        self._supposed.append(self._assume(name, formula))
        try:
            yield self._supposed[-1]
        finally:
            self._supposed.pop()

    def step(
        self,
        name: str,
        formula: Value,
        *,
        by: Iterable[Reason] = (),
        only: bool = False,
        induction: Term | None = None,
        smaller: Sequence[Mapping[str, Any]] = (),
    ) -> Fact:
        """A formula that follows from `by`, and unless `only`, from the premises, what is
        supposed, and the explicit definitions.

        By `induction` on an integer, it may also use itself at each of the values in `smaller`,
        if there the integer is less and not negative. The default is a constant, less one.
        """
        formula = lifted(formula, "Bool")
        reasons: list[Any] = [*([] if only else self.premises + self._supposed), *by]
        facts = [reason for reason in reasons if isinstance(reason, Fact)]
        defined = [self._defined(reason) for reason in reasons if not isinstance(reason, Fact)]
        cites = [self._cite(fact, {}) for fact in facts]
        if induction is not None:
            itself = Fact(self._unused(name), formula, self._scope())
            values = [self._by_symbol(each) for each in smaller]
            for each in values or [{_symbol_of(induction): lambda: induction - 1}]:
                cites.append(self._cite(itself, each))
        if not only:
            terms = [formula, *(term for fact in facts for term in self._terms(fact))]
            terms += [self.draft.definitions[symbol].body for symbol in defined]
            terms += [lifted(x) for each in smaller for x in self._bodies(self._by_symbol(each))]
            defined += self._explicit(terms)
        cites += [Citation(name=str(symbol)) for symbol in dict.fromkeys(defined)]
        return self._add(name, formula, cites, induction)

    def conclude(self, **reasons: Any) -> Fact:
        """The last step: the goal, with the options of `step`."""
        if self.stated is None:
            raise ValueError("state the goal before concluding it")
        return self.step(self.stated.name, self.stated.formula, **reasons)

    def instance(
        self,
        name: str,
        fact: Fact,
        values: Mapping[str, Any],
        *,
        by: Iterable[Fact] = (),
        only: bool = False,
    ) -> Fact:
        """An earlier step at other values: what it supposes, at them, implies what it says.

        If a defined symbol is given a value, that must meet the definition, `by` these facts,
        and unless `only`, by the value's own definition.
        """
        return self._instance(name, fact, self._by_symbol(values), by, only)

    def use(self, lemma: Lemma, /, **values: Any) -> Fact:
        """A lemma or a theorem at some values: its premises, at them, imply its goal.

        A symbol that is left out takes the one of the same name here.
        """
        if not isinstance(lemma, Lemma):
            hint = '; choose its sort, as in lemma["Int"]' if isinstance(lemma, dict) else ""
            raise TypeError(f"only a lemma or a theorem can be used{hint}")
        if lemma not in self.draft.lemmas:
            taken = sum(other.id == lemma.id for other in self.draft.lemmas)
            inner = Argument(self.draft, f"{lemma.id}.{taken}" if taken else lemma.id)
            lemma.argument(inner)
            self.draft.lemmas[lemma] = inner, inner._last_step()
        inner, fact = self.draft.lemmas[lemma]
        given, needed = inner._by_symbol(values), self.draft.closure(self._terms(fact))
        for name, symbol in inner.symbols.items():
            if symbol in needed and symbol not in given:
                if name in self.symbols:
                    given[symbol] = self.symbols[name]
                elif symbol not in self.draft.definitions:
                    raise ValueError(f"{lemma.id} needs a value for {name}")
        return self._instance(f"an instance of {lemma.id}", fact, given, ())

    def derivation(self) -> Derivation:
        if self.stated is None:
            raise ValueError("the proof states no goal")
        draft, groups = self.draft, dict[tuple[Symbol, ...], list[Binding]]()
        for symbol, (variables, body, group) in draft.definitions.items():
            binding = Binding(symbol=str(symbol), variables=list(variables), body=body.text)
            groups.setdefault(group or (symbol,), []).append(binding)
        assumed = (fact for fact in draft.facts.values() if fact.supposes == (fact.name,))
        return Derivation(
            goal=self.stated.formula.text,
            symbols={str(each): "I" * each.arity + each.sort[0] for each in draft.symbols.values()},
            definitions=list(groups.values()),
            assumptions={fact.name: fact.formula.text for fact in assumed},
            steps=list(draft.steps),
        )

    def _instance(
        self, name: str, fact: Fact, given: Values, by: Iterable[Fact], only: bool = False
    ) -> Fact:
        values, scope = self._completed(fact, given), self._scope()
        owed = [
            substituted(formula, values, {})
            for need in fact.supposes
            if values.keys() & (formula := self.draft.facts[need].formula).symbols
            or need not in scope
        ]
        formula = implies(both(*owed), substituted(fact.formula, values, {}))
        # The kernel's instance is on condition that the values meet the definitions.
        bodies = self._bodies({s: f for s, f in given.items() if s in self.draft.definitions})
        defined = [
            s for s in self.draft.closure(bodies) if s in self.draft.definitions and not only
        ]
        cites = [self._cite(fact, given), *(self._cite(each, {}) for each in by)]
        return self._add(name, formula, cites + [Citation(name=str(s)) for s in defined])

    def _cite(self, fact: Fact, given: Values) -> Citation:
        variables = {_symbol_of(each): f"?all{i}" for i, each in enumerate(fact.general)}
        given = {**given, **{s: partial(Term, name, "Int") for s, name in variables.items()}}
        values = []
        for symbol, function in self._completed(fact, given).items():
            names, body = opened(function, symbol.arity)
            text = lifted(body, symbol.sort).text
            values.append(Binding(symbol=str(symbol), variables=list(names), body=text))
        return Citation(name=fact.name, variables=list(variables.values()), values=values)

    def _completed(self, fact: Fact, given: Values) -> Values:
        """An explicit definition follows the symbols that it is made of."""
        values, needed = dict(given), self.draft.closure(self._terms(fact)) if given else []
        for symbol, definition in self.draft.definitions.items():
            if symbol in needed and symbol not in values and definition.body.symbols & {*values}:
                if definition.group:
                    raise ValueError(f"“{fact.name}” needs a value for {symbol.name} too")
                values[symbol] = definition.function(substituted, values)
        return values

    def _by_symbol(self, values: Mapping[str, Any]) -> dict[Symbol, Function]:
        found: dict[Symbol, Function] = {}
        for name, value in values.items():
            if name not in self.symbols:
                raise ValueError(f"there is no symbol {name}, only {', '.join(self.symbols)}")
            symbol = self.symbols[name]
            found[symbol] = value if callable(value) else partial(lambda x: x, value)
            try:
                lifted(opened(found[symbol], symbol.arity)[1], symbol.sort)
            except TypeError as error:
                error.args = (f"in the value for {name}, {error}",)
                raise
            if isinstance(value, Sum) and f"{name}.term" in self.symbols:
                found[self.symbols[f"{name}.term"]] = value.term
        return found

    def _bodies(self, values: Values) -> list[Term]:
        return [lifted(opened(function, symbol.arity)[1]) for symbol, function in values.items()]

    def _explicit(self, terms: Iterable[Term]) -> list[Symbol]:
        """The explicit definitions that the terms use, without looking inside a recursion."""
        explicit = {s: d.body for s, d in self.draft.definitions.items() if not d.group}
        found = sorted({s for term in terms for s in term.symbols & explicit.keys()}, key=str)
        for symbol in found:
            found += sorted(explicit[symbol].symbols & explicit.keys() - {*found}, key=str)
        return found

    def _defined(self, reason: Any) -> Symbol:
        symbol = reason.partial if isinstance(reason, Sum) else reason
        if not isinstance(symbol, Symbol) or symbol not in self.draft.definitions:
            raise TypeError(f"only a fact or a defined function can be cited, not {reason!r}")
        return symbol

    def _terms(self, fact: Fact) -> list[Term]:
        return [fact.formula, *(self.draft.facts[name].formula for name in fact.supposes)]

    def _record(self, symbol: Symbol, definition: Definition, is_new: bool) -> None:
        if is_new:
            self.draft.definitions[symbol] = definition
        elif repr(self.draft.definitions.get(symbol)) != repr(definition):
            raise ValueError(f"two different symbols are called {symbol.name}")

    def _assume(self, name: str, formula: Value) -> Fact:
        term = lifted(formula, "Bool")
        for fact in self.draft.facts.values():
            is_same = fact.name == self._qualified(name) and fact.formula.text == term.text
            if is_same and fact.supposes == (fact.name,):
                return fact
        name = self._unused(name)
        return self.draft.facts.setdefault(name, Fact(name, term, (name,)))

    def _add(
        self, name: str, formula: Value, cites: list[Citation], induction: Term | None = None
    ) -> Fact:
        fact = Fact(self._unused(name), lifted(formula, "Bool"), self._scope())
        self.draft.facts[fact.name] = fact
        step = Step(
            name=fact.name,
            formula=fact.formula.text,
            supposes=list(fact.supposes),
            cites=cites,
            induction=None if induction is None else induction.text,
        )
        self.draft.steps.append(step)
        if line := calling_line():
            self.draft.lines[fact.name] = line
        return fact

    def _last_step(self) -> Fact:
        last = self.draft.steps[-1] if self.draft.steps else None
        if self.stated is None or last is None or last.formula != self.stated.formula.text:
            raise ValueError(f"the last step of {self._lemma} is not its goal")
        return self.draft.facts[last.name]

    def _scope(self) -> tuple[str, ...]:
        return tuple(fact.name for fact in self.premises + self._supposed)

    def _qualified(self, name: str) -> str:
        return f"{self._lemma}: {name}" if self._lemma else name

    def _unused(self, name: str) -> str:
        found, number = self._qualified(name), 1
        while found in self.draft.facts:
            number += 1
            found = f"{self._qualified(name)} ({number})"
        return found


def _symbol_of(constant: Term) -> Symbol:
    if not isinstance(constant.head, Symbol) or constant.parts or constant.sort != "Int":
        raise TypeError(f"{constant} is not an integer constant")
    return constant.head
