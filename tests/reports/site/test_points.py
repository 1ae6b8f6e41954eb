"""Data are shown as points only where they are known to be."""

from rich.console import Console

from clusterproof.algorithms import Instance
from clusterproof.reports.site.layouts import Grid, Line, layout_of
from clusterproof.reports.terminal.run import show
from clusterproof.verify import worst_case

PAIRS = [(0, 1), (1, 2), (2, 0)]


def printed(run):
    out = Console(record=True, width=200)
    show(out, run)
    return out.export_text()


def test_the_edges_of_a_cycle_are_not_its_points():
    run = worst_case("singletons", Instance(3, [[[0], [1, 2]]], PAIRS)).witness
    assert printed(run).startswith("Data: [[0, 1], [1, 2], [2, 0]]\n")
    assert type(layout_of(run.instance)) is Line


def test_rows_that_were_given_are_points():
    run = worst_case("singletons", "rectangles", k=2, data=PAIRS).witness
    assert printed(run).startswith("Points: 0: [0, 1]")
    assert type(layout_of(run.instance)) is Grid
