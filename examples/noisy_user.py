"""Cluster-Intervals needs the paper's user. One who merges nearly pure clusters makes it loop.

python examples/noisy_user.py
clusterproof worst-case cluster-intervals intervals m=2..8 k=2 --user eta-merge --set eta=3/4
"""

from fractions import Fraction

from clusterproof.verify import worst_case

for eta in Fraction(1), Fraction(3, 4):
    result = worst_case(
        "cluster-intervals",
        "intervals",
        m=range(2, 9),
        k=2,
        user="eta-merge",
        set={"eta": eta},
        stop_early=True,
    )
    print(f"eta = {eta}: {result.verdict}", result.reason or "")
    assert result.verdict == ("verified" if eta == 1 else "refuted")

for step in result.witness.steps:
    print(f"  on {step.proposal}, {step.request} {step.clusters}")
