"""How much two processes speed up a sweep, by the clock on the wall."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

COMMAND = Path(sys.executable).with_name("clusterproof")
RUNS = {
    "16 cells of like size": "halving intervals m=41..56 k=3",
    "26 cells that grow steeply": "cluster-intervals intervals m=10..22 k=3,4 --oracle exhaustive",
    "one cell, by data sets": "disjoint-disjunction disjunctions n=4 k=3",
    "one cell, by targets": "cluster-intervals intervals m=44 kmax=3 --oracle exhaustive",
}


def seconds(words: str, jobs: int) -> float:
    started = perf_counter()
    line = [str(COMMAND), "worst-case", *words.split(), "--jobs", str(jobs)]
    subprocess.run(line, check=True, capture_output=True)
    return perf_counter() - started


if __name__ == "__main__":
    print("| Work | One process | Two | Ratio |\n|---|---|---|---|")
    for name, words in RUNS.items():
        pairs = [(seconds(words, 1), seconds(words, 2)) for _ in range(3)]
        one, two = map(median, zip(*pairs, strict=True))
        print(f"| {name} | {one:.1f} s | {two:.1f} s | {one / two:.2f}× |", flush=True)
