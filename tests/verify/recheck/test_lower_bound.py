"""The kernel's lower bound agrees with brute force, and accepts nothing above the true value."""

from collections import Counter
from random import Random

import pytest

from clusterproof.algorithms.partitions import from_labels
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify import optimal
from clusterproof.verify.game.optimal.losses import Losses
from clusterproof.verify.game.optimal.minimax import Minimax
from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.kernel.lower_bound import (
    Copy,
    Position,
    _escapes,
    confirm_positions,
    forced,
)
from tests.minimax import covers_of, minimax, outcomes, partitions_of, random_class


def labels(targets):
    return [
        [i for _, i in sorted((x, i) for i, cluster in enumerate(target) for x in cluster)]
        for target in targets
    ]


def confirmed(stored, cap=None):
    positions = [
        Position(p.requests, p.overlap, p.targets, [Copy(c.position, c.points) for c in p.children])
        for p in stored
    ]
    confirm_positions(positions, cap, lambda: None)
    return positions


def random_cap(dice, instance):
    needed = max(map(len, instance.targets))
    return dice.choice([None, needed, needed + 1])


def test_the_true_value_is_certified_and_one_more_is_not():
    dice, values = Random(1), set()
    for _ in range(150):
        instance = random_class(dice, points=6, targets=14)
        cap = random_cap(dice, instance)
        value = minimax(instance.targets, partitions_of(instance.m, cap))
        result = optimal(instance, max_clusters=cap, certify=True)
        assert (result.value, result.certification.certified) == (value, True)
        values.add(value)
        # Every child here is truly lost, so the attempt fails only where it must.
        solver, stored = Minimax(Purity(instance.targets), cap), []
        Losses(solver, stored).copy(solver.spaces.everything, value, range(instance.m))
        with pytest.raises(Wrong, match=f"position {len(stored) - 1} (has a proposal|is not two)"):
            confirmed(stored, cap)
    assert values >= {0, 1, 2, 3, 4}


def escapes_by_brute_force(targets, children, proposals):
    lost = [*children, 2 ** len(targets) - 1]
    return any(
        not any(left & each == each for left in outcomes(proposal, targets) for each in lost)
        for proposal in proposals
    )


@pytest.mark.parametrize(("overlap", "points"), [(True, 4), (False, 6)])
def test_one_turn_is_searched_completely(overlap, points):
    """The lost sets are arbitrary, and each rules out a proposal that escaped the earlier ones."""
    dice, seen = Random(2), Counter()
    for _ in range(100):
        instance = random_class(dice, points=points, targets=30)
        targets, cap, children = list(instance.targets), dice.choice([None, 2, 3]), []
        proposals = (covers_of if overlap else partitions_of)(instance.m, cap)
        options = sorted({tuple(sorted(outcomes(each, targets))) for each in proposals})
        position, lost = Position(3, overlap, labels(targets), []), 2 ** len(targets) - 1
        while True:
            options = [o for o in options if all(left & lost != lost for left in o)]
            assert _escapes(position, children, cap, lambda: None) == bool(options)
            seen[bool(options)] += 1
            if not options or not (lost := max(dice.choice(options), key=int.bit_count)):
                break
            children.append(lost)
    assert min(seen.values()) > 80


def escapes_within(targets, cover):
    """With overlap and without, if a set is lost unless within what the cover can leave."""
    partitions, allowed = partitions_of(len(set().union(*cover))), outcomes(cover, targets)
    lefts = {left for proposal in partitions for left in outcomes(proposal, targets)}
    children = [left for left in lefts if all(left & top != left for top in allowed | {0})]
    with_overlap, without = (
        _escapes(Position(3, overlap, labels(targets), []), children, None, lambda: None)
        for overlap in (True, False)
    )
    assert with_overlap or 2 ** len(targets) - 1 in allowed
    assert without == escapes_by_brute_force(targets, children, partitions)
    return with_overlap, without


def test_a_cover_can_escape_where_no_partition_does():
    dice, seen = Random(3), Counter()
    for _ in range(300):
        instance = random_class(dice, points=5, targets=40)
        partition = dice.choice(partitions_of(instance.m))
        cover = [sorted({*cluster, dice.randrange(instance.m)}) for cluster in partition]
        seen[escapes_within(list(instance.targets), cover)] += 1
    assert seen[True, False] >= 3


@pytest.mark.parametrize(
    ("words", "cover"),
    [
        ("aabb aaab aaaa aaba abab abaa", [[0, 2], [0, 1], [2], [0, 3]]),
        ("aabbb aaaab aaaaa aabba abaaa abbab abbaa", [[0, 2, 3], [0, 1], [0, 4]]),
        ("abbbb aabbb aaaaa ababb abaab abbab abbaa abbba", [[0], [1, 2, 3], [1, 2, 4]]),
    ],
)
def test_a_block_may_have_to_give_up_the_point_that_it_wants_most(words, cover):
    assert escapes_within(list(map(from_labels, words.split())), cover) == (True, True)


def test_a_loss_with_partitions_does_not_pass_to_larger_atoms():
    result = optimal("half-circles", m=72, certify=True)
    assert (result.value, result.certification.certified) == (4, True)
    positions = confirmed(result.certificate.positions)
    root = positions[-1]
    assert not root.overlap
    with pytest.raises(Wrong, match="none of its children answers"):
        confirm_positions([*positions[:-1], root._replace(overlap=True)], None, lambda: None)
    doubled = Copy(len(positions) - 1, [x // 2 for x in range(144)])
    with pytest.raises(Wrong, match="overlapping clusters"):
        forced(positions, doubled, [[t[x] for x in doubled.points] for t in root.targets])
    parent = Position(5, True, root.targets, [Copy(len(positions) - 1, range(72))])
    with pytest.raises(Wrong, match="overlapping clusters"):
        confirm_positions([*positions, parent], None, lambda: None)
