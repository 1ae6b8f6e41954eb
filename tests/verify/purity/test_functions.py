"""A clustering function that is not pure passes no axiom, and a pure one is not held up."""

import re
from textwrap import dedent, indent

import pytest
from sklearn.cluster import KMeans

from clusterproof.algorithms import BadInput
from clusterproof.verify import check_axioms

PRELUDE = """\
import random, time
import numpy as np
def nearest(d):
    pairs = [(i, j) for j in range(len(d)) for i in range(j)]
    i, j = min(pairs, key=lambda pair: d[pair])
    return [i if x == j else x for x in range(len(d))]
"""


@pytest.fixture
def function(tmp_path):
    def write(body, above=""):
        source = f"{PRELUDE}{above}\ndef it(d):\n{indent(dedent(body), '    ')}\n"
        (tmp_path / "mine.py").write_text(source)
        return f"{tmp_path}/mine.py:it"

    return write


def unless(condition):
    return f"return [0] * len(d) if {condition} else nearest(d)"


@pytest.mark.parametrize("axiom", ["scale-invariance", "determinism", "richness"])
@pytest.mark.parametrize(
    ("body", "above", "cause"),
    [
        (unless("np.random.default_rng().random() < 1e-9"), "", "mine.py:9"),
        (unless("random.random() < 1e-9"), "", "global randomness"),
        (unless("rng.random() < 1e-9"), "rng = random.Random(0)", "`rng`"),
        (unless("time.time() < 5"), "", "the clock"),
        (unless("list({'a', 'b', 'c'})[0] == 'a'"), "", "hash seed"),
        ("SEEN.append(1)\n" + unless("len(SEEN) > 10**9"), "SEEN = []", "`SEEN`"),
        ("return LAST.setdefault(len(d), nearest(d))", "LAST = {}", "`LAST`"),
    ],
    ids=["unseeded", "global", "runs on", "clock", "set order", "counter", "stale memo"],
)
def test_an_impure_function_gets_no_pass(function, body, above, cause, axiom):
    with pytest.raises(BadInput, match=re.escape(cause)):
        check_axioms(function(body, above), points=3, only=axiom, examples=5)


@pytest.mark.parametrize(
    ("body", "above"),
    [
        ("np.random.seed(0)\n" + unless("np.random.rand() > 2"), ""),
        (unless("random.Random(len(d)).random() > 2"), ""),
        (unless("sorted({'a', 'b'})[0] == 'b'"), ""),
        ("global LAST\nLAST = nearest(d)\nreturn LAST", ""),
        ("SIZES.append(len(d))\nreturn nearest(d)", "SIZES = []"),
    ],
    ids=["seeds the global one", "seeded", "sorted set", "scratch", "log"],
)
def test_a_pure_function_is_verified(function, body, above):
    only = "scale-invariance,determinism"
    results = check_axioms(function(body, above), points=3, only=only, examples=5)
    assert [result.verdict for result in results] == ["verified", "tested"]


def test_an_estimator_may_be_fitted_again_and_again(function):
    above = "from sklearn.cluster import KMeans\nMODEL = KMeans(2, n_init=1, random_state=0)"
    name = function("return MODEL.fit_predict(d)", above)
    assert check_axioms(name, input="coordinates", points=3, only="determinism", examples=5)


def test_a_counterexample_stands_and_the_other_axioms_say_why_they_are_open(function):
    name = function(unless("random.random() < 0.5"))
    scale, repeat = check_axioms(name, points=3, only="scale-invariance,determinism", examples=5)
    assert (scale.verdict, repeat.verdict) == ("unknown", "refuted")
    assert "global randomness" in scale.reason


def test_a_difference_that_comes_of_kept_state_is_no_counterexample(function):
    body = "global T\nT = T or max(d[0])\nreturn [int(x >= T) for x in d[0]]"
    with pytest.raises(BadInput, match="`T`"):
        check_axioms(function(body, "T = None"), points=3, only="scale-invariance", examples=5)


def test_an_open_seed_keeps_only_determinism_from_passing():
    options = {"n_clusters": 2, "data": [0, 1, 100, 101], "examples": 3}
    assert check_axioms(KMeans, only="permutation-invariance", **options)
    with pytest.raises(BadInput, match="set random_state"):
        check_axioms(KMeans, only="determinism,permutation-invariance", **options)
    assert check_axioms(KMeans, only="determinism", random_state=0, **options)


def test_the_command_exits_with_2(cli, function):
    name = function(unless("np.random.default_rng().random() < 1e-9"))
    cli("axioms", name, "--points", 3, "--only", "scale-invariance").assert_refused("mine.py:9")
