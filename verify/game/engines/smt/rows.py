"""Rows of 0s and 1s with a symbolic target, and the variables that a learner makes of them."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import pairwise, product

import z3

from clusterproof.algorithms import Instance, Partition
from clusterproof.algorithms.classes.cube import EveryDataSet, Rows, variables
from clusterproof.algorithms.partitions import from_labels, members
from clusterproof.verify.core.budget import tick
from clusterproof.verify.core.solver import GaveUp, Model, Term
from clusterproof.verify.game.cell import Match, WorstCaseCell
from clusterproof.verify.game.engines.smt.encoding import Encoding

Meets = Sequence[Term]
"""For each target cluster, whether a set of points meets it."""


class OnRows(Encoding):
    """`label[x][c]` says that row x is in target cluster c. A row with no label is left out.

    With `n` and no data, the rows are the whole cube, and so one model is one data set.
    """

    def __init__(self, cell: WorstCaseCell) -> None:
        super().__init__()
        self.cell, made = cell, cell.family.made()
        self.data_sets = made if isinstance(made, EveryDataSet) else None
        whole = next(iter(made)) if self.data_sets is None else _cube(self.data_sets)
        self.match, self.k = cell.match(whole), whole.k
        self.label = [
            [self.session.boolean(f"row {x} in {c}") for c in range(self.k)] for x in range(whole.m)
        ]
        self.present = list(map(self.session.any_of, self.label))
        self.solver.add(*(z3.Not(self.several(labels)) for labels in self.label))
        self.solver.add(*self.meets(range(whole.m)))
        if self.data_sets is None:
            self.solver.add(*self.present)
        # If there is a default cluster, it is the last.
        concepts = range(self.k - whole.extended)
        self._number_in_order(concepts)
        columns = variables(whole.data, whole.literals)
        if cell.family.name == "disjunctions":
            self._disjunctions(columns, concepts)
        else:
            self._conjunctions(columns, concepts)
        self.encode()

    @abstractmethod
    def encode(self) -> None:
        """Add the learner."""

    def meets(self, rows: Iterable[int]) -> Meets:
        tick()
        labels = [self.label[x] for x in rows]
        return [self.session.any_of(row[c] for row in labels) for c in range(self.k)]

    def merges(self, clusters: Sequence[Meets]) -> list[Term]:
        """For each cluster, whether it is pure and can be merged with a pure one before it."""
        all_of, any_of = self.session.all_of, self.session.any_of
        seen, merges = [self.session.constant(False)] * self.k, []
        for cluster in clusters:
            pure = z3.Not(self.several(cluster))
            inside = [all_of([pure, met]) for met in cluster]
            merges.append(any_of(map(all_of, zip(inside, seen, strict=True))))
            seen = list(map(any_of, zip(inside, seen, strict=True)))
        return merges

    def more_than(self, most: int, clusters: Sequence[Meets]) -> Term:
        return self.session.at_least(((self.session.any_of(c), 1) for c in clusters), most + 1)

    def decoded(self, model: Model) -> tuple[Match, Partition]:
        """The data set and the target of a model."""
        labelled = [
            (row, c)
            for row, labels in zip(self.match.instance.data, self.label, strict=True)
            for c, flag in enumerate(labels)
            if model.truth(flag)
        ]
        target = from_labels(c for _, c in labelled)
        if self.data_sets is None:
            return self.match, target
        instance = self.data_sets.concepts.on(tuple(row for row, _ in labelled))
        if instance is None:
            raise GaveUp("the encoding and the class disagree on a data set")
        return self.cell.match(instance), target

    def _number_in_order(self, concepts: range) -> None:
        """Clusters have no names, so they may as well be numbered by their first rows."""
        for earlier, later in pairwise(concepts):
            seen = self.session.constant(False)
            for labels in self.label:
                tick()
                self.solver.add(z3.Implies(labels[later], seen))
                seen = self.session.any_of([seen, labels[earlier]])

    def _disjunctions(self, columns: Sequence[int], concepts: range) -> None:
        """Each row has a variable that stays inside its cluster."""
        pure = [z3.Not(self.several(self.meets(members(column)))) for column in columns]
        for x, labels in enumerate(self.label):
            tick()
            explained = self.session.any_of(pure[v] for v in holding(columns, x))
            self.solver.add(*(z3.Implies(labels[c], explained) for c in concepts))

    def _conjunctions(self, columns: Sequence[int], concepts: range) -> None:
        """Each row outside a cluster lacks a variable that the whole cluster has."""
        lacking = [~column & (1 << len(self.label)) - 1 for column in columns]
        shared = [list(map(z3.Not, self.meets(members(rows)))) for rows in lacking]
        for (x, labels), c in product(enumerate(self.label), concepts):
            tick()
            excluded = [shared[v][c] for v in holding(lacking, x)]
            self.solver.add(self.session.any_of([z3.Not(self.present[x]), labels[c], *excluded]))


def holding(columns: Sequence[int], x: int) -> list[int]:
    """The columns that hold a row."""
    return [v for v, column in enumerate(columns) if column >> x & 1]


def _cube(data_sets: EveryDataSet) -> Instance:
    """All the rows, for the learner to make its columns from. The one target is never used."""
    rows: Rows = tuple(product((0, 1), repeat=data_sets.n))
    concepts, m = data_sets.concepts, len(rows)
    extended, literals = bool(concepts.extended), bool(concepts.literals)
    return Instance(m, [[range(m)]], rows, k=concepts.k, extended=extended, literals=literals)
