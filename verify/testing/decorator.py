"""One pytest test for each axiom."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from clusterproof.algorithms import BadInput
from clusterproof.verify.testing.failures import Refuted

Test = TypeVar("Test", bound=Callable[..., Any])


def for_each_axiom(
    *axioms: Any, expected_failures: Mapping[Any, str] | None = None
) -> Callable[[Test], Test]:
    """Run a test once for each axiom, which it takes as its argument `axiom`.

    `expected_failures` adds axioms that are known to fail, each with the reason. Such a test must
    raise `Refuted`: it fails if the axiom holds, is undecided, or meets any other error.
    """
    # Only this decorator needs pytest, and only the axioms need the solver.
    try:
        import pytest
    except ImportError:
        advice = "install clusterproof with its pytest extra"
        raise BadInput(f"for_each_axiom needs pytest; {advice}") from None

    from clusterproof.verify.axioms.properties import axiom_of

    if not isinstance(expected_failures, Mapping | None):
        raise BadInput("expected_failures must map each axiom to the reason that it fails")
    reasons = {}
    for axiom, reason in (expected_failures or {}).items():
        name = axiom_of(axiom).name
        if not (isinstance(reason, str) and reason.strip()):
            raise BadInput(f"the expected failure of {name} needs a reason")
        reasons[name] = pytest.mark.xfail(reason=reason, raises=Refuted, strict=True)
    named: dict[str, Any] = {}
    for axiom in [*axioms, *(expected_failures or {})]:
        found = axiom_of(axiom)
        if axiom_of(named.setdefault(found.name, axiom)) != found:
            raise BadInput(f"two of the axioms are called {found.name}")
    if not named:
        raise BadInput("for_each_axiom needs at least one axiom")
    cases = [pytest.param(a, id=name, marks=reasons.get(name, ())) for name, a in named.items()]
    return pytest.mark.parametrize("axiom", cases)
