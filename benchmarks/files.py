"""What a file costs: to refuse one past a limit, and to search ten times the rows.

A refusal is set beside that of a missing file, which is the time that the command takes to start.
"""

import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

COMMAND = Path(sys.executable).with_name("clusterproof")
QUESTIONS = [
    "axioms single-linkage k=2",
    "worst-case cluster-disjunction disjunctions k=2",
    "optimal disjunctions k=2",
]
SEARCHES = [
    "worst-case cluster-disjunction disjunctions k=2",
    "worst-case disjoint-disjunction disjunctions k=2",
    "worst-case cluster-conjunction conjunctions k=2",
    "worst-case disjoint-conjunction conjunctions k=2",
    "worst-case halving disjunctions k=2",
    "worst-case generic disjunctions k=2",
    "optimal disjunctions k=2",
]
# Both disjunctions and conjunctions of these four variables partition the rows.
ROWS = ["1,0,0,0\n", "1,1,0,0\n", "0,0,1,0\n", "0,0,1,1\n"]


def measure(words: str, data: Path, code: int) -> tuple[float, float]:
    """The seconds of a command, and the megabytes of its largest process."""
    started = perf_counter()
    line = [COMMAND, *words.split(), "--data", data]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != code:
        raise SystemExit(f"{words} on {data.name} exits with {process.returncode}")
    return perf_counter() - started, usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)


def repeated(path: Path, text: str, times: int) -> Path:
    with path.open("w") as file:
        file.writelines(text for _ in range(times))
    return path


def refusals(folder: Path) -> None:
    import numpy as np

    np.lib.format.open_memmap(folder / "long.npy", "w+", float, (15_000_000, 2))
    files = {
        "2,000,000 rows": repeated(folder / "long.csv", ROWS[0], 2_000_000),
        "1,000,000 columns": repeated(folder / "wide.csv", "1,0," * 500_000 + "1\n", 20),
        "6,000 × 6,000": repeated(folder / "square.csv", "1,0," * 2999 + "1,0\n", 6000),
        "280 MB": repeated(folder / "large.csv", ROWS[0] * 1000, 35_000),
        "240 MB of .npy": folder / "long.npy",
    }
    print("| Refused | Command | Time | Times a missing file's | Memory |\n|---|---|---|---|---|")
    for words in QUESTIONS:
        for name, path in files.items():
            start, _ = measure(words, folder / "missing.csv", 2)
            seconds, memory = measure(words, path, 2)
            figures = f"{seconds:.1f} s | {seconds / start:.1f}× | {memory:.0f} MB"
            print(f"| {name} | `{words.split()[0]}` | {figures} |", flush=True)


def growth(folder: Path) -> None:
    paths = [folder / f"{rows}.csv" for rows in (2_000, 20_000, 200_000)]
    for path in paths:
        path.write_text("".join(random.Random(0).choices(ROWS, k=int(path.stem))))
    print("| Search | 2,000 rows | 20,000 | 200,000 | Last ratio |\n|---|---|---|---|---|")
    for words in SEARCHES:
        times = [measure(words, path, 0)[0] for path in paths]
        figures = " | ".join(f"{seconds:.1f} s" for seconds in times)
        print(f"| `{words}` | {figures} | {times[2] / times[1]:.1f}× |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        refusals(Path(scratch))
        print()
        growth(Path(scratch))
