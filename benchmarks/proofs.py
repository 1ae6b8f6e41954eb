"""What each proof for all sizes costs, in CPU seconds. Prints a Markdown table.

"Check" is all that `prove` does: the tie, the kernel, the guards and z3. A lemma is charged to the
first theorem that uses it. Exits with 1 if either solver fails, or the checks take over 20 s.
"""

import sys
from time import process_time

from clusterproof.verify.proofs.theorem import Theorem
from clusterproof.verify.proofs.theorems import THEOREMS
from clusterproof.verify.questions.proof import prove, satisfiable
from clusterproof.verify.recheck.proof import obligations, second_answer

SECONDS = 20


def measured(theorem: Theorem) -> tuple[bool, int, list[float]]:
    """Whether both solvers prove it, its steps, and the seconds of z3, the check and cvc5."""
    argument = theorem.written()
    scripts = obligations(argument.derivation(), [each.name for each in argument.premises])
    started = process_time()
    follows = not any(satisfiable(script.smtlib) for script in scripts)
    solved = process_time()
    proved = bool(prove(theorem))  # z3's answers are kept, so this times the rest
    checked = process_time()
    confirmed = {second_answer(script.smtlib) for script in scripts} == {"unsat"}
    seconds = [solved - started, checked - started, process_time() - checked]
    return follows and proved and confirmed, len(scripts), seconds


def row(name: str, steps: int, seconds: list[float]) -> None:
    print(f"| {name} | {steps} | {' | '.join(f'{each:.2f}' for each in seconds)} |", flush=True)


def main() -> bool:
    print("| Proof | Steps | z3 | Check | cvc5 |\n|---|---|---|---|---|")
    all_proved, all_steps, totals = True, 0, [0.0, 0.0, 0.0]
    for theorem in THEOREMS.values():
        proved, steps, seconds = measured(theorem)
        row(f"`{theorem.id}`{'' if proved else ' (not proved)'}", steps, seconds)
        all_proved, all_steps = all_proved and proved, all_steps + steps
        totals = [a + b for a, b in zip(totals, seconds, strict=True)]
    row(f"All {len(THEOREMS)}", all_steps, totals)
    return all_proved and totals[1] <= SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
