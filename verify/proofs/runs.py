"""The runs of a machine, and the proof by induction that none is longer than its bound."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any

from clusterproof.verify.proofs.argument import Argument, Fact
from clusterproof.verify.proofs.logic import (
    Function,
    Symbol,
    Value,
    both,
    choose,
    every,
    implies,
    negation,
)
from clusterproof.verify.proofs.machine import Machine
from clusterproof.verify.proofs.machine_checks import diagnosed, require_own_names
from clusterproof.verify.proofs.moves import Move
from clusterproof.verify.proofs.symbols import Named, Symbols


class Run:
    """Any sequence of requests, and the states that it leads through, defined by recursion.

    Request t is a merge of positions `p(t)` and `q(t)` if `merges(t)`, and else a split of `p(t)`.
    """

    def __init__(self, proof: Argument, machine: Machine[Any]) -> None:
        self.machine, self.length = machine, proof.constant("run.length")
        self.merges = proof.function("run.merges", sort="Bool")
        self.p, self.q = proof.function("run.p"), proof.function("run.q")
        state = machine.arbitrary()
        self.fields: Sequence[str] = state._fields
        self.unknowns = [_symbol(field) for field in state]
        # A recursion cannot name its parts, since a name may use only earlier names.
        self._inline = copy(machine)
        self._inline.new = _Inline({})
        shapes = {
            f"run.{field}": (unknown.arity + 1, unknown.sort)
            for field, unknown in zip(self.fields, self.unknowns, strict=True)
        }
        self.states = proof.recursion(shapes, _functions(self._inline.start()), self._following)
        self.legal = proof.define("run.legal", self.is_legal)

    def at(self, t: Value) -> Any:
        """The state after t requests."""
        return self._state([partial(symbol, t) for symbol in self.states])

    def is_legal(self, t: Value) -> Value:
        machine, state = self.machine, self.at(t)
        return both(
            implies(self.merges(t), machine.may_merge(state, self.p(t), self.q(t))),
            implies(negation(self.merges(t)), machine.may_split(state, self.p(t))),
        )

    def is_legal_up_to(self, length: Value) -> Value:
        return both(length >= 0, every(length, lambda t: self.legal(t)))

    def goal(self) -> Value:
        """If each request is legal, the run is within the bound, and keeps the promises."""
        within = self.length <= self.machine.bound()
        promises = self.machine.promises(self.at(self.length)).values()
        return implies(self.is_legal_up_to(self.length), both(within, *promises))

    def moved(self, kind: str, t: Value, state: Any) -> list[Function]:
        """The fields after request t, if it is of this kind."""
        if kind == "split":
            return _functions(self._inline.split(state, self.p(t)))
        return _functions(self._inline.merge(state, self.p(t), self.q(t)))

    def _following(self, t: Value, *before: Function) -> list[Function]:
        state = self._state(before)
        merged, split = self.moved("merge", t, state), self.moved("split", t, state)

        def field(i: int, *arguments: Value) -> Value:
            return choose(self.merges(t), merged[i](*arguments), split[i](*arguments))

        return [partial(field, i) for i in range(len(before))]

    def _state(self, functions: Sequence[Function]) -> Any:
        fields = zip(functions, self.unknowns, strict=True)
        return self.machine.shape(*(f if unknown.arity else f() for f, unknown in fields))


def state_bound(proof: Argument, machine: Machine[Any]) -> Run:
    """State the machine's premises, and as the goal its bound on every run."""
    proof.models.append(type(machine))
    with diagnosed(proof, machine):
        for name, premise in machine.premises().items():
            proof.premise(name, premise)
        run = Run(proof, machine)
        promises = "".join(f", and {name}" for name in machine.promises(run.at(run.length)))
        proof.goal(f"every run of legal requests is within the bound{promises}", run.goal())
    return run


def prove_bound(proof: Argument, machine: Machine[Any]) -> None:
    """State that goal, and prove it from the machine's invariant and ranking."""
    run = state_bound(proof, machine)
    with diagnosed(proof, machine):
        _Induction(proof, run).conclude()


