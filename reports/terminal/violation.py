"""A broken axiom: both inputs with the changes marked, both outputs, and a test to paste."""

from collections.abc import Callable, Sequence

from rich.console import Console

from clusterproof.reports import wording
from clusterproof.reports.changes import clusterings, entry, pasted_test, row_names
from clusterproof.reports.records.violation import Rows, Violation, WholeFile
from clusterproof.reports.tables import changed_entries
from clusterproof.reports.terminal.style import say, table, text

_MOST_ROWS = 40
_MOST_COLUMNS = 14
_MOST_IDS = 30


def show(out: Console, violation: Violation) -> None:
    say(out, violation.statement and f"The axiom: {violation.statement}")
    if violation.whole_file is not None:
        _show_whole(out, violation.whole_file, violation)
    width = max(len(violation.input[0]), len(violation.changed_input[0]))
    if len(violation.input) > _MOST_ROWS or width > _MOST_COLUMNS:
        say(out, "The inputs are too large to draw; --save keeps them.", style="dim")
    else:
        _show_inputs(out, violation)
    if violation.needs_ties:
        say(out, "It needs ties: a slight nudge to an input changes the output.")
    else:
        say(out, "It needs no ties.")
    if len(violation.input) <= _MOST_ROWS:
        say(out, "\nAs a test:\n", style="dim")
        say(out, pasted_test(violation))


def _show_whole(out: Console, whole: WholeFile, violation: Violation) -> None:
    if not violation.overwritten:
        more = len(whole.moved) - _MOST_IDS
        named = ", ".join(whole.moved[:_MOST_IDS]) + (f" and {more:,} more" if more > 0 else "")
        count = f"{len(whole.moved):,} of the {whole.rows:,} rows changed cluster"
        say(out, f"On the whole file, when {whole.change}, {count}: {named}.")
    if len(violation.input) < whole.rows:
        say(out, f"{wording.counted(len(violation.input), 'rows')} are enough to show it.")


def _show_inputs(out: Console, violation: Violation) -> None:
    form, changed = violation.function.takes, changed_entries(violation)
    names, changed_names = row_names(violation)
    outputs = clusterings(violation)

    def draw(title: str, rows: Rows, names: Sequence[str], mark: Callable[..., bool]) -> None:
        columns = [f"x{j + 1}" for j in range(len(rows[0]))] if form == "coordinates" else names
        cells = [
            [text(f"{entry(v)}*", "bold red") if mark(i, j) else entry(v) for j, v in enumerate(r)]
            for i, r in enumerate(rows)
        ]
        marked = any(mark(i, j) for i, row in enumerate(rows) for j in range(len(row)))
        say(out, f"\n{title}{' (* marks a change)' * marked}:", style="bold")
        out.print(table(["", *columns], ([n, *r] for n, r in zip(names, cells, strict=True))))

    draw(form.title(), violation.input, names, lambda i, j: False)
    say(out, "Clusters:", outputs[0])
    second = "What the function left of them" if violation.overwritten else f"Changed {form}"
    draw(second, violation.changed_input, changed_names, lambda i, j: (i, j) in changed)
    if not violation.overwritten:
        with_k = "" if violation.changed_k is None else f" with k={violation.changed_k}"
        say(out, f"Clusters{with_k}:", outputs[1])
    out.print()
