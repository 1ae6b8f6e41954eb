"""A run seen from its version space: the targets that allow every request so far."""

from collections.abc import Iterable, Sequence
from typing import Any

from clusterproof.algorithms import Partition
from clusterproof.algorithms.partitions import labels_of
from clusterproof.verify.proofs.argument import Argument, Fact, Reason
from clusterproof.verify.proofs.lemmas.counting import count_is_positive, count_of_union
from clusterproof.verify.proofs.lemmas.sums import sum_is_monotone
from clusterproof.verify.proofs.logic import Function, Value, below, both, every, implies, some
from clusterproof.verify.proofs.symbols import Sum, Symbols, table
from clusterproof.verify.proofs.theorem import Untied

ADVERSARY_TRUSTED = (
    "That the model is the class and the adversary at every size. They are compared on small "
    "instances, whenever the proof is checked."
)

ANY_LEARNER_TRUSTED = (
    "That any proposals stand for any learner. One that adapts to the requests still makes some "
    "sequence of proposals against this user, and the goal holds of each sequence."
)


class VersionSpaces:
    """The version space of each round, on a class of n targets.

    `pure(t, r, p, q)` says that under target t, the union of clusters p and q of proposal r is
    pure. Request r merges clusters `first(r)` and `second(r)`, or if they are one, splits it.
    """

    def __init__(
        self,
        new: Symbols,
        n: Value,
        pure: Function,
        first: Function,
        second: Function,
        prefix: str = "",
    ) -> None:
        self.n, self.pure, self.first, self.second = n, pure, first, second
        self.remains = new.recursive(
            f"{prefix}remains",
            lambda t: True,
            lambda before, r, t: both(before(t), self.allows(t, r, first(r), second(r))),
            arity=2,
            sort="Bool",
        )
        self.space = new.count(f"{prefix}space", lambda t, r: self.remains(r, t))

    def allows(self, t: Value, r: Value, p: Value, q: Value) -> Value:
        """The paper's user splits an impure cluster, and merges two with a pure union."""
        return self.pure(t, r, p, q) == (p != q)

    def size(self, r: Value) -> Value:
        return self.space(self.n, r)

    def is_legal_up_to(self, r: Value) -> Value:
        """Whether one target allows each of the first r requests."""
        return some(self.n, lambda t: self.remains(r, t))

    def starts_full(self, proof: Argument) -> Fact:
        j = proof.constant("j")
        each = proof.step(
            "no target is ruled out at the start",
            implies(j >= 0, self.space(j, 0) == j),
            by=[self.space, self.remains],
            only=True,
            induction=j,
        )
        return proof.instance("so the first space is the class", each, {"j": self.n})

    def is_legal_if_not_empty(self, proof: Argument, r: Value) -> Fact:
        return proof.step(
            "the requests are legal exactly if they leave a target",
            both(self.size(r) >= 0, (self.size(r) > 0) == self.is_legal_up_to(r)),
            by=[proof.use(count_is_positive, n=self.n, total=self.space.at(r))],
            only=True,
        )

    def compare(self, r: int, space: int, where: object) -> None:
        """On a real case, check the version space of round r against the code's bit set."""
        if any(self.remains(r, t) != bool(space >> t & 1) for t in range(self.n)):
            raise Untied(f"the code keeps other targets than the model, after {where}")


def is_pure(m: Value, label: Function, cluster: Function) -> Value:
    """Whether the points below m that a cluster holds have one label."""
    return every(m, m, lambda y, z: implies(both(cluster(y), cluster(z)), label(y) == label(z)))


def counted(
    proof: Argument, name: str, n: Value, inner: Sum, *outer: Sum, by: Iterable[Reason] = ()
) -> Fact:
    """Steps to show that a set lies in one other, or in two, and so is no larger."""
    t = proof.constant("t")
    inside = implies(below(t, n), inner.term(t) <= sum(each.term(t) for each in outer))
    each = proof.step(name, inside, by=by, only=True)
    if len(outer) == 1:
        lemma = proof.use(sum_is_monotone["Int"], n=n, small=inner, large=outer[0])
    else:
        left, right = outer
        lemma = proof.use(count_of_union, n=n, union=inner, left=left, right=right)
    smaller = inner(n) <= sum(each(n) for each in outer)
    return proof.step(f"{name}, in numbers", smaller, by=[each.for_all(t), lemma], only=True)


def class_of(targets: Sequence[Partition]) -> dict[str, Any]:
    """The values of `n`, `m` and `label(t, x)` on a real class."""
    labels = [table(labels_of(target)) for target in targets]
    return {"n": len(targets), "m": sum(map(len, targets[0])), "label": lambda t, x: labels[t](x)}
