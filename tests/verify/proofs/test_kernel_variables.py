import pytest

from clusterproof.verify.recheck.kernel import Wrong
from clusterproof.verify.recheck.kernel.proofs import queries


def test_a_definition_on_the_diagonal_alone_is_refused():
    """It would be taken for a renaming, and applied to any two arguments."""
    goal = "=", ("$f", "0", "1"), "2"
    proof = {
        "symbols": {"$f": "III"},
        "definitions": [[("$f", ("?x", "?x"), ("+", "?x", "?x"))]],
        "assumptions": {},
        "premises": [],
        "steps": [("wrong", (), goal, (), None)],
        "goal": goal,
    }
    with pytest.raises(Wrong, match="not distinct"):
        queries(proof)
