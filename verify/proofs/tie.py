"""Tying a machine to the code: both are taken through every run on small instances."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from clusterproof.algorithms import Instance, Learner, Merge, Partition, Request
from clusterproof.algorithms.model import legal_requests
from clusterproof.verify.core.budget import tick
from clusterproof.verify.proofs.machine import Machine, size
from clusterproof.verify.proofs.symbols import Symbols
from clusterproof.verify.proofs.theorem import Untied

MODEL_TRUSTED = (
    "That the model is the learner at every size. The two are compared on every transition of "
    "small instances, whenever the proof is checked."
)


def follow(
    model: type[Machine[Any]], learner: Learner, instances: Iterable[Instance], scope: str
) -> str:
    """Check that each real case meets the premises, and each real transition is a step."""
    transitions = 0
    for instance in instances:
        for target in instance.targets:
            machine = model(Symbols(model.case(instance, target)))
            # The tests for a legal request ask about each point many times.
            vars(machine)["holds"] = cache(machine.holds)
            try:
                transitions += _every_run(machine, learner, instance, target)
            except Untied as error:
                data = "" if instance.data is None else f" on the data {instance.data}"
                raise Untied(f"{error}, for the target {target}{data}") from None
    if not transitions:
        raise Untied("no transition was compared")
    return f"The model makes the learner's own move on all {transitions:,} transitions of {scope}."


def _every_run(
    machine: Machine[Any], learner: Learner, instance: Instance, target: Partition
) -> int:
    for name, premise in machine.premises().items():
        if not premise:
            raise Untied(f"it is false that {name}")
    transitions, points = -1, range(instance.m)
    stack: list[tuple[Any, Any, tuple[Request, ...]]]
    stack = [(learner.start(instance), machine.start(), ())]
    while stack:
        tick()
        transitions += 1
        real, state, made = stack.pop()
        proposal = tuple(tuple(sorted(cluster)) for cluster in learner.propose(real))
        modelled = tuple(
            tuple(x for x in points if machine.holds(state, p, x)) for p in range(size(state))
        )
        if proposal != modelled:
            raise Untied(f"after {list(made)} the learner has {proposal}, the model {modelled}")
        if len(made) > machine.bound():
            raise Untied(f"the run {list(made)} is longer than the bound")
        for request in legal_requests(proposal, target):
            legal, after = _step(machine, state, request)
            if not legal:
                raise Untied(f"the model forbids {request} on {proposal}")
            stack.append((learner.update(real, request), after, (*made, request)))
    return transitions


def _step(machine: Machine[Any], state: Any, request: Request) -> tuple[bool, Any]:
    if isinstance(request, Merge):
        p, q = request.first, request.second
        return machine.may_merge(state, p, q), machine.merge(state, p, q)
    return machine.may_split(state, request.cluster), machine.split(state, request.cluster)
