"""The optimal solver beside plain minimax, and on cells that only it can reach.

Run from the repository's root: `python -m benchmarks.optimal`. Each cell runs in a fresh process.
The solver's time covers the search, writing the strategy out, and replaying it.
"""

import resource
from concurrent.futures import ProcessPoolExecutor
from time import process_time

from clusterproof.verify import optimal
from clusterproof.verify.game.family import Family
from tests.minimax import minimax, partitions_of

SIDE_BY_SIDE = [
    ("intervals", {"m": 9, "kmax": 2}, None),
    ("intervals", {"m": 8, "kmax": 3}, None),
    ("half-circles", {"m": 10}, None),
    ("partitions", {"m": 5, "kmax": 2}, 2),
]

ALONE = [
    ("intervals", {"m": 243, "kmax": 2}, None),
    ("intervals", {"m": 256, "kmax": 2}, None),
    ("intervals", {"m": 32, "kmax": 3}, None),
    ("intervals", {"m": 40, "kmax": 3}, None),
    ("intervals", {"m": 24, "kmax": 4}, None),
    ("half-circles", {"m": 72}, None),
    ("partitions", {"m": 6, "kmax": 2}, 2),
    ("parities", {"n": 5}, 4),
]


def measure(name, parameters, cap, twin):
    family = Family(name, parameters)
    started = process_time()
    result = optimal(name, max_clusters=cap, timeout=600, **parameters)
    seconds = process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    beside = ["", ""]
    if twin:
        (instance,) = family.instances()
        started = process_time()
        value = minimax(instance.targets, partitions_of(instance.m, cap))
        plain = process_time() - started
        assert value == result.value
        beside = [f"{plain:.2f}", f"{plain / seconds:,.0f}×"]
    cell = f"`{family}{f' --max-clusters {cap}' if cap else ''}`"
    if result.value is None:
        return [cell, f"{result.lower} to {result.upper}", "", f"{seconds:.0f}", megabytes, *beside]
    return [cell, result.value, len(result.strategy.nodes), f"{seconds:.3f}", megabytes, *beside]


def main():
    print("| Cell | Value | Nodes | CPU s | Peak MB | Minimax, CPU s | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for cell in (*SIDE_BY_SIDE, *ALONE):
            row = pool.submit(measure, *cell, twin=cell in SIDE_BY_SIDE).result()
            print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main()
