"""The most requests that a learner can be made to take."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from clusterproof.algorithms.errors import BadInput, whole
from clusterproof.algorithms.model import Invariant
from clusterproof.reports.records import Result
from clusterproof.reports.records.run import Count
from clusterproof.verify.inputs.classes import Family, families
from clusterproof.verify.inputs.parameters import cells
from clusterproof.verify.oracles.question import EXAMPLES, Question
from clusterproof.verify.oracles.selection import ORACLES, consult
from clusterproof.verify.oracles.tally import Enough, Stumble, Tally
from clusterproof.verify.questions.sweep import answer
from clusterproof.verify.running.budget import DEFAULT_MEMORY, Limits, OutOfBudget, publish
from clusterproof.verify.running.jobs import Job


def worst_case(
    learner: Any,
    concept_class: Any,
    /,
    *,
    data: Any = None,
    id_column: str | None = None,
    columns: Sequence[str] | None = None,
    bound: str | int | None = None,
    oracle: str = "auto",
    set: Mapping[str, Any] | None = None,
    user: Any = "paper",
    count: Count = "requests",
    max_clusters: int | None = None,
    invariant: Invariant | None = None,
    stop_early: bool = False,
    adversary: str | None = None,
    examples: int = EXAMPLES,
    seed: int = 0,
    timeout: float | None = None,
    memory: int = DEFAULT_MEMORY,
    **parameters: Any,
) -> Result:
    """The worst case of a learner on a class, over every target and every legal request.

    The learner, the class and the user are names or live objects. Other keywords go to the
    class, and `set` to the learner and the user. A `range` or a `list` makes a sweep, whose cells
    are the result's `parts`. `invariant` must hold on every `Transition`. With `stop_early`,
    the search ends at the first instance that breaks the bound.
    """
    question = Question(
        learner,
        Family(concept_class, parameters),
        user=user,
        settings=set or {},
        bound=None if bound is None else str(bound),
        oracle=oracle,
        count=count,
        max_clusters=max_clusters,
        invariant=invariant,
        stop_early=stop_early,
        adversary=adversary,
        examples=examples,
        seed=seed,
    )
    jobs = jobs_for(question, data, id_column, columns)
    swept = {**parameters, **question.settings}
    return answer(jobs, Limits(timeout, memory), swept, f"{question}.", stop_early)


def jobs_for(
    question: Question, data: Any, id_column: str | None, columns: Sequence[str] | None
) -> list[Job]:
    """One job for each cell of a question whose parameters and settings may hold ranges."""
    if question.oracle not in ORACLES:
        raise BadInput(f"the oracle must be one of {', '.join(ORACLES)}, not {question.oracle}")
    if question.count not in get_args(Count):
        raise BadInput(f"count must be one of {', '.join(get_args(Count))}, not {question.count}")
    if question.max_clusters is not None:
        whole("max-clusters", question.max_clusters)
    if question.adversary is not None and question.oracle != "auto":
        raise BadInput("an adversary takes the place of the oracle; give only one of the two")
    sampling = whole("examples", question.examples), question.seed
    if sampling != (EXAMPLES, 0) and question.oracle != "random":
        raise BadInput("--examples and --seed apply only to --oracle random")
    source, parameters = question.family.source, question.family.parameters
    questions = [
        replace(question, family=family, settings=settings)
        for family in families(source, parameters, data, id_column, columns)
        for settings in cells(question.settings)
    ]
    return [Job(partial(decide, cell), cell.placeholder) for cell in questions]


def decide(question: Question) -> Result:
    """Answer one cell."""
    _ = question.formula, question.players  # bad input shows at once, and loading is not timed
    tally = Tally(question)
    try:
        try:
            consult(tally)
        except Enough:
            return tally.conclusion(complete=False)
        return tally.conclusion(complete=True)
    except Stumble as stumble:
        return tally.refute(stumble.lead)
    except OutOfBudget:
        publish(tally.so_far(witness=True))
        raise
