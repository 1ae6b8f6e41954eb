"""What a proof may skip. It is read off an axiom's definition, so no axiom can claim it falsely."""

from collections.abc import Iterable

from clusterproof.algorithms.axioms.moves import Move, Moves, Reorderings
from clusterproof.algorithms.axioms.shape import Axiom, same_clusters
from clusterproof.algorithms.axioms.standard import scaled
from clusterproof.algorithms.partitions import Partition


def only_rescales(axiom: Axiom) -> bool:
    """Whether any function that is blind to scale meets it."""
    parts = type(axiom), axiom.allows, axiom.holds, type(axiom.moves)
    return parts == (Axiom, scaled, same_clusters, Moves)


def deciding_moves(axiom: Axiom, clusters: Partition, k: int | None) -> Iterable[Move]:
    """Moves such that the axiom holds if it holds for these, on every input."""
    if (axiom.allows, axiom.holds, type(axiom.moves)) != (None, same_clusters, Reorderings):
        return axiom.moves.every(clusters, k)
    # Clusters that always follow a swap and a rotation follow every reordering.
    first, second, *rest = range(sum(map(len, clusters)))
    return Move((second, first, *rest), k), Move((second, *rest, first), k)
