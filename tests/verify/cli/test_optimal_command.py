"""`clusterproof optimal` as users run it."""

import json
import re

import networkx
import pytest


def test_save_recheck_and_play(cli, tmp_path):
    found = cli("optimal", "intervals", "m=10", "kmax=2", "--save", "s.json", "--graph", "s.dot")
    assert found.code == 0
    assert "2 requests" in found.out
    assert "{0..2} {3..6} {7..9}" in found.out
    nodes = json.loads((tmp_path / "s.json").read_text())["results"][0]["strategy"]["nodes"]
    edges = re.findall(r"\d+ -> \d+", (tmp_path / "s.dot").read_text())
    assert len(edges) == sum(len(node.get("replies", ())) for node in nodes)
    assert cli("recheck", "s.json").code == 0
    played = cli("worst-case", "s.json", "intervals", "m=10", "kmax=2", "--json")
    assert played.results[0]["value"] == 2


def test_a_class_file_and_graphml(cli, tmp_path):
    targets = [[[0, 1], [2, 3]], [[0], [1, 2, 3]], [[0, 1, 2, 3]]]
    (tmp_path / "c.json").write_text(json.dumps({"points": 4, "targets": targets}))
    (result,) = cli("optimal", "c.json", "--json", "--graph", "g.graphml").results
    assert (result["verdict"], result["value"], result["cases"]) == ("verified", 1, 3)
    graph = networkx.read_graphml(tmp_path / "g.graphml")
    assert len(graph) == len(result["strategy"]["nodes"])
    assert networkx.dag_longest_path_length(graph) == 1
    cli("worst-case", "c.json", "c.json").assert_refused("c.json", "not a whole saved result")


def test_a_sweep_against_a_bound(cli):
    found = cli("optimal", "half-circles", "m=4..10", "--max-clusters", 2, "--bound", "log2(m)")
    assert found.code == 1
    assert "skipped 3 impossible cells" in found.out
    assert "First refuted at m=10" in found.out


def test_a_timeout_gives_bounds_and_no_graph(cli, tmp_path):
    found = cli(
        "optimal", "intervals", "m=80", "kmax=3", "--timeout", 1.5, "--json", "--graph", "g.dot"
    )
    (result,) = found.results
    assert (found.code, result["verdict"]) == (3, "unknown")
    assert 0 < result["lower"] < result["upper"]
    assert "no graph" in found.err
    assert not (tmp_path / "g.dot").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("intervals m=5 k=3 --max-clusters 2", "cannot state"),
        ("intervals m=5 k=3 --graph g.png", ".graphml"),
        ("intervals m=5,6 k=3 --graph g.dot", "sweep"),
        ("intervals m=5 k=3 --graph nowhere/g.dot", "no folder"),
        ("parities n=13", "past the limit"),
    ],
)
def test_bad_input(cli, arguments, words):
    cli("optimal", *arguments.split()).assert_refused(words)


def test_an_adversary_shows_the_version_space(cli):
    found = cli("worst-case", "linear-parity", "parities", "n=4", "--adversary", "parity")
    assert found.code == 0
    assert "At least 3 requests" in found.out
    assert "Targets left" in found.out
    assert "one-sixth" in cli("list", "adversaries").out