class _Induction:
    """Each fact is proved of an arbitrary state, and then taken at the states of the run."""

    def __init__(self, proof: Argument, run: Run) -> None:
        self.proof, self.run, self.machine = proof, run, run.machine
        self.state, self.t = run.machine.arbitrary(), proof.constant("run.t")
        require_own_names(proof, self.machine, self.state)

    def conclude(self) -> None:
        proof, run, machine, t = self.proof, self.run, self.machine, self.t
        cases = [self._start(), self._request("split"), self._request("merge")]
        legal = proof.step(
            "the last request of a run is legal",
            implies(run.legal(t - 1), run.is_legal(t - 1)),
            by=[run.legal],
            only=True,
        )
        paid = both(self._invariant(run.at(t)), t + machine.rank(run.at(t)) <= machine.bound())
        kept = proof.step(
            "along a run the invariant holds, and requests plus ranking stay within the bound",
            implies(run.is_legal_up_to(t), paid),
            by=[*cases, legal],
            only=True,
            induction=t,
        )
        at_the_end = proof.instance("so they do at its end", kept, {"run.t": run.length})
        proof.conclude(by=[at_the_end, self._end()], only=True)

    def _start(self) -> Fact:
        proof, machine = self.proof, self.machine
        first = self._named("start", machine.start())
        with self._about(Move(machine, {"Start": first})):
            holds = self._reaching("at the start", first, machine.at_start())[1]
            within = machine.rank(first) <= machine.bound()
            starts = proof.step("the ranking starts within the bound", within)
        proof.foil(
            "the ranking starts within the bound less one",
            machine.rank(first) <= machine.bound() - 1,
        )
        whole = both(self._invariant(first), within)
        sound = proof.step("the start is in order", whole, by=[*holds, starts], only=True)
        with proof.suppose("no request has been made", self.t <= 0) as case:
            values = _put(first, self.run.at(self.t))
            return proof.instance("so is the start of a run", sound, values, by=[case])

    def _request(self, kind: str) -> Fact:
        proof, machine, run, state, t = self.proof, self.machine, self.run, self.state, self.t
        p, q = proof.constant("p"), proof.constant("q")
        if kind == "split":
            legal, after = machine.may_split(state, p), machine.split(state, p)
            stones, made = machine.on_split(state, p), negation(run.merges(t - 1))
        else:
            legal, after = machine.may_merge(state, p, q), machine.merge(state, p, q)
            stones, made = machine.on_merge(state, p, q), run.merges(t - 1)
        after = self._named(kind, after)
        positions = (p,) if kind == "split" else (p, q)
        move = Move(machine, {"State": state, "Next state": after}, kind, positions)
        with proof.suppose("the invariant holds", self._invariant(state)):
            if kind in machine.requests:
                proof.foil(f"no {kind} is ever legal", negation(legal))
            before = machine.before_split(proof, state) if kind == "split" else ()
            with proof.suppose(f"the {kind} is legal", legal), self._about(move):
                known, holds = self._reaching(f"on a {kind}", after, stones)
                falls = machine.rank(after) < machine.rank(state)
                lowers = proof.step(f"a {kind} lowers the ranking", falls, by=[*before, *known])
                whole = both(self._invariant(after), falls)
                sound = proof.step(f"a {kind} is in order", whole, by=[*holds, lowers], only=True)
        values = {"p": run.p(t - 1), "q": run.q(t - 1)}
        values |= _put(state, run.at(t - 1)) | _put(after, run.at(t))
        with proof.suppose(f"the last request was a {kind}", both(t > 0, made)) as case:
            apart = machine.field_by_field
            by = self._fields_after(kind, case) if apart else [case]
            return proof.instance(f"so is a {kind} in a run", sound, values, by=by, only=apart)

    def _fields_after(self, kind: str, case: Fact) -> list[Fact]:
        """What the last request of a run did to each field, from that field's recursion alone."""
        proof, run, t = self.proof, self.run, self.t
        bodies = run.moved(kind, t - 1, run.at(t - 1))
        facts = []
        for field, symbol, body in zip(run.fields, run.states, bodies, strict=True):
            xs = [proof.constant(f"run.x{i}") for i in range(symbol.arity - 1)]
            name, moved = f"a {kind} in a run gives its {field}", symbol(t, *xs) == body(*xs)
            facts.append(proof.step(name, moved, by=[case, symbol], only=True).for_all(*xs))
        return facts

    def _end(self) -> Fact:
        proof, machine, state = self.proof, self.machine, self.state
        wanted = {"the ranking is never negative": machine.rank(state) >= 0}
        wanted |= machine.promises(state)
        move = Move(machine, {"State": state})
        with proof.suppose("the invariant holds", self._invariant(state)), self._about(move):
            known = machine.on_any_state(proof, state)
            each = [proof.step(name, formula, by=known) for name, formula in wanted.items()]
            sound = proof.step(
                "the invariant is enough", both(*wanted.values()), by=each, only=True
            )
        values = _put(state, self.run.at(self.run.length))
        return proof.instance("so it is at the end of a run", sound, values)

    @contextmanager
    def _about(self, move: Move) -> Iterator[None]:
        """The steps that are made meanwhile are about this move, but for those of lemmas."""
        draft = self.proof.draft
        steps, lemmas = len(draft.steps), len(draft.lemmas)
        yield
        prefixes = tuple(f"{each.id}: " for each in list(draft.lemmas)[lemmas:])
        names = (step.name for step in draft.steps[steps:])
        draft.moves |= {name: move for name in names if not name.startswith(prefixes)}

    def _reaching(self, when: str, after: Any, stones: Named) -> tuple[list[Fact], list[Fact]]:
        """The stepping stones in turn, and then each part of the invariant."""
        proof, recursions = self.proof, self.machine.recursions()
        known: list[Fact] = []
        for name, formula in stones.items():
            known.append(proof.step(f"{when}, {name}", formula, by=[*known, *recursions]))
        parts = self.machine.invariant(after).items()
        return known, [proof.step(f"{when}, {name}", formula, by=known) for name, formula in parts]

    def _invariant(self, state: Any) -> Value:
        return both(*self.machine.invariant(state).values())

    def _named(self, step: str, state: Any) -> Any:
        """The state with a defined symbol for each field, which a run's field can then replace."""
        fields = []
        for field, value, unknown in zip(
            self.run.fields, _functions(state), self.run.unknowns, strict=True
        ):
            if not (isinstance(value, Symbol) and _name(value).startswith(f"{field}@")):
                value = self.proof.define(f"{field}.{step}", value, arity=unknown.arity)
            fields.append(value if unknown.arity else value())
        return self.machine.shape(*fields)


class _Inline(Symbols):
    def define(self, name: str, body: Function, *, arity: int | None = None) -> Function:
        return body


def _symbol(field: Any) -> Symbol:
    symbol: Symbol = field if isinstance(field, Symbol) else field.head
    return symbol


def _name(symbol: Symbol) -> str:
    """Without the id that it has in front when its theorem is used by another."""
    return symbol.name.rpartition("/")[2]


def _functions(state: Any) -> list[Function]:
    return [field if callable(field) else partial(lambda x: x, field) for field in state]


def _put(state: Any, values: Any) -> dict[str, Any]:
    """The symbols of one state, by name, each with that field of another."""
    return {_name(_symbol(a)): b for a, b in zip(state, values, strict=True)}
