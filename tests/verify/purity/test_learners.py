"""Code that is not pure gets the right value or no verdict, and pure code always gets the value.

On two intervals of 8 points, halving takes 5 requests and peeling 13.
"""

import re
import tomllib
from pathlib import Path
from textwrap import dedent

import pytest

from clusterproof.algorithms import BadInput
from clusterproof.verify import optimal, worst_case

PRELUDE = """\
import collections, dataclasses, datetime, enum, functools, itertools, logging, os, random, time
import numpy as np
from clusterproof.algorithms import Instance, Merge, restart_rule, split_rule
from clusterproof.algorithms.classes.intervals import intervals
from clusterproof.algorithms.model import paper_user
def cut(cluster, peel=False):
    size = 1 if peel else (len(cluster) + 1) // 2
    return cluster[:size], cluster[size:]
class General:
    def start(self, instance):
        return (tuple(range(instance.m)),)
    def propose(self, state):
        return state
    def update(self, state, request):
        return split_rule(self.parts).update(state, request)
    def parts(self, cluster):
        return cut(cluster)
"""


@pytest.fixture
def written(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(PRELUDE + dedent(source))
        return f"{tmp_path}/mine.py"

    return write


def rule(peel, above=""):
    return f"{dedent(above)}\n@split_rule\ndef it(cluster):\n    return cut(cluster, {peel})\n"


def general(body, above=""):
    lines = "".join(f"    {line}\n" for line in dedent(body).strip().splitlines())
    return f"{dedent(above)}\nclass it(General):\n{lines}"


RARELY = "< 1e-9"

CASES = tomllib.loads(Path(__file__).with_name("learners.toml").read_text())
IMPURE = {name: (case["source"], case["cause"]) for name, case in CASES["impure"].items()}
PURE = {name: case["source"] for name, case in CASES["pure"].items()}


@pytest.mark.parametrize("oracle", ["auto", "exhaustive"])
@pytest.mark.parametrize("case", IMPURE)
def test_impure_code_is_named(written, case, oracle):
    source, cause = IMPURE[case]
    with pytest.raises(BadInput, match=re.escape(cause)) as refusal:
        worst_case(f"{written(source)}:it", "intervals", m=8, k=2, oracle=oracle)
    assert str(refusal.value).startswith("the learner")
    assert "mine.py:" in str(refusal.value) or "`" in str(refusal.value)


@pytest.mark.parametrize("case", ["global draw in start", "generator that runs on", "counter"])
def test_sampling_is_guarded_too(written, case):
    source, cause = IMPURE[case]
    with pytest.raises(BadInput, match=re.escape(cause)):
        worst_case(f"{written(source)}:it", "intervals", m=8, k=2, oracle="random", examples=5)


@pytest.mark.parametrize("oracle", ["auto", "exhaustive"])
@pytest.mark.parametrize("case", PURE)
def test_pure_code_passes(written, case, oracle):
    result = worst_case(f"{written(PURE[case])}:it", "intervals", m=8, k=2, oracle=oracle)
    assert (result.verdict, result.value) == ("verified", 5)


TWO_LINES = """
def lines():
    global DATA
    for DATA in (0, 1, 3, 4, 10, 11, 13, 14), (0, 1, 3, 7, 15, 31, 63, 127):
        yield Instance(8, intervals(8, k=2).targets, DATA)
def widest(data, cluster):
    at = max(range(1, len(cluster)), key=lambda i: data[cluster[i]] - data[cluster[i - 1]])
    return cluster[:at], cluster[at:]
"""
STORES = "def start(self, x):\n    self.data = x.data\n    return super().start(x)\n"
REMEMBERS = "    if c not in {0}:\n        {0}[c] = widest(self.data, c)\n    return {0}[c]"


@pytest.mark.parametrize(
    "source",
    [
        general(f"{STORES}def parts(self, c):\n{REMEMBERS.format('MEMO')}", "MEMO = {}"),
        general(f"memo = {{}}\n{STORES}def parts(self, c):\n{REMEMBERS.format('self.memo')}"),
        general(f"{STORES}@functools.cache\ndef parts(self, c):\n    return widest(self.data, c)")
        + "it = it()",
        "it = split_rule(functools.cache(lambda cluster: widest(DATA, cluster)))",
        general(
            "def start(self, x):\n    scaler.fit([x.data])\n    return super().start(x)\n"
            "parts = staticmethod(functools.cache(lambda c: widest(scaler.mean_, c)))",
            "from sklearn.preprocessing import StandardScaler\nscaler = StandardScaler()",
        ),
    ],
    ids=["module", "class", "live object", "set by the class", "fitted in start"],
)
def test_a_memo_holds_for_one_instance_only(written, source):
    file = written(TWO_LINES + source)
    assert worst_case(f"{file}:it", f"{file}:lines").value == 13


@pytest.mark.parametrize("other", ["1.0", "True", "np.float64(1)", "Fraction(1)"])
def test_states_that_differ_by_type_are_kept_apart(written, other):
    # Both orders of the two splits lead to the same clusters; one of them then wastes requests.
    source = f"""
    from fractions import Fraction
    class it:
        def start(self, instance):
            return ((0, 1), (2, 3)), 0, 0
        def propose(self, state):
            return state[0]
        def update(self, state, request):
            clusters, mark, wasted = state
            if type(mark) is not int and isinstance(request, Merge) and wasted < 8:
                return clusters, mark, wasted + 1
            mark = mark or (1 if request.positions == (0,) else {other})
            return split_rule(cut).update(clusters, request), mark, wasted
    def crossed():
        return Instance(4, [[[0, 2], [1, 3]]])
    """
    file = written(source)
    assert worst_case(f"{file}:it", f"{file}:crossed").value == 12


@pytest.mark.parametrize(
    "luck", [f"random.random() {RARELY}", "random.random() < 0.3", "time.time() < 5"]
)
def test_a_user_who_is_not_pure_takes_the_blame(written, luck):
    file = written(f"def moody(*question):\n    return paper_user(*question) and not {luck}")
    with pytest.raises(BadInput, match=r"^the user is nondeterministic"):
        worst_case("cluster-intervals", "intervals", m=5, k=2, user=f"{file}:moody")


def test_an_invariant_with_a_memory_is_refused():
    steps = []

    def short(step):
        steps.append(step)
        return len(steps) < 10**9

    with pytest.raises(BadInput, match=r"^the invariant.*`steps`"):
        worst_case("cluster-intervals", "intervals", m=5, k=2, invariant=short)


CLASS = "{}\ndef some():\n    {}\n    for _ in range(3):\n        yield intervals(8, k=2 + ({}))\n"


@pytest.mark.parametrize("ask", [optimal, lambda some: worst_case("cluster-intervals", some)])
@pytest.mark.parametrize(
    "source",
    [
        CLASS.format("", "pass", f"random.random() {RARELY}"),
        CLASS.format("", "rng = np.random.default_rng()", f"rng.random() {RARELY}"),
        CLASS.format("rng = random.Random(0)", "pass", f"rng.random() {RARELY}"),
        CLASS.format("", "pass", "time.time() < 5"),
        CLASS.format("", "pass", "list({'a', 'b'})[0] == 'a'"),
    ],
    ids=["global", "unseeded", "runs on", "clock", "set order"],
)
def test_a_class_that_is_not_pure_takes_the_blame(written, ask, source):
    with pytest.raises(BadInput, match=r"^the class is nondeterministic"):
        ask(f"{written(source)}:some")


@pytest.mark.parametrize("learner", ["cluster-intervals", "it"])
def test_a_class_may_seed_a_shared_generator(written, learner):
    source = CLASS.format("", "random.seed(0)", "random.random() > 2")
    file = written(source + PURE["global generator, seeded in the call"])
    assert worst_case(f"{file}:it" if learner == "it" else learner, f"{file}:some").value == 5


def test_state_in_a_module_that_a_function_imports(written, tmp_path):
    (tmp_path / "tally_of_calls.py").write_text("import itertools\nCALLS = itertools.count()")
    above = "def late():\n    import tally_of_calls\n    return next(tally_of_calls.CALLS) > 10**9"
    with pytest.raises(BadInput, match="`CALLS`"):
        worst_case(f"{written(rule('late()', above))}:it", "intervals", m=8, k=2)


def test_the_command_refuses_what_its_fixed_hash_seed_would_hide(cli, written):
    file = written(IMPURE["set order"][0])
    cli("worst-case", f"{file}:it", "intervals", "m=8", "k=2").assert_refused("mine.py:20", "hash")
