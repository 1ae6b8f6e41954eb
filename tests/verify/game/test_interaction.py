"""Another model of interaction, written in this one file: the learner asks about two points."""

from dataclasses import dataclass

import pytest

from clusterproof.algorithms import BadInput
from clusterproof.algorithms.partitions import labels_of
from clusterproof.reports import latex
from clusterproof.reports.files import to_json
from clusterproof.reports.records import Results
from clusterproof.reports.site.pages import site
from clusterproof.reports.terminal.results import as_text
from clusterproof.verify import worst_case
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck.results import exit_code


@dataclass(frozen=True)
class Reply:
    kind: str
    positions: tuple[int, ...] = (0, 1)


class SameCluster:
    must_cover = False

    def requests(self, proposal):
        return [Reply("same"), Reply("different")] if list(map(len, proposal)) == [1, 1] else []

    def legal(self, request, proposal, target):
        labels = labels_of(target)
        return (labels[proposal[0][0]] == labels[proposal[1][0]]) == (request.kind == "same")


class Representatives:
    """Compare each point with the first of each cluster, but for the last possible one."""

    def __init__(self, hasty=False):
        self.hasty = hasty

    def start(self, instance):
        return instance.m, instance.k - self.hasty, ((0,),), 0

    def propose(self, state):
        m, _, clusters, tried = state
        x = sum(map(len, clusters))
        return clusters if x == m else [clusters[tried][:1], [x]]

    def update(self, state, request):
        m, k, clusters, tried = state
        x, home = sum(map(len, clusters)), tried + (request.kind == "different")
        if tried < home < min(len(clusters), k - 1):
            return m, k, clusters, home
        grown = [*clusters, ()]
        grown[home] += (x,)
        return m, k, tuple(filter(None, grown)), 0


def ask(**options):
    return worst_case(Representatives, "partitions", user=SameCluster, **options)


@pytest.mark.parametrize(("m", "k", "value"), [(3, 2, 2), (5, 2, 4), (4, 3, 5), (5, 3, 7)])
def test_the_worst_case_is_the_known_optimum(m, k, value):
    result = ask(m=m, kmax=k)
    assert (result.verdict, result.oracle, result.value) == ("verified", "exhaustive", value)
    assert ask(m=m, kmax=k, oracle="random", examples=50).lower == value


def test_a_learner_that_names_the_wrong_target_is_refuted():
    assert ask(m=4, kmax=3, set={"hasty": True}).witness.failure.kind == "wrong"


@pytest.mark.parametrize("options", [{"oracle": "smt"}, {"adversary": "circle"}])
def test_an_engine_for_the_papers_model_refuses_it(options):
    with pytest.raises(BadInput, match="SameCluster"):
        ask(m=4, kmax=2, **options)


def test_its_run_is_rechecked_and_reported(tmp_path):
    file = __file__
    result = worst_case(
        f"{file}:Representatives", "partitions", user=f"{file}:SameCluster", m=4, kmax=3
    )
    (tmp_path / "run.json").write_bytes(to_json(Results([result])))
    assert exit_code(recheck(tmp_path / "run.json", [file])) == 0
    pages = b"".join(site([Results([result])]).values()).decode()
    assert all("different" in text for text in (as_text(result), latex.export([result]), pages))
