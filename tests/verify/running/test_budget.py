import time

import pytest
from msgspec.structs import replace

from clusterproof.algorithms import split_rule
from clusterproof.verify import check_claims, claim, worst_case
from clusterproof.verify.core.budget import Limits, OutOfBudget, attempt, publish
from clusterproof.verify.core.results import undecided


def test_a_time_limit_gives_unknown_with_a_run_for_the_lower_bound():
    result = worst_case("cluster-intervals", "intervals", m=64, k=6, oracle="exhaustive", timeout=3)
    assert (result.verdict, result.value) == ("unknown", None)
    assert result.lower == result.witness.cost > 0
    assert result.witness.final is None


def test_a_state_that_is_a_very_long_integer():
    class Wide:
        def start(self, instance):
            return 1 << 20000

        def propose(self, state):
            return [[0, 1]] if state & 1 else [[0], [1]]

        def update(self, state, request):
            return state + 1

    assert worst_case(Wide, "intervals", m=2, k=1).value == 1


def test_a_memory_budget_gives_unknown():
    result = worst_case("singletons", "intervals", m=40, k=2, oracle="exhaustive", memory=20)
    assert (result.verdict, "memory" in result.reason) == ("unknown", True)


def test_an_interrupt_leaves_the_remaining_cells_unknown():
    @split_rule
    def interrupted(cluster):
        if len(cluster) == 3:
            raise KeyboardInterrupt
        return cluster[:1], cluster[1:]

    result = worst_case(interrupted, "intervals", m=[2, 3, 4], k=2)
    assert [part.verdict for part in result.parts] == ["verified", "unknown", "unknown"]
    assert not result


def test_a_claim_cannot_hide_that_its_time_ran_out():
    @claim("hides", "It ignores a search that was cut short.")
    def hides():
        done = worst_case("singletons", "intervals", m=2, k=2)
        time.sleep(0.6)
        worst_case("singletons", "intervals", m=2, k=2)
        return done

    (result,) = results = check_claims(claims=[hides], timeout=0.5)
    assert (result.verdict, bool(results)) == ("unknown", False)


@pytest.mark.parametrize("verdict", ["tested", "verified", "proved"])
def test_a_success_published_on_the_way_does_not_outlive_the_search(verdict):
    nothing = undecided("search", "")

    def search():
        publish(replace(nothing, verdict=verdict, value=3))
        raise OutOfBudget("spent")

    result = attempt(search, nothing, Limits())
    assert (result.verdict, result.value, result.reason) == ("unknown", None, "spent")
