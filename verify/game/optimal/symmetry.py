"""Renaming the atoms of a version space, so that most spaces that are alike become equal.

The form is the whole renamed space, so equal forms are always the same game. The colours only
choose the names, and a poor choice costs no more than a repeated search.
"""

from collections.abc import Hashable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_ATOMS = 64
"""A cluster must fit one machine word."""

_MOST_LABELS = 2**16

Colours = NDArray[np.uint64]

_ODD, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)


def normal_form(labels: NDArray[Any]) -> tuple[Hashable, list[int]] | None:
    """The form of a matrix with a row for each atom, and the rows in their new order; or None if
    it is too large."""
    atoms, targets = labels.shape
    if atoms > _MOST_ATOMS or labels.size > _MOST_LABELS:
        return None
    k = int(labels.max()) + 1
    # A row for each atom, and a column for each cluster of each target.
    inside = (labels[:, None, :] == np.arange(k, dtype=np.uint8)[:, None]).astype(np.uint64)
    inside = inside.reshape(atoms, -1)
    colours, distinct = np.ones(atoms, np.uint64), 1
    for _ in range(2 * atoms):
        clusters = _mixed(colours @ inside).reshape(k, targets)
        colours = _mixed(colours + inside @ _mixed(clusters * clusters.sum(axis=0)).ravel())
        listed = colours.tolist()
        before, distinct = distinct, len(set(listed))
        if distinct == atoms:
            break
        if distinct == before:
            # No colour tells these atoms apart, so single one out.
            tied = min(listed, key=lambda colour: (listed.count(colour) == 1, colour))
            colours[listed.index(tied)] ^= _ODD
            distinct += 1
    order = colours.argsort()
    renamed = (_powers(atoms) @ inside[order]).reshape(k, targets)
    renamed.sort(axis=0)
    word = np.min_scalar_type(2**atoms - 1)
    return (atoms, k, renamed[:, np.lexsort(renamed)].astype(word).tobytes()), order.tolist()


def _mixed(colours: Colours) -> Colours:
    colours = colours * _ODD
    return colours ^ colours >> _HALF


@cache
def _powers(atoms: int) -> Colours:
    return np.uint64(1) << np.arange(atoms, dtype=np.uint64)
