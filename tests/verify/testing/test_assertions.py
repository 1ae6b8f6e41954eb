import pickle
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from clusterproof.algorithms import BadInput, split_rule
from clusterproof.verify import check_claims, optimal
from clusterproof.verify.testing import (
    Refuted,
    Undecided,
    assert_axioms,
    assert_bound,
    assert_holds,
)

INTERVALS = "cluster-intervals", "intervals"


def near_the_first(d):
    return [int(distance <= 2) for distance in d[0]]


def test_a_bound_that_holds_returns_its_result():
    result = assert_bound(*INTERVALS, "2*ceil(log2(m)) - 1", m=range(2, 10), k=2)
    assert (result.verdict, result.value, len(result.parts)) == ("verified", 7, 8)


def test_a_broken_bound_prints_the_smallest_run(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    with pytest.raises(Refuted) as caught:
        assert_bound(*INTERVALS, "2*log2(m)", m=range(2, 40), k=2)
    [result], text = caught.value.results, str(caught.value)
    assert [part.parameters["m"] for part in result.parts] == [2, 3, 4, 5]
    assert "m=5 k=2, a run takes 5 requests" in text.splitlines()[0]
    assert (text.count("split {"), text.count("merge {")) == (3, 2)
    assert "Target:" in text
    assert "\x1b" not in text
    assert pickle.loads(pickle.dumps(caught.value)).results == [result]


def test_a_learner_that_crashes_is_refuted_at_its_line():
    @split_rule
    def careless(cluster):
        return cluster[:1], [cluster[2], *cluster[1:]]

    with pytest.raises(Refuted, match=r"IndexError.*test_assertions\.py"):
        assert_bound(careless, "intervals", 100, m=3, k=2)


def test_a_timeout_fails():
    with pytest.raises(Undecided, match="time limit"):
        assert_bound("singletons", "partitions", "m", m=12, k=3, timeout=0.05)


def test_ctrl_c_stops_the_tests_and_not_just_the_search():
    @split_rule
    def interrupted(cluster):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        assert_bound(interrupted, "intervals", 100, m=[3, 4], k=2)


def test_sampling_passes_unless_more_is_asked():
    options = {"m": 8, "k": 2, "oracle": "random", "examples": 5}
    assert assert_bound(*INTERVALS, 5, **options).verdict == "tested"
    with pytest.raises(Undecided, match="is tested, but the test asks for verified"):
        assert_bound(*INTERVALS, 5, at_least="verified", **options)


def test_axioms_that_hold_return_their_results():
    axioms = ["scale-invariance", "consistency"]
    results = assert_axioms("single-linkage", axioms, k=2, points=3, at_least="verified")
    assert [result.id for result in results] == axioms


def test_a_broken_axiom_prints_both_inputs_and_a_test_that_fails():
    with pytest.raises(Refuted) as caught:
        assert_axioms("single-linkage", ["consistency", "scale-invariance"], r=2, points=3)
    text = str(caught.value)
    assert [result.id for result in caught.value.results] == ["scale-invariance"]
    assert text.startswith("scale-invariance is refuted")
    assert "Distances:" in text
    assert "Changed distances" in text
    pasted = {}
    exec(text[text.index("def test_") :], pasted)
    with pytest.raises(AssertionError, match="breaks scale-invariance"):
        pasted["test_scale_invariance"]()


def test_an_axiom_that_sampling_cannot_settle_fails():
    with pytest.raises(Undecided, match="richness is unknown"):
        assert_axioms(near_the_first, "richness", points=3, oracle="sampling", examples=5)


def test_a_refutation_outranks_an_unknown_and_both_are_shown():
    with pytest.raises(Refuted, match="richness is unknown") as caught:
        assert_axioms(
            near_the_first, "richness,scale-invariance", points=3, oracle="sampling", examples=5
        )
    assert [result.verdict for result in caught.value.results] == ["refuted", "unknown"]


def test_any_result_can_be_asserted():
    assert assert_holds(optimal("parities", n=3, bound="n - 1")).value == 2
    with pytest.raises(Refuted, match="every such learner"):
        assert_holds(optimal("parities", n=3, bound="n - 2"))
    with pytest.raises(Undecided, match="nothing was checked"):
        assert_holds([])


def test_an_erratum_holds_while_it_reproduces():
    [erratum] = assert_holds(check_claims("intervals/two-lg-m-as-printed"))
    assert erratum.verdict == "refuted"
    with pytest.raises(Refuted, match="is verified, but is recorded as refuted"):
        assert_holds(replace(erratum, verdict="verified"))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: assert_bound(*INTERVALS, None, m=4, k=2),
        lambda: assert_bound(*INTERVALS, 9, m=4, k=2, at_least="unknown"),
        lambda: assert_bound(*INTERVALS, 9, m=[], k=2),
        lambda: assert_bound(*INTERVALS, 9, m=[2, 3], k=4),
        lambda: assert_axioms("single-linkage", None, k=2),
        lambda: assert_axioms("single-linkage", [], k=2),
        lambda: assert_holds(True),
        lambda: assert_holds(SimpleNamespace(standing="verified")),
    ],
)
def test_a_test_that_could_check_nothing_is_bad_input(mistake):
    with pytest.raises(BadInput):
        mistake()
