"""An engine needs only its module and its line, and the tally holds it to its word."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from clusterproof.algorithms import Instance
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.verify import check_axioms, worst_case
from clusterproof.verify.core.budget import Limits
from clusterproof.verify.core.oracles import AXIOM_ORACLES, WORST_CASE_ORACLES, Oracle
from clusterproof.verify.game.cell import WorstCaseCell
from clusterproof.verify.game.engines import batches, exhaustive
from clusterproof.verify.game.family import Family
from clusterproof.verify.questions.worst_case import _job

PAGE = (Path(__file__).parents[3] / "docs" / "architecture.md").read_text(encoding="utf-8")
FOR_RUNS, FOR_AXIOMS = re.findall(r"^```py\n(.*?)^```$", PAGE, re.M | re.S)


@pytest.fixture
def register(monkeypatch):
    def register(oracles, source, **line):
        module = ModuleType("clusterproof.verify.mine")
        exec(source, vars(module))
        monkeypatch.setitem(sys.modules, module.__name__, module)
        monkeypatch.setitem(oracles.by_name, "mine", Oracle("mine", **line))
        return module

    return register


def test_the_manuals_engines_work(register):
    register(WORST_CASE_ORACLES, FOR_RUNS, exact=False)
    result = worst_case("cluster-intervals", "intervals", m=8, k=2, oracle="mine")
    assert (result.verdict, result.oracle, result.lower) == ("tested", "mine", 5)
    register(AXIOM_ORACLES, FOR_AXIOMS, exact=False)
    results = check_axioms("single-linkage", r=2, oracle="mine")
    assert [result.verdict for result in results] == ["refuted", "unknown", "unknown"]


def test_an_engine_that_skips_targets_cannot_pass_as_exact(register):
    register(WORST_CASE_ORACLES, FOR_RUNS, exact=True)
    with pytest.raises(RuntimeError, match="1 of 7 targets"):
        worst_case("cluster-intervals", "intervals", m=8, k=2, oracle="mine")


@pytest.mark.parametrize("size", range(7, 11))
def test_a_share_that_turns_to_an_engine_that_does_not_divide(register, monkeypatch, size):
    def unlimited(tally):
        tally.settling = True
        for match in tally.matches():
            exhaustive.search_match(match, tally)
        tally.oracle = "mine"

    def two():
        return [Instance(m, list(intervals(m, k=2).targets)) for m in (3, size)]

    register(WORST_CASE_ORACLES, FOR_RUNS, exact=True, automatic=True).search = unlimited
    monkeypatch.setattr(batches, "MOST_TARGETS", 4)
    job = _job(WorstCaseCell("singletons", Family(two)))
    answers = [job.united([share.run(Limits()) for share in job.shares(n)]) for n in (2, 3, 5)]
    values = {getattr(answer, "value", None) for answer in answers}
    assert values <= {size - 2, None}
    assert size - 2 in values
