"""The short cuts for many points agree with the plain definitions."""

import random
from functools import partial

import pytest

from clusterproof.algorithms.classes import conjunctions, disjunctions
from clusterproof.algorithms.classes.cube import CubeClass, variables
from clusterproof.algorithms.partitions import all_partitions, bits, from_labels, members
from clusterproof.algorithms.targets import Propagated, Viable
from clusterproof.algorithms.version_space import Purity


def test_wide_bit_sets():
    elements = [3, 9000, 0, 4096, 4095, 9000, 70_001]
    assert bits(iter(elements)) == sum(1 << x for x in set(elements))
    assert members(bits(elements)) == tuple(sorted(set(elements)))


def test_purity_among_many_points():
    targets = [from_labels(x // size for x in range(600)) for size in (600, 300, 100, 1)]
    purity = Purity(targets)
    for points in [310, 320, 399], [300, 301, 599], [0, 1, 599], [599], []:
        pure = [i for i, t in enumerate(targets) if any(set(points) <= set(c) for c in t)]
        assert purity[bits(points)] == bits(pure)
    assert [purity.together(x, 299) for x in (0, 200, 299, 300)] == [0b11, 0b111, 0b1111, 0b1]


@pytest.mark.parametrize("module", [conjunctions, disjunctions])
@pytest.mark.parametrize("extended", [False, True])
def test_repeated_rows_have_the_targets_that_the_definition_gives(module, extended):
    draw, found = random.Random(0), 0
    for _ in range(60):
        distinct = [tuple(draw.choices((0, 1), k=3)) for _ in range(4)]
        rows, k, literals = (
            tuple(draw.choices(distinct, k=6)),
            draw.randint(1, 3),
            draw.random() < 0.5,
        )
        columns, partitions = variables(rows, literals), list(all_partitions(6, range(k, k + 1)))
        wanted = [p for p in partitions if module._viable(columns, 63, extended, [*map(bits, p)])]
        instance = CubeClass("", module._viable, k, extended, literals).on(rows)
        assert (list(instance.targets) if instance else []) == wanted
        if instance:
            found += 1
            assert [p for p in partitions if p in instance.targets] == wanted
            assert instance.targets.draw(draw.randrange) in wanted
    assert found > 10


@pytest.mark.parametrize("module", [conjunctions, disjunctions])
def test_placing_many_points_at_once_finds_the_same_targets_in_order(module):
    draw, found = random.Random(0), 0
    for _ in range(600):
        m, k, odds = draw.randint(4, 9), draw.randint(1, 4), draw.choice([0.2, 0.5, 0.8])
        rows = tuple(tuple(int(draw.random() < odds) for _ in range(6)) for _ in range(m))
        given = variables(rows, draw.random() < 0.3), 2**m - 1
        plain = Viable(m, range(k, k + 1), partial(module._viable, *given, False))
        propagated, wanted = Propagated(plain, partial(module._forced, *given)), list(iter(plain))
        assert list(iter(propagated)) == wanted
        if len(wanted) > 1:
            found += 1
            assert propagated.draw(draw.randrange) in wanted
    assert found > 50
