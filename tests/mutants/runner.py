"""Seed faults at random in the engines, and count the wrong verdicts that the kernel stops."""

import multiprocessing
import re
import sys
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from tests.mutants.mutations import ROOT, install, mutants, seeded_files
from tests.mutants.questions import QUESTIONS

PATIENCE = 10
"""The most seconds for one question. A mutant that hangs is asked no more."""

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["cvc5", "hypothesis", "msgspec", "numpy", "sympy", "z3"])


def answer(name, **options):
    """The verdict and the value, or None if there is no verdict."""
    try:
        result = QUESTIONS[name](**options)
    except Exception:
        return None
    return None if result.verdict == "unknown" else (result.verdict, result.value)


def trace(name, send):
    """The right answer, and the lines that lead to it."""
    right, lines = answer(name, certify=True), set()
    files = {str(path): str(path.relative_to(ROOT)) for path in seeded_files()}

    def note(frame, event, argument):
        if (file := files.get(frame.f_code.co_filename)) is None:
            return None
        lines.add((file, frame.f_lineno))
        return note

    send(None)
    sys.settrace(note)
    QUESTIONS[name]()
    sys.settrace(None)
    send((right, lines))


def trial(mutant, right, send):
    """Report each wrong verdict, and then whether `--certify` still gives a wrong one."""
    install(mutant)
    for name in right:
        if (given := answer(name)) not in (None, right[name]):
            send((name, given, answer(name, certify=True, timeout=PATIENCE / 2)))
        send(None)  # a sign of life


def _child(work, arguments, pipe):
    work(*arguments, pipe.send)


def in_a_process(work, *arguments):
    """All that the work sends before it ends, or is ended."""
    ours, theirs = PROCESSES.Pipe(duplex=False)
    process, sent = PROCESSES.Process(target=_child, args=(work, arguments, theirs)), []
    process.start()
    theirs.close()
    try:
        while ours.poll(PATIENCE):
            sent.append(ours.recv())
    except EOFError:
        pass
    process.kill()
    process.join()
    return list(filter(None, sent))


def main():
    parser = ArgumentParser("python -m tests.mutants", description=__doc__)
    parser.add_argument("--mutants", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--questions", default="", metavar="REGEX", help="ask only these")
    options = parser.parse_args()
    asked = [name for name in QUESTIONS if re.match(options.questions, name)]
    traces = {name: in_a_process(trace, name)[0] for name in asked}
    if unanswered := [name for name, (right, _) in traces.items() if right is None]:
        sys.exit(f"With no fault, these get no certified verdict: {', '.join(unanswered)}")

    def reaching(mutant):
        """A fault in `algorithms` could change a built-in, and so its right answer."""
        shared = mutant.file.startswith("algorithms/") and "/axioms/" not in mutant.file
        return {
            name: right
            for name, (right, lines) in traces.items()
            if (mutant.file, mutant.line) in lines and not (shared and QUESTIONS[name].built_in)
        }

    reached = list(filter(reaching, mutants()))
    chosen = Random(options.seed).sample(reached, min(options.mutants, len(reached)))
    wrong, stopped, misleading, passes = Counter(), Counter(), 0, 0
    with ThreadPoolExecutor(options.jobs) as pool:
        trials = pool.map(lambda mutant: in_a_process(trial, mutant, reaching(mutant)), chosen)
        for mutant, found in zip(chosen, trials, strict=True):
            misleading += bool(found)
            where = "/".join(Path(mutant.file).parent.parts[:3])
            for name, given, certified in found:
                wrong[where] += 1
                if certified in (None, traces[name][0]):
                    stopped[where] += 1
                else:
                    passes += certified[0] == "verified"
                    print(f"ESCAPED {mutant}\n  {name}: {given}, not {traces[name][0]}", flush=True)
    for where in sorted(wrong):
        print(f"{where:28} {stopped[where]:4} of {wrong[where]}")
    print(f"Of {len(chosen)} mutants (of {len(reached)}), {misleading} gave a wrong verdict.")
    print(f"The kernel stopped {stopped.total()} of their {wrong.total()} wrong verdicts.")
    print(f"Of those that escaped, {passes} were passes.")
    return int(not wrong or stopped != wrong)
