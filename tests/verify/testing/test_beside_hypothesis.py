"""Our sampling neither disturbs the user's use of Hypothesis nor depends on it."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterproof.algorithms import BadInput
from clusterproof.verify.testing import Refuted, assert_axioms, assert_bound, for_each_axiom

DRAWS = """
from clusterproof.verify.axioms.draws import distances, drawn

def draws():
    return [d.tolist() for d in drawn(distances(6, "euclidean"), 100, 0)]

before = draws()
import unrelated
assert draws() == before
"""


@settings(max_examples=3, suppress_health_check=[])
@given(st.data())
def test_assertions_inside_a_given_test(data):
    seed = data.draw(st.integers(1000, 2000))
    options = {"points": 3, "oracle": "sampling", "examples": 5, "seed": seed}
    assert_axioms("single-linkage", "consistency", k=2, **options)
    with pytest.raises(Refuted):
        assert_bound("singletons", "intervals", 1, m=5, k=2, oracle="random", seed=seed)
    assert data.draw(st.just(1)) == 1


def test_draws_ignore_loaded_modules_and_leave_no_cache(tmp_path):
    (tmp_path / "unrelated.py").write_text(f"SIZES = {list(range(240, 280, 3))}\n")
    subprocess.run([sys.executable, "-Bc", DRAWS], cwd=tmp_path, check=True)
    assert [path.name for path in tmp_path.iterdir()] == ["unrelated.py"]


def test_for_each_axiom_says_how_to_get_pytest(monkeypatch):
    monkeypatch.setitem(sys.modules, "pytest", None)
    with pytest.raises(BadInput, match="pytest extra"):
        for_each_axiom("consistency")
