"""What it costs to certify both sides of an optimum, and to recheck the saved file.

Run from the repository's root: `python -m benchmarks.certificates`. Each row runs in a fresh
process. The time with `--certify` covers the search, making the certificate and checking it.
"""

import resource
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from clusterproof.reports.files import to_json
from clusterproof.reports.records import Results
from clusterproof.verify import optimal
from clusterproof.verify.questions.recheck import recheck
from clusterproof.verify.recheck.results import exit_code

ROWS = [
    ("intervals", {"kmax": 2, "m": 29}),
    ("intervals", {"kmax": 2, "m": 83}),
    ("intervals", {"kmax": 2, "m": range(3, 84)}),
    ("intervals", {"kmax": 3, "m": 17}),
    ("intervals", {"kmax": 3, "m": 29}),
    ("intervals", {"kmax": 4, "m": 19}),
    ("half-circles", {"m": 26}),
    ("half-circles", {"m": 72}),
    ("half-circles", {"m": 32, "max_clusters": 2}),
    ("parities", {"n": 4, "max_clusters": 2}),
    ("parities", {"n": 4, "max_clusters": 4}),
]


def timed(work):
    started = process_time()
    return work(), f"{process_time() - started:.2f}"


def written(option, value):
    if option == "max_clusters":
        return f"--max-clusters {value}"
    return f"{option}={f'{value[0]}..{value[-1]}' if isinstance(value, range) else value}"


def measure(name, options):
    _, plain = timed(lambda: optimal(name, **options))
    result, certifying = timed(lambda: optimal(name, certify=True, **options))
    cells = result.parts or [result]
    with TemporaryDirectory() as folder:
        saved = Path(folder, "saved.json")
        size = saved.write_bytes(to_json(Results(cells)))
        report, rechecking = timed(lambda: recheck(saved))
    assert exit_code(report, strict=True) == 0
    return [
        f"`{name} {' '.join(written(*option) for option in options.items())}`",
        max(cell.value for cell in cells),
        sum(len(cell.certificate.positions) for cell in cells),
        f"{size / 1000:,.0f}",
        plain,
        certifying,
        rechecking,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    ]


def main():
    print("| Cell | Value | Positions | File, kB | Search | `--certify` | `recheck` | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for row in ROWS:
            print(f"| {' | '.join(map(str, pool.submit(measure, *row).result()))} |", flush=True)


if __name__ == "__main__":
    main()
