"""The usual theorem: a bound on a learner's requests, from a machine that is tied to it."""

from collections.abc import Iterable, Mapping, Sequence
from inspect import isfunction
from typing import Any

from clusterproof.algorithms import Instance, Learner
from clusterproof.verify.core.catalog import LEARNERS
from clusterproof.verify.proofs.argument import Argument
from clusterproof.verify.proofs.machine import Machine
from clusterproof.verify.proofs.runs import prove_bound
from clusterproof.verify.proofs.theorem import SOLVERS_TRUSTED, Theorem
from clusterproof.verify.proofs.tie import MODEL_TRUSTED, follow


def learner_theorem(
    id: str,
    statement: str,
    *,
    model: type[Machine[Any]],
    learner: Learner | type[Learner] | str,
    instances: Iterable[Instance],
    small: Sequence[Mapping[str, Any]] = (),
) -> Theorem:
    """No run of the model is longer than its bound, and on the instances it is the learner."""
    listed = list(instances)

    def argument(proof: Argument) -> None:
        prove_bound(proof, model(proof))

    def tie(deep: bool) -> str:
        if not all(isinstance(each, Instance) for each in listed):
            raise TypeError("each of the instances must be an Instance, as a class returns")
        most = max((each.m for each in listed), default=0)
        found = LEARNERS.resolve(learner)
        is_maker = isinstance(found, type) or (isinstance(learner, str) and isfunction(found))
        built = found() if is_maker else found
        return follow(model, built, listed, f"its instances, which have ⟦m ≤ {most}⟧")

    trusted = MODEL_TRUSTED, SOLVERS_TRUSTED
    return Theorem(id, argument, statement=statement, small=small, tie=tie, trusted=trusted)
