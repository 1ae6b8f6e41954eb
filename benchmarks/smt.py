"""How far the SMT oracle reaches. Prints a Markdown table.

Exits with 1 if a required case gives no value, or the wrong one, within a minute.
"""

import sys
from time import process_time

from clusterproof.verify import worst_case

SECONDS = 60

REQUIRED = [
    ("disjoint-disjunction", "disjunctions", {"n": 6, "k": 2}, 10),
    ("disjoint-disjunction", "disjunctions", {"n": 7, "k": 2}, 15),
    ("cluster-intervals", "intervals", {"m": 2**16, "k": 2}, 31),
    ("cluster-intervals", "intervals", {"m": 256, "k": 3}, 28),
]
FURTHER = [
    ("disjoint-disjunction", "disjunctions", {"n": 8, "k": 2}, None),
    ("disjoint-disjunction", "disjunctions", {"n": 6, "k": 3, "extended": True}, None),
    ("cluster-disjunction", "disjunctions", {"n": 8, "k": 3, "extended": True}, None),
    ("disjoint-conjunction", "conjunctions", {"n": 4, "k": 3}, None),
    ("cluster-intervals", "intervals", {"m": 2**20, "k": 2}, None),
    ("cluster-intervals", "intervals", {"m": 2**16, "k": 16}, None),
    ("cluster-intervals", "intervals", {"m": 1024, "k": 4, "extended": True}, None),
]


def reach() -> bool:
    print("| Learner | Class | Worst case | CPU seconds |\n|---|---|---|---|")
    reached = True
    for learner, concepts, parameters, expected in REQUIRED + FURTHER:
        started = process_time()
        result = worst_case(learner, concepts, oracle="smt", timeout=SECONDS, **parameters)
        seconds = process_time() - started
        cell = " ".join(f"{name}={value}".lower() for name, value in parameters.items())
        value = result.value if result else result.reason
        print(f"| `{learner}` | `{concepts} {cell}` | {value} | {seconds:.2f} |", flush=True)
        reached &= expected in (None, value)
    return reached


if __name__ == "__main__":
    sys.exit(0 if reach() else 1)
