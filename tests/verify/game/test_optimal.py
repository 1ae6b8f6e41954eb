"""The optimal solver against plain minimax, and each of its parts against brute force."""

from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from clusterproof.algorithms import Instance
from clusterproof.algorithms.classes.half_circles import half_circles
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.algorithms.classes.parities import parities
from clusterproof.algorithms.partitions import from_labels, is_partition, members
from clusterproof.algorithms.version_space import Purity
from clusterproof.verify import optimal
from clusterproof.verify.game.optimal import heavy
from clusterproof.verify.game.optimal.greedy import Greedy
from clusterproof.verify.game.optimal.minimax import Minimax
from clusterproof.verify.game.optimal.sharing import Sharing, dealt
from clusterproof.verify.game.optimal.spaces import Spaces
from clusterproof.verify.game.optimal.symmetry import normal_form
from clusterproof.verify.game.optimal.turn import Turn
from tests.minimax import covers_of, minimax, outcomes, partitions_of, random_class


def random_cap(dice, instance):
    return dice.choice([None, instance.k, instance.k + 1])


def random_cover(dice, m):
    homes = [dice.choices(range(4), k=dice.randint(1, 2)) for _ in range(m)]
    return [[x for x in range(m) if i in homes[x]] for i in range(4)]


def agrees(instance, cap):
    value = optimal(instance, max_clusters=cap).value
    assert value == minimax(instance.targets, partitions_of(instance.m, cap)), instance.targets[:]
    return value


@pytest.mark.parametrize("seed", range(4))
def test_random_classes_agree_with_minimax(seed):
    dice, values = Random(seed), Counter()
    for _ in range(600):
        instance = random_class(dice, points=6, targets=14)
        values[agrees(instance, random_cap(dice, instance))] += 1
    assert values.keys() >= {0, 1, 2, 3, 4}


