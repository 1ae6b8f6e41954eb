"""The package as a user's own pytest run meets it."""

import re
import subprocess
import sys
from importlib.metadata import distribution
from textwrap import dedent

import pytest

from clusterproof.algorithms import Axiom, BadInput
from clusterproof.verify.testing import for_each_axiom


def python(folder, *arguments):
    words = [sys.executable, *arguments]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)


def pytest_on(folder, source, *options):
    (folder / "test_mine.py").write_text(dedent(source))
    return python(folder, "-m", "pytest", "--strict-markers", *options)


def test_each_axiom_is_a_test_and_only_a_refutation_is_an_expected_failure(tmp_path):
    run = pytest_on(
        tmp_path,
        """
        from clusterproof.algorithms import Axiom
        from clusterproof.verify.testing import assert_axioms, for_each_axiom

        def near_the_first(d):
            return [int(distance <= 2) for distance in d[0]]

        def check(axiom):
            assert_axioms(near_the_first, axiom, points=3, oracle="sampling", examples=5)

        mine = Axiom("mine", allows=lambda c: True, holds=lambda c, p: len(p) < 3)

        @for_each_axiom(mine, "scale-invariance")
        def test_plain(axiom):
            check(axiom)

        @for_each_axiom(
            "scale-invariance",
            expected_failures={
                "scale-invariance": "its radius is fixed",
                "determinism": "no longer true",
                "richness": "never settled",
                "k-richness": "does not apply",
            },
        )
        def test_expected(axiom):
            check(axiom)
        """,
        "-vrx",
    )
    assert dict(re.findall(r"^test_mine\.py::test_(\S+) ([A-Z]+)", run.stdout, re.M)) == {
        "plain[mine]": "PASSED",
        "plain[scale-invariance]": "FAILED",
        "expected[scale-invariance]": "XFAIL",
        "expected[determinism]": "FAILED",
        "expected[richness]": "FAILED",
        "expected[k-richness]": "FAILED",
    }
    for words in "its radius is fixed", "[XPASS(strict)] no longer true", "Changed distances":
        assert words in run.stdout
    assert "in assert_holds" not in run.stdout
    assert "raise (Refuted" not in run.stdout


@pytest.mark.parametrize(
    ("axioms", "expected_failures", "words"),
    [
        ([], None, "at least one"),
        (["consistancy"], None, "consistency"),
        ([], {"consistancy": "a typo"}, "consistency"),
        ([], {"richness": " "}, "needs a reason"),
        ([], ["richness"], "must map"),
        (["richness", Axiom("richness")], None, "two of the axioms"),
        ([["richness"]], None, "not an axiom"),
    ],
)
def test_mistakes_show_at_collection(axioms, expected_failures, words):
    with pytest.raises(BadInput, match=words):
        for_each_axiom(*axioms, expected_failures=expected_failures)


def test_an_unrelated_run_neither_loads_the_package_nor_is_altered(tmp_path):
    assert {point.group for point in distribution("clusterproof").entry_points} == {
        "console_scripts"
    }
    run = pytest_on(
        tmp_path,
        """
        import sys

        def test_nothing_is_loaded(pytestconfig):
            loaded = {name.partition(".")[0] for name in sys.modules}
            assert not loaded & {"clusterproof", "z3", "sympy", "numpy", "hypothesis"}
            plugins = [name for name, _ in pytestconfig.pluginmanager.list_name_plugin()]
            assert not [name for name in plugins if name.startswith("clusterproof")]
            assert "axiom" not in str(pytestconfig.getini("markers"))
        """,
    )
    assert (run.returncode, "1 passed" in run.stdout) == (0, True), run.stdout


def test_it_needs_no_pytest_and_leaves_the_settings_of_hypothesis_alone(tmp_path):
    script = """
        import sys, unittest
        sys.modules["pytest"] = None  # importing it now fails
        from clusterproof.verify.testing import assert_bound
        assert not {"z3", "sympy", "hypothesis"} & set(sys.modules)

        from hypothesis import settings
        before = repr(settings.default)
        import clusterproof.verify.testing.strategies
        assert_bound("cluster-intervals", "intervals", 9, m=5, k=2, oracle="random", examples=3)
        assert repr(settings.default) == before

        class Mine(unittest.TestCase):
            def test_bound(self):
                assert_bound("cluster-intervals", "intervals", 4, m=5, k=2)

        unittest.main()
    """
    run = python(tmp_path, "-c", dedent(script))
    assert "FAILED (failures=1)" in run.stderr, run.stderr
    assert "Target:" in run.stderr
