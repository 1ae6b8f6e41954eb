"""A learner as a state machine, and the induction that bounds its requests.

An invariant holds at the start and survives each request. Under it a ranking starts within the
bound, falls with each request, and is never negative. So no run is longer than the bound.
That is the goal, and `runs.py` writes the steps to it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from inspect import isfunction
from typing import Any, Generic, TypeVar, cast, get_args, get_origin

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.partitions import labels_of
from clusterproof.verify.proofs.argument import Argument, Fact, Reason
from clusterproof.verify.proofs.logic import (
    Function,
    Value,
    arity_of,
    below,
    both,
    choose,
    either,
    every,
    implies,
    lifted,
    opened,
    some,
)
from clusterproof.verify.proofs.symbols import Named, Symbols, table

State = TypeVar("State")


class Machine(ABC, Generic[State]):
    """A model of a learner on m points, whose target gives each point one of k labels.

    A state is a named tuple. It has a `size`, the number of positions in its proposal. It may
    also have ghosts, which only the proof reads.
    """

    shape: Callable[..., State]
    """The class of its states, which `Machine[MyState]` gives."""

    field_by_field = False
    """Whether to unfold a run one field at a time. That helps if a request has quantifiers."""

    requests: tuple[str, ...] = ("split", "merge")
    """The kinds that the learner can meet. The guards and the tie must each find them. The proof
    covers both kinds whatever this says."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # With fewer legal requests, the goal would leave out runs that a small tie may never meet.
        for name in ("may_split", "may_merge", "pure"):
            if getattr(cls, name) is not getattr(Machine, name):
                raise TypeError(
                    f"{cls.__name__} redefines {name}, which says what the user may ask; "
                    "to exclude a request, show by the invariant that it is never legal"
                )
        for base in vars(cls).get("__orig_bases__", ()):
            shape = get_args(base)[0] if get_origin(base) is Machine else None
            if hasattr(shape, "_fields") and not hasattr(cls, "shape"):
                cls.shape = cast(type[State], shape)

    def __init__(self, new: Symbols) -> None:
        self.new = new
        self.m, self.k, self.label = new.constant("m"), new.constant("k"), new.function("label")
        self.member = new.function("member")
        self.point = new.constant("point")  # any point; solvers do better with no quantifier

    @classmethod
    def case(cls, instance: Instance, target: Partition) -> dict[str, Any]:
        """The values of the unknowns on a real instance."""
        label, member = labels_of(target), [cluster[0] for cluster in target]
        sizes = {"m": instance.m, "k": len(target), "point": 0}
        return sizes | {"label": table(label), "member": table(member)}

    def premises(self) -> Named:
        label, member = self.label, self.member
        return {
            "the target has ⟦k⟧ non-empty clusters": both(
                self.k >= 1,
                every(self.m, lambda x: below(label(x), self.k)),
                every(self.k, lambda c: both(below(member(c), self.m), label(member(c)) == c)),
            )
        }

    def arbitrary(self) -> State:
        """A state of which nothing is known. Each field is an unknown, shaped as at the start."""

        def unknown(name: str, first: Value) -> Value:
            if not callable(first):
                return self.new.constant(name, sort=lifted(first).sort)
            arity = arity_of(first)
            return self.new.function(name, arity, sort=lifted(opened(first, arity)[1]).sort)

        start: Any = self.start()
        return self.shape(*map(unknown, start._fields, start))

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

    def on_any_state(self, proof: Argument, state: State) -> Sequence[Fact]:
        """Steps from the invariant toward the promises and the floor under the ranking."""
        return ()

    def before_split(self, proof: Argument, state: State) -> Sequence[Fact]:
        """Steps from the invariant that are needed to see that a split lowers the ranking."""
        return ()

    def recursions(self) -> Sequence[Reason]:
        """The recursive definitions that the stepping stones need."""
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


def size(state: Any) -> Value:
    return state.size


def skipping(p: Value, i: Value) -> Value:
    """Where the item at position i stood before the one at p was removed."""
    return choose(i < p, i, i + 1)


def closing_up(p: Value, i: Value) -> Value:
    """Where the item at position i goes when another, at p, is removed."""
    return choose(i > p, i - 1, i)
