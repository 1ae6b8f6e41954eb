"""The third open question: do the results for intervals carry over to two dimensions?

For axis-parallel rectangles the grid learner makes O(k log m) splits, as Cluster-Intervals does.
But each split discards its merges, so its requests are only bounded by the cube of that.

python examples/two_dimensions.py
clusterproof worst-case grid-rectangles rectangles k=3 --data examples/rooms.csv
"""

from pathlib import Path

from clusterproof.verify import worst_case
from clusterproof.verify.testing import assert_holds

# `boundaries` is the class's measure of a target: how many places its rectangles start or end.
SPLITS = "boundaries*ceil(log2({values}))"

ROOMS = Path(__file__).with_name("rooms.csv")

ROW = "{:<10} {:>6} {:>2} {:>7} {:>6} {:>8} {:>10} {:>7}"


def compare(title, values, **options):
    """Print the worst cases on one set of points, with at most `values` on each axis."""
    splits = SPLITS.format(values=values)
    # After s splits there are at most (s + 1)² cells to merge.
    few_splits, requests, halving = assert_holds(
        [
            worst_case("grid-rectangles", "rectangles", count="splits", bound=splits, **options),
            worst_case("grid-rectangles", "rectangles", bound=f"({splits} + 1)^3", **options),
            worst_case("halving", "rectangles", bound="log2(targets)", **options),
        ]
    )
    m, k = requests.witness.instance.m, options["k"]
    figures = requests.cases, few_splits.value, requests.value, m - k, halving.value
    print(ROW.format(title, m, k, *figures))


if __name__ == "__main__":
    print(ROW.format("points", "m", "k", "targets", "splits", "requests", "singletons", "halving"))
    for k, sides in (2, (2, 4, 8, 16)), (3, (2, 4, 8)):
        for side in sides:
            compare(f"{side} × {side}", "side", side=side, k=k)
    for k in 2, 3:
        compare(ROOMS.name, "m", data=ROOMS, k=k)
