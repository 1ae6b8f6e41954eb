"""`worst-case` beside SPIN, search time against search time. Needs `spin` and `gcc`.

python -m benchmarks.worst_case [--repeat N] [--quick]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil

from clusterproof.algorithms import Instance, Merge, Proposal, Request, split_rule
from clusterproof.algorithms.learners.intervals import cluster_intervals
from clusterproof.verify import worst_case

HERE = Path(__file__).resolve()
COMMAND = Path(sys.executable).with_name("clusterproof")
FLAGS = ["-w", "-O2", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK", "-DNOCOMP"]
EVERY_ORDER = [(3, 32), (8, 16), (6, 20), (3, 64)]


@split_rule
def users_rule(cluster: tuple[int, ...]) -> list[list[int]]:
    """A balanced, contiguous rule that is not the built-in one."""
    return [list(cluster[: len(cluster) // 2]), list(cluster[len(cluster) // 2 :])]


class General:
    """Cluster-Intervals as three plain methods, so that every call is made twice."""

    def start(self, instance: Instance) -> Proposal:
        return cluster_intervals.start(instance)

    def propose(self, state: Proposal) -> Proposal:
        return state

    def update(self, state: Proposal, request: Request) -> Proposal:
        clusters = list(state)
        if isinstance(request, Merge):
            both = clusters.pop(request.second) + clusters[request.first]
            clusters[request.first] = tuple(sorted(both))
            return tuple(clusters)
        clusters += cluster_intervals.rule(clusters.pop(request.cluster))
        return tuple(sorted(clusters))


def spin(mode: str, k: int, m: int, bound: int, repeat: int) -> float:
    """SPIN's own figure for its search, which leaves out compiling."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*words: object) -> str:
            line = list(map(str, words))
            return subprocess.run(
                line, cwd=folder, check=True, capture_output=True, text=True
            ).stdout

        model = run(sys.executable, HERE.with_name("spin_intervals.py"), mode, k, m, bound)
        Path(folder, "model.pml").write_text(model)
        run("spin", "-a", "model.pml")
        run("gcc", *FLAGS, "-DMEMLIM=10000", "-o", "pan", "pan.c")
        reports = [run("./pan", "-n", "-m20000", "-w24") for _ in range(repeat)]
    if not all("errors: 0" in text and "not completed" not in text for text in reports):
        raise SystemExit(f"SPIN does not confirm {bound} at kmax={k} m={m}")
    return median(float(re.findall(r"elapsed time (\S+)", text)[0]) for text in reports)


def ours(learner: str, *words: str) -> tuple[dict, float]:
    """The command's result, and the peak memory of its processes in MB."""
    line = [COMMAND, "worst-case", learner, "intervals", *words, "--json", "--memory", "16000"]
    peak = 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(line, stdout=output)
        while process.poll() is None:
            try:
                family = [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                process.wait(0.05)
            except psutil.Error:
                continue
        output.seek(0)
        return json.load(output)["results"][0], peak / 2**20


def learners_time(k: int, m: int) -> float:
    """How long the general learner's own code takes on the very calls that the search makes."""
    calls = []

    class Recorded(General):
        def update(self, state: Proposal, request: Request) -> Proposal:
            calls.append((state, request))
            return super().update(state, request)

    worst_case(Recorded, "intervals", m=m, kmax=k)
    update, started = General().update, perf_counter()
    for state, request in calls:
        update(state, request)
    return perf_counter() - started


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=3, help="runs for each median")
    parser.add_argument("--quick", action="store_true", help="leave out the two slow cells")
    options = parser.parse_args()
    built_in, general = "cluster-intervals", f"{HERE}:General"
    cells = [("every-order", 3, 64, built_in, "auto"), ("one-order", 4, 256, built_in, "auto")]
    cells += [
        ("every-order", *c, built_in, "exhaustive")
        for c in EVERY_ORDER[: 2 if options.quick else 4]
    ]
    cells += [("every-order", 8, 16, general, "exhaustive")]

    row("kmax", "m", "Value", "Learner", "Oracle", "Seconds", "SPIN", "Its seconds", "Ratio")
    row(*["---"] * 9)
    for mode, k, m, learner, oracle in cells:
        repeat = options.repeat if (k, m) in EVERY_ORDER[:2] or oracle == "auto" else 1
        results = [
            ours(learner, f"kmax={k}", f"m={m}", "--oracle", oracle)[0] for _ in range(repeat)
        ]
        value, seconds = results[0]["value"], median(result["seconds"] for result in results)
        theirs = spin(mode, k, m, value, repeat)
        name = "general" if learner == general else "split rule"
        row(k, m, value, name, oracle, seconds, mode, theirs, f"{theirs / seconds:,.2f}×")
    own = learners_time(8, 16)
    print(f"\nLast row: the learner's code takes {own:.2f} s, the engine {seconds - own:.2f} s.")

    for learner in built_in, f"{HERE}:users_rule":
        started = perf_counter()
        result, peak = ours(learner, "k=16", "m=65536")
        whole, name = perf_counter() - started, learner.rpartition(":")[2]
        print(f"{name} at k=16 m=65536: {result['value']}, in {whole:.1f} s and {peak:.0f} MB.")

    def help_time() -> float:
        started = perf_counter()
        subprocess.run([COMMAND, "--help"], check=True, capture_output=True)
        return perf_counter() - started

    print(f"--help: {median(help_time() for _ in range(9)):.2f} s.")
    seconds = worst_case("generic", "intervals", m=24, k=3).seconds
    print(f"generic on intervals m=24 k=3: {seconds:.1f} s.")


if __name__ == "__main__":
    main()
