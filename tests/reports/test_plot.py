from math import isnan
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from clusterproof.reports.plot import figure, plot
from clusterproof.reports.records import Bound
from clusterproof.reports.records.question import WorstCaseQuestion
from clusterproof.reports.series import number
from tests.reports.samples import AWKWARD, result, sweep


def lines(results, role):
    (axes,) = figure(results).axes
    return [
        {x: y for x, y in line.get_xydata().tolist() if not isnan(y)}
        for line in axes.lines
        if line.get_label() == role
    ]


def test_each_k_has_its_value_its_optimum_and_its_bound():
    assert lines([sweep()], "worst case") == [{3: 3, 4: 3, 5: 5, 6: 5}, {3: 2, 4: 4, 5: 6, 6: 8}]
    assert lines([sweep()], "bound") == [{3: 3, 4: 3, 5: 5, 6: 5}, {3: 6, 4: 6, 5: 10, 6: 10}]
    assert lines([sweep()], "optimum") == [{3: 1, 4: 1, 5: 2, 6: 2}, {3: 0, 4: 1, 5: 2, 6: 2}]
    assert lines([sweep()], "refuted") == []


def test_an_unknown_cell_is_a_lower_bound_and_no_value():
    cells = [
        result(parameters={"m": 2}, value=1),
        result(parameters={"m": 3}, value=4, verdict="refuted"),
        result(parameters={"m": 4}, lower=2, verdict="unknown"),
    ]
    cells[0] = replace(cells[0], against=result(verdict="unknown", lower=1, upper=3))
    assert lines(cells, "worst case") == [{2: 1, 3: 4}]
    assert lines(cells, "lower bound only") == [{4: 2}, {2: 1}]
    assert lines(cells, "optimum") == []
    assert lines(cells, "refuted") == [{3: 4}]


def test_two_learners_are_never_joined_into_one_curve():
    cells = [
        result(
            question=WorstCaseQuestion(learner=name, concept_class="intervals"),
            parameters={"m": m},
            value=m + more,
        )
        for more, name in enumerate(["one", "other"])
        for m in (2, 3)
    ]
    assert lines(cells, "worst case") == [{2: 2, 3: 3}, {2: 3, 3: 4}]


def test_the_axis_is_the_parameter_that_varies():
    cells = [result(parameters={"m": 9, "alpha": a}, value=3) for a in ("1/2", "1/4")]
    assert figure(cells).axes[0].get_xlabel() == "alpha"
    assert lines(cells, "worst case") == [{0.25: 3, 0.5: 3}]


@pytest.mark.parametrize(
    ("text", "value"),
    [("4.643…", 4.643), ("-7/2", -3.5), (True, None), ("1/0", None), ("1e999999999", None)],
)
def test_numbers(text, value):
    assert number(text) == value


@pytest.mark.parametrize(("format", "mark"), [("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")])
def test_a_sweep_always_gives_the_same_file(format, mark):
    file = plot(sweep().parts[:4], format)
    assert mark in file[:400]
    assert file == plot(sweep().parts[:4], format)


def test_names_are_not_read_as_mathematics():
    bound = Bound(formula="$\\nonsense{$", value="9" * 400, most=1)
    names = ["$\\frac$ -->", AWKWARD]
    cells = [result(scope=AWKWARD, parameters={"_x": x}, value=1, bound=bound) for x in names]
    assert ElementTree.fromstring(plot(cells, "svg")).tag.endswith("svg")


def test_a_plot_of_nothing_says_so():
    (axes,) = figure([result(verdict="unknown")]).axes
    assert [text.get_text() for text in axes.texts] == ["No cell has a value to plot."]
