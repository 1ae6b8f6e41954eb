"""A learner and a user as the plain callables that the kernel takes."""

from functools import partial
from typing import Any

from clusterproof.algorithms import Instance, Learner, Merge, Partition, Split, Transition
from clusterproof.algorithms.model import PAPER, Interaction, Invariant, all_requests
from clusterproof.verify.inputs.code import blamed, truth
from clusterproof.verify.purity.images import key_of
from clusterproof.verify.recheck.kernel import runs


def user_of(interaction: Interaction, target: Partition) -> runs.PapersUser | runs.OtherUser:
    if interaction == PAPER:
        return runs.PapersUser(target)

    @blamed("the user")
    def requests(proposal: Any) -> list[runs.Request]:
        return [runs.Request(r.kind, r.positions) for r in interaction.requests(proposal)]

    @blamed("the user")
    def is_legal(request: runs.Request, proposal: Any) -> bool:
        return interaction.legal(_live(interaction, request, proposal), proposal, target)

    return runs.OtherUser(requests, is_legal)


def learner_of(
    learner: Learner,
    interaction: Interaction,
    invariant: Invariant | None,
    instance: Instance,
    target: Partition,
) -> runs.Learner:
    def update(state: Any, request: runs.Request, proposal: Any) -> Any:
        return learner.update(state, _live(interaction, request, proposal))

    @blamed("the invariant")
    def keeps(state: Any, proposal: Any, request: runs.Request, *after: Any) -> bool:
        if invariant is None:
            return True
        made = _live(interaction, request, proposal)
        return truth(
            invariant(Transition(instance, target, state, proposal, made, *after)), invariant
        )

    return runs.Learner(partial(learner.start, instance), learner.propose, update, key_of, keeps)


def _live(interaction: Interaction, request: runs.Request, proposal: Any) -> Any:
    """The object that the learner gets for a request."""
    if interaction.requests is all_requests:
        return (Split if request.kind == "split" else Merge)(*request.positions)
    return next(r for r in interaction.requests(proposal) if (r.kind, r.positions) == request)
