"""Run one catcher inside a copy: `python -m tests.faults.trial CATCHER [MODULE]`.

The outcome is written only at the end, so a crash can never be read as a catch.
"""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

from tests.faults.listing import PACKAGES, ROOT, is_test

OUTCOME = "outcome.json"

# These show that the fault is malformed, and say nothing of the catcher.
MALFORMED = (ImportError, NameError, SyntaxError)


def require_the_copy():
    for package in PACKAGES:
        file = Path(import_module(f"clusterproof.{package}").__file__)
        assert file.is_relative_to(ROOT / "clusterproof"), f"{file} is not in the copy"


def in_a_worker():
    """Whether the product's worker processes load the copy too."""
    from clusterproof.verify.core.budget import Limits
    from clusterproof.verify.core.results import undecided
    from clusterproof.verify.running.execution import Runner
    from clusterproof.verify.running.jobs import Job

    def whereabouts():
        files = [import_module(f"clusterproof.{package}").__file__ for package in PACKAGES]
        return undecided("", "", notes=[str(os.getpid()), *files])

    (result,) = Runner(Limits(), jobs=1).outcomes([Job(whereabouts, undecided("", ""))])
    process, *files = result.notes
    assert int(process) != os.getpid(), "no worker was started"
    for file in files:
        assert Path(file).is_relative_to(ROOT / "clusterproof"), f"a worker loads {file}"
    return "passed", ""


def by_claim(id):
    from clusterproof.verify.claims.checking import check_claims
    from clusterproof.verify.core.budget import was_interrupted

    (result,) = results = check_claims(id)
    if was_interrupted(result):
        return "broken", "interrupted"
    return ("passed", "") if results else ("failed", f"{result.verdict}: {result.reason}")


class Calls:
    """A pytest plugin that sees the bodies of tests, and not their collection or fixtures."""

    def __init__(self):
        self.passed, self.error = 0, None

    def pytest_runtest_makereport(self, call):
        if call.when == "call":
            self.passed += call.excinfo is None
            self.error = call.excinfo


def by_test(node):
    import pytest

    calls = Calls()
    code = pytest.main(["-x", "-q", "--tb=no", f"--basetemp={ROOT}-scratch", node], [calls])
    if code == pytest.ExitCode.OK:
        return ("passed", "") if calls.passed else ("broken", "no test ran")
    if code != pytest.ExitCode.TESTS_FAILED or calls.error is None:
        return "broken", f"no test failed, and pytest ended with {code.name}"
    # Hypothesis may raise a group of errors.
    malformed = BaseExceptionGroup("", [calls.error.value]).subgroup(MALFORMED)
    return "broken" if malformed else "failed", calls.error.typename


def main(catcher=None, module=None):
    require_the_copy()
    if module is not None:
        import_module(module)  # in a test's own subprocess, a failed import would look like a catch
    if catcher is None:
        outcome = in_a_worker()
    else:
        outcome = by_test(catcher) if is_test(catcher) else by_claim(catcher)
    (ROOT / OUTCOME).write_text(json.dumps(outcome))


if __name__ == "__main__":
    main(*sys.argv[1:])
