"""What an encoding offers: all runs as the models of some formulas, and their cost as flags."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

import z3

from clusterproof.verify.core.budget import tick
from clusterproof.verify.core.solver import Model, Session, Term
from clusterproof.verify.game.engines.candidates import Candidate

Flags = Sequence[tuple[Term, int]]
"""Formulas with weights. Their worth in a model is the weight of those that are true."""


class Encoding(ABC):
    """A run costs `offset` plus the worth of each stage, such as one depth of a split tree."""

    def __init__(self) -> None:
        self.session = Session()
        self.solver = self.session.solver(logic="QF_FD")
        self.stages: list[Flags] = []
        self.offset = 0
        self.faults: list[Term] = []
        """Each says that the learner fails, as by leaving a point out."""
        self._questions = 0

    @abstractmethod
    def crowded(self, most: int) -> Term:
        """Whether some proposal of the run has more than so many clusters."""

    @abstractmethod
    def candidate(self, model: Model) -> Candidate:
        """The run that a model stands for, to be replayed on the real learner."""

    def cost(self, model: Model) -> int:
        return self.offset + sum(worth(stage, model) for stage in self.stages)

    def example(self, formula: Term) -> Model | None:
        """A run of which the formula is true. If there is none, the solver is told so."""
        self._questions += 1
        asked = self.session.boolean(f"cell {self._questions}")
        self.solver.add(z3.Implies(asked, formula))
        model = self.solver.model(asked)
        self.solver.add(z3.Not(asked if model is not None else formula))
        return model

    def several(self, flags: Iterable[Term]) -> Term:
        """Whether two or more are true."""
        seen, twice = self.session.constant(False), []
        for flag in flags:
            tick()
            twice.append(self.session.all_of([seen, flag]))
            seen = self.session.any_of([seen, flag])
        return self.session.any_of(twice)


def worth(flags: Flags, model: Model) -> int:
    return sum(weight for flag, weight in flags if model.truth(flag))
