"""A learner as a state machine, and the induction that bounds its requests.

An invariant holds at the start and survives each request. Under it a ranking starts within the
bound, falls with each request, and is never negative. So no run is longer than the bound.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from inspect import isfunction
from typing import Any, Generic, TypeVar

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.partitions import labels_of
from clusterproof.verify.proofs.harness import Named, Obligation, Symbols, Use
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    below,
    both,
    choose,
    either,
    every,
    implies,
    some,
)

State = TypeVar("State")


class Machine(ABC, Generic[State]):
    """A model of a learner on m points, whose target gives each point one of k labels.

    A state has a `size`, the number of positions in its proposal. It may also have ghosts,
    which only the proof reads.
    """

    shape: Callable[..., State]

    def __init__(self, new: Symbols) -> None:
        self.new = new
        self.m, self.k, self.label = new.constant("m"), new.constant("k"), new.function("label")
        self.member = new.function("member")
        self.point = new.constant("point")  # any point; solvers do better with no quantifier

    @classmethod
    def case(cls, instance: Instance, target: Partition) -> dict[str, Any]:
        """The values of the unknowns on a real instance."""
        label, member = labels_of(target), [cluster[0] for cluster in target]
        return {"m": instance.m, "k": len(target), "label": table(label), "member": table(member)}

    def premises(self) -> Named:
        label, member = self.label, self.member
        return {
            "the target has ⟦k⟧ non-empty clusters": both(
                self.k >= 1,
                every(self.m, lambda x: below(label(x), self.k)),
                every(self.k, lambda c: both(below(member(c), self.m), label(member(c)) == c)),
            )
        }

    @abstractmethod
    def arbitrary(self) -> State:
        """A state of which nothing is known."""

    @abstractmethod
    def holds(self, state: State, p: Value, x: Value) -> Value:
        """Whether the cluster at position p of the proposal holds point x."""

    @abstractmethod
    def start(self) -> State: ...
    @abstractmethod
    def split(self, state: State, p: Value) -> State: ...
    @abstractmethod
    def merge(self, state: State, p: Value, q: Value) -> State: ...
    @abstractmethod
    def invariant(self, state: State) -> Named: ...
    @abstractmethod
    def rank(self, state: State) -> Value: ...
    @abstractmethod
    def bound(self) -> Value: ...

    def at_start(self) -> Named:
        """Stepping stones: facts that are proved in turn, and then used to prove the invariant."""
        return {}

    def on_split(self, state: State, p: Value) -> Named:
        return {}

    def on_merge(self, state: State, p: Value, q: Value) -> Named:
        return {}

    def promises(self, state: State) -> Named:
        """What else the invariant must imply."""
        held = some(size(state), lambda p: self.holds(state, p, self.point))
        return {"the proposal covers the points": implies(below(self.point, self.m), held)}

    def lemmas(self, state: State) -> Sequence[Use]:
        """What the promises and the floor under the ranking need."""
        return ()

    def state(self, step: str, **fields: Any) -> State:
        """The state after a step. Each function that the step writes gets a name of its own."""
        for name, value in fields.items():
            if isfunction(value):
                fields[name] = self.new.define(f"{name}@{step}", value)
        return self.shape(**fields)

    def pure(self, cluster: Function) -> Value:
        label = self.label
        return every(
            self.m, self.m, lambda x, y: implies(both(cluster(x), cluster(y)), label(x) == label(y))
        )

    def may_split(self, state: State, p: Value) -> Value:
        def mixed(x: Value, y: Value) -> Value:
            inside = both(self.holds(state, p, x), self.holds(state, p, y))
            return both(inside, self.label(x) != self.label(y))

        return both(below(p, size(state)), some(self.m, self.m, mixed))

    def may_merge(self, state: State, p: Value, q: Value) -> Value:
        return both(
            below(p, q),
            q < size(state),
            some(self.m, lambda x: self.holds(state, p, x)),
            some(self.m, lambda x: self.holds(state, q, x)),
            self.pure(lambda x: either(self.holds(state, p, x), self.holds(state, q, x))),
        )

    def steps(self, state: State) -> Mapping[str, tuple[Value, State, Named]]:
        """The step relation: for an arbitrary request, when it is legal and where it leads."""
        p, q = self.new.constant("p"), self.new.constant("q")
        return {
            "split": (self.may_split(state, p), self.split(state, p), self.on_split(state, p)),
            "merge": (
                self.may_merge(state, p, q),
                self.merge(state, p, q),
                self.on_merge(state, p, q),
            ),
        }

    def argument(self) -> Iterator[Obligation]:
        premises, first, state = self.premises(), self.start(), self.arbitrary()
        known = self.invariant(state)

        def reaching(when: str, after: State, given: Named, stones: Named) -> Iterator[Obligation]:
            for name, goal in stones.items():
                yield Obligation(f"{when}, {name}", goal, given, premises)
                given = {**given, name: goal}
            for name, goal in self.invariant(after).items():
                yield Obligation(f"{when}, {name}", goal, given, premises)

        yield from reaching("at the start", first, {}, self.at_start())
        within = self.rank(first) <= self.bound()
        yield Obligation("the ranking starts within the bound", within, {}, premises)
        for request, (legal, after, stones) in self.steps(state).items():
            before = {**known, f"the {request} is legal": legal}
            yield from reaching(f"on a {request}", after, before, stones)
            falls = self.rank(after) < self.rank(state)
            yield Obligation(
                f"a {request} lowers the ranking", falls, {**before, **stones}, premises
            )
        consequences = {"the ranking is never negative": self.rank(state) >= 0}
        for name, goal in {**consequences, **self.promises(state)}.items():
            yield Obligation(name, goal, known, premises, self.lemmas(state))

    def overreach(self) -> Iterator[Obligation]:
        premises, state = self.premises(), self.arbitrary()
        known = self.invariant(state)
        tighter = self.rank(self.start()) <= self.bound() - 1
        yield Obligation("the ranking starts within the bound less one", tighter, {}, premises)
        for request, (legal, _, _) in self.steps(state).items():
            yield Obligation(f"no {request} is ever legal", implies(legal, False), known, premises)


def size(state: Any) -> Value:
    return state.size


def table(values: Sequence[Any]) -> Function:
    """A list as a function. Formulas are computed eagerly, so it must answer out of range too."""
    return lambda i: values[i] if 0 <= i < len(values) else 0


def skipping(p: Value, i: Value) -> Value:
    """Where the item at position i stood before the one at p was removed."""
    return choose(i < p, i, i + 1)


def closing_up(p: Value, i: Value) -> Value:
    """Where the item at position i goes when another, at p, is removed."""
    return choose(i > p, i - 1, i)