@pytest.mark.parametrize("whole", [intervals(7, kmax=3), parities(3), half_circles(8)])
def test_parts_of_structured_classes_agree_with_minimax(whole):
    """These have symmetries and long chains of nested blocks, which random classes lack."""
    dice = Random(0)
    for _ in range(12):
        size = len(whole.targets)
        instance = Instance(whole.m, dice.sample(whole.targets, dice.randint(size // 2, size)))
        agrees(instance, dice.choice([3, 4]))


def test_the_complete_search_needs_no_greedy_guess(monkeypatch):
    real = Greedy.first_fit
    monkeypatch.setattr(Greedy, "balanced", lambda *_: None)
    monkeypatch.setattr(
        Greedy, "first_fit", lambda self, most, test=None: None if test else real(self, most)
    )
    dice = Random(5)
    for _ in range(150):
        instance = random_class(dice, points=6, targets=20)
        agrees(instance, random_cap(dice, instance))


def test_the_game_with_overlaps_agrees_with_minimax():
    dice = Random(6)
    for _ in range(60):
        instance = random_class(dice, points=4, targets=16)
        cap, purity = random_cap(dice, instance), Purity(instance.targets)
        value = minimax(instance.targets, covers_of(instance.m, cap))
        game = Minimax(purity, cap).overlapping
        assert game.wins(purity.everything, value)
        assert value == 0 or not game.wins(purity.everything, value - 1)


def test_one_turn_finds_a_proposal_exactly_when_there_is_one():
    """The good spaces are arbitrary, so this reaches cases that whole games seldom do."""
    dice, seen = Random(7), Counter()
    for _ in range(1500):
        instance = random_class(dice, points=7, targets=40)
        spaces, cap = Spaces(Purity(instance.targets)), dice.choice([None, 2, 3, 4])
        space, proposals = spaces.everything, partitions_of(instance.m, cap)
        # Allow most of what a few covers need, so that near misses are common.
        covers = [random_cover(dice, instance.m) for _ in range(dice.randint(1, 2))]
        needed = [left for cover in covers for left in outcomes(cover, spaces.targets)]
        tops = [left for left in needed if left != space and dice.random() < 0.95]

        def good(left, tops=tops):
            return not left or any(left & top == left for top in tops)

        def works(proposal, spaces=spaces, good=good):
            return all(good(left) for _, left in spaces.outcomes(proposal, spaces.everything))

        atoms = spaces.atoms(space)
        turn = Turn(spaces, space, spaces.seeds(space), cap, good)
        sharing = Sharing(spaces, turn, atoms)
        found = turn.cover(sharing.settle) is not None
        assert found == any(map(works, proposals))
        if found:
            proposal = dealt(sharing.blocks, atoms)
            assert is_partition(proposal, instance.m)
            assert works(proposal)
            assert len(proposal) <= (cap or instance.m)
        divides = found and sum(map(int.bit_count, sharing.blocks)) > len(atoms)
        seen["divides an atom" if divides else (found, turn.cover() is not None)] += 1
    assert seen.keys() == {(True, True), (False, True), (False, False), "divides an atom"}


def test_outcomes_are_those_of_the_papers_user():
    dice = Random(8)
    for _ in range(100):
        instance = random_class(dice, points=6, targets=10)
        spaces, proposal = Spaces(Purity(instance.targets)), dice.choice(partitions_of(instance.m))
        found = {left for _, left in spaces.outcomes(proposal, spaces.everything)}
        assert found == outcomes(proposal, spaces.targets) - {0}


def test_gluing_unseparated_points_would_be_wrong():
    words = "0111102 0000001 0102203 0010001 0101100 0121102 0011100 0000000"
    assert agrees(Instance(7, map(from_labels, words.split())), None) == 2


def test_allowing_overlap_would_be_wrong():
    result = optimal("half-circles", m=72)
    assert result.value == 4
    assert result.notes == ["With overlapping clusters the value would be 3."]


def test_equal_forms_are_renamings_and_renamings_are_mostly_equal():
    dice, equal = Random(9), 0
    for _ in range(200):
        instance = random_class(dice, points=8, targets=8)
        points = dice.sample(range(instance.m), instance.m)
        moved = [[[points[x] for x in cluster] for cluster in t] for t in instance.targets[::-1]]
        forms = []
        for targets in (instance.targets, Instance(instance.m, moved).targets):
            labels = Purity(targets).labels
            form, order = normal_form(labels)
            forms.append((form, {from_labels(column) for column in labels[order].T.tolist()}))
        assert (forms[0][0] == forms[1][0]) == (forms[0][1] == forms[1][1])
        equal += forms[0][0] == forms[1][0]
    assert equal > 190
    assert normal_form(np.zeros((65, 1), np.uint8)) is None


def test_the_bound_from_heavy_blocks_is_the_least_cover():
    dice = Random(10)
    for _ in range(200):
        instance, cap = random_class(dice, points=7, targets=9), dice.randint(2, 3)
        purity = Purity(instance.targets)
        sets = (s for s in range(1, 2**instance.m) if len(members(s)) * cap >= instance.m)
        pure, bound = {purity[s] for s in sets}, heavy.HeavyBlocks(Spaces(purity), cap)
        for q in range(3):
            unions = (np.bitwise_or.reduce([0, *c]) for c in combinations([*pure, 0, 0], q))
            enough = any(int(union).bit_count() >= len(purity.targets) - 1 for union in unions)
            assert bound.suffice(purity.everything, q) == enough


def test_too_many_heavy_blocks_only_weaken_the_bound(monkeypatch):
    monkeypatch.setattr(heavy, "_MOST_WORK", 1)
    assert agrees(parities(3), 2) == 6


def test_labels_wider_than_a_byte():
    targets = [from_labels(min(x, last) for x in range(300)) for last in range(294, 300)]
    small = [from_labels(min(x, last) for x in range(6)) for last in range(6)]
    assert optimal(Instance(300, targets)).value == minimax(small, partitions_of(6))
