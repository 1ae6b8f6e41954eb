"""The list of faults still fits the source and the tests."""

import ast
import re

import pytest

from clusterproof.verify.claims.checking import select
from tests.faults.listing import ROOT, faults, is_test

each_fault = pytest.mark.parametrize("fault", faults(), ids=lambda fault: fault.name)


@each_fault
def test_a_fault_changes_one_line_and_leaves_valid_python(fault):
    source = (ROOT / fault.file).read_text("utf-8")
    assert source.count(fault.old) == 1
    faulty = fault.applied(source)
    lines = zip(source.splitlines(), faulty.splitlines(), strict=True)
    assert sum(old != new for old, new in lines) == 1
    assert ast.dump(ast.parse(faulty)) != ast.dump(ast.parse(source))


@each_fault
def test_a_catcher_exists(fault):
    if is_test(fault.catcher):
        file, _, node = fault.catcher.partition("::")
        tests = re.findall(r"^def (test_\w+)", (ROOT / file).read_text("utf-8"), re.MULTILINE)
        assert node.partition("[")[0] in tests if node else tests
    else:
        assert [claim.id for claim in select([fault.catcher])] == [fault.catcher]
