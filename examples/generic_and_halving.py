"""The first open question: can a generic learner gain a constant amount from each request?

Generic-Clustering is only sure to remove about 1/k² of the remaining targets, and the later
halving learner removes half. Here are both, beside the best that any learner can do.

python examples/generic_and_halving.py
clusterproof worst-case halving rectangles side=2..4 k=3 --bound "log2(targets)" --against optimal
"""

from itertools import product

from clusterproof.verify import optimal, worst_case
from clusterproof.verify.testing import assert_holds

CUBE = list(product((0, 1), repeat=3))

CLASSES = [
    ("intervals", {"m": 27, "k": 2}),
    ("intervals", {"m": 16, "k": 3}),
    ("intervals", {"m": 10, "k": 4}),
    ("half-circles", {"m": 24}),
    ("parities", {"n": 4}),
    ("partitions", {"m": 6, "k": 2}),
    ("partitions", {"m": 5, "k": 3}),
    ("conjunctions", {"n": 3, "k": 3, "literals": True, "data": CUBE}),
    ("rectangles", {"side": 4, "k": 2}),
    ("rectangles", {"side": 4, "k": 3}),
]

ROW = "{:<36} {:>7} {:>7} {:>7} {:>7} {:>7}"

if __name__ == "__main__":
    print(ROW.format("class", "targets", "generic", "halving", "⌊lg⌋", "optimal"))
    for name, options in CLASSES:
        generic, halving, best = assert_holds(
            [
                worst_case("generic", name, **options),
                worst_case("halving", name, bound="log2(targets)", **options),
                optimal(name, **options),
            ]
        )
        title = " ".join([name, *(f"{key}={value}" for key, value in best.parameters.items())])
        figures = best.cases, generic.value, halving.value, halving.bound.most, best.value
        print(ROW.format(title, *figures))
