"""Results and evidence as tables of text, which HTML and LaTeX both set."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from clusterproof.reports import wording
from clusterproof.reports.changes import clusterings, entry, row_names
from clusterproof.reports.graph import request_label
from clusterproof.reports.outline import Profile, claims_in, counts_requests, leaves, profiles
from clusterproof.reports.records import Example, Result, Run, Step
from clusterproof.reports.records.base import Record
from clusterproof.reports.records.proof import Proof
from clusterproof.reports.records.strategy import Strategy
from clusterproof.reports.records.violation import Reach, Violation
from clusterproof.reports.series import subject_of
from clusterproof.reports.wording import sentence

Role = Literal["word", "number", "text", "prose", "verdict", "changed"]
"""`text` may wrap, and `prose` may also hold mathematics."""


@dataclass(frozen=True)
class Cell:
    text: str
    role: Role = "word"
    about: Result | None = None
    """The result whose evidence the cell may link to."""


@dataclass(frozen=True)
class Table:
    caption: str
    headers: list[str]
    rows: list[list[Cell]]
    results: Sequence[Result] = ()
    """The result that each row stands for, if rows stand for results."""


def result_tables(results: Sequence[Result]) -> list[Table]:
    """The claims, the function × axiom table and the parts, as far as the results have them."""
    tables = [claims_table(results), axiom_table(profiles(results))]
    tables += part_tables([result for result in results if result.parts or result.claim is None])
    return [table for table in tables if table.rows]


def claims_table(results: Sequence[Result]) -> Table:
    rows = [
        [
            Cell(result.id, "text"),
            Cell(result.verdict, "verdict", result),
            Cell(claim.statement + (f" Repair: {claim.repair}" if claim.repair else ""), "prose"),
            Cell(result.scope, "prose"),
        ]
        for result, claim in claims_in(results)
    ]
    return Table("", ["Claim", "Verdict", "Statement", "Scope"], rows)


def axiom_table(profiles: Sequence[Profile]) -> Table:
    axioms = list(dict.fromkeys(axiom for profile in profiles for axiom in profile.axioms))

    def cell(result: Result | None) -> Cell:
        return Cell("") if result is None else Cell(result.verdict, "verdict", result)

    rows = [
        [Cell(p.function, "text"), *(cell(p.axioms.get(axiom)) for axiom in axioms)]
        for p in profiles
    ]
    return Table("", ["Function", *axioms], rows)


def part_tables(results: Sequence[Result]) -> list[Table]:
    """A table for each sweep among the results and their parts, and one for all the rest."""
    groups: dict[str, list[Result]] = {}
    for leaf in leaves(results):
        swept = leaf.parameters and counts_requests(leaf)
        groups.setdefault(subject_of(leaf) if swept else "", []).append(leaf)
    return [_part_table(subject, parts) for subject, parts in groups.items()]


def _part_table(subject: str, parts: list[Result]) -> Table:
    def parameter(name: str) -> Callable[[Result], object]:
        return lambda part: wording.assignments({"": part.parameters.get(name, "")})[1:]

    def remarks(part: Result) -> str:
        return " ".join(filter(None, [sentence(part.reason), *part.notes]))

    names = dict.fromkeys(name for part in parts for name in part.parameters) if subject else {}
    columns: list[tuple[str, Role, Callable[[Result], object]]] = [
        ("Part", "text", lambda part: "" if counts_requests(part) else part.id),
        *((name, "number", parameter(name)) for name in names),
        (parts[0].count.title() if subject else "Value", "number", wording.figure),
        ("Bound", "number", lambda part: part.bound.value if part.bound else ""),
        ("Optimum", "number", lambda p: "" if p.against is None else wording.figure(p.against)),
        ("Verdict", "verdict", lambda part: part.verdict),
        ("Scope", "prose", lambda part: "" if subject else part.scope),
        ("Oracle", "word", lambda part: part.oracle),
        ("Cases", "number", lambda part: "" if part.cases is None else how_many(part.cases)),
        ("Remarks", "text", remarks),
    ]
    columns = [column for column in columns if any(map(column[2], parts))]
    rows = [
        [Cell(str(of(part)), role, part if role == "verdict" else None) for _, role, of in columns]
        for part in parts
    ]
    return Table(subject, [header for header, _, _ in columns], rows, parts)


def how_many(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"about 10^{len(str(number)) - 1}"


def letter(i: int) -> str:
    """The name of cluster i of a target."""
    return chr(ord("A") + i % 26) + (str(i // 26) if i >= 26 else "")


def reasons(run: Run) -> list[str]:
    """Why each request is legal: `meets A, B` or `inside A`."""
    labels = {x: i for i, cluster in enumerate(run.target) for x in cluster}

    def why(step: Step) -> str:
        met = [letter(i) for i in sorted({labels[x] for c in step.clusters for x in c})]
        return f"inside {met[0]}" if len(met) == 1 else f"meets {', '.join(met)}"

    return list(map(why, run.steps))


def named_target(run: Run) -> str:
    return ", ".join(f"{letter(i)} = {wording.cluster(c)}" for i, c in enumerate(run.target))


def ending(run: Run) -> str:
    if (failure := run.failure) is not None:
        at = f" ({failure.location})" if failure.location else ""
        return f"{'Then' if run.steps else 'At once,'} {failure.message}{at}."
    if run.final is None:
        return "The run goes on from here."
    return f"Accepted: {wording.clustering(run.final)}."


def evidence_tables(evidence: Record) -> list[Table]:
    match evidence:
        case Run():
            return [_run(evidence)]
        case Violation():
            return _inputs(evidence)
        case Strategy():
            return [_strategy(evidence)]
        case Reach():
            return [_reach(evidence)]
        case Example():
            rows = [[Cell(name), Cell(str(part), "text")] for name, part in evidence.parts.items()]
            return [Table("", ["Part", "Value"], rows)]
        case Proof():
            rows = [[Cell(each.name, "text")] for each in evidence.obligations]
            return [Table("", ["Obligation"], rows)]
    raise NotImplementedError(f"no table is defined for {type(evidence).__name__}")


def _run(run: Run) -> Table:
    proposals = all(step.proposal is not None for step in run.steps)
    counts = any(step.version_space is not None for step in run.steps)
    rows = [
        [
            Cell(str(number), "number"),
            *[Cell(wording.clustering(step.proposal or ()), "text")] * proposals,
            Cell(f"{step.request} {wording.clustering(step.clusters)}", "text"),
            Cell(why, "text"),
            *[Cell(str(step.version_space), "number")] * counts,
        ]
        for number, (step, why) in enumerate(zip(run.steps, reasons(run), strict=True), 1)
    ]
    headers = ["#", *["Proposal"] * proposals, "Request", "Why", *["Targets left"] * counts]
    return Table(f"Target: {named_target(run)}. {ending(run)}", headers, rows)


def _strategy(strategy: Strategy) -> Table:
    rows = [
        [
            Cell(str(number), "number"),
            Cell(f"{node.targets:,}", "number"),
            Cell(wording.clustering(node.proposal), "text"),
            Cell(
                ", ".join(f"{request_label(r)} → {r.next}" for r in node.replies) or "accepted",
                "text",
            ),
        ]
        for number, node in enumerate(strategy.nodes)
    ]
    caption = "Play starts at node 0. A request names clusters by position, from 0."
    return Table(caption, ["Node", "Targets", "Proposal", "Request → next node"], rows)


def _reach(reach: Reach) -> Table:
    pairs = [(partition, "none found") for partition in reach.missing]
    pairs += [(each.clusters, str(each.input)) for each in reach.reached]
    rows = [[Cell(wording.clustering(p), "text"), Cell(given, "text")] for p, given in pairs]
    partitions = wording.counted(reach.required, "partitions")
    caption = f"Inputs were found for {len(reach.reached):,} of the {partitions}."
    return Table(caption, ["Partition", "An input that gives it"], rows)


def changed_entries(violation: Violation) -> set[tuple[int, int]]:
    """Where the changed input is not what it was for the same points."""
    origins, coordinates = violation.origins, violation.function.takes == "coordinates"

    def before(i: int, j: int) -> float:
        row, column = violation.input[origins[i]], j if coordinates else origins[j]
        return row[column] if column < len(row) else 0

    rows = enumerate(violation.changed_input)
    return {(i, j) for i, row in rows for j, value in enumerate(row) if value != before(i, j)}


def _inputs(violation: Violation) -> list[Table]:
    form = violation.function.takes
    names, changed_names = row_names(violation)
    before, after = clusterings(violation)
    marked = changed_entries(violation)

    def table(caption: str, names: list[str], rows: Iterable[list[Cell]]) -> Table:
        body = [[Cell(name), *row] for name, row in zip(names, rows, strict=True)]
        axes = [f"x{j}" for j in range(1, len(body[0]))]
        return Table(caption, ["", *(axes if form == "coordinates" else names)], body)

    first = ([Cell(entry(v), "number") for v in row] for row in violation.input)
    second = (
        [Cell(entry(v), "changed" if (i, j) in marked else "number") for j, v in enumerate(row)]
        for i, row in enumerate(violation.changed_input)
    )
    with_k = "" if violation.changed_k is None else f", with k={violation.changed_k},"
    changed = f"Changed {form}{with_k} give {after}"
    return [
        table(f"{form.title()} give {before}", names, first),
        table(
            "What the function left of them" if violation.overwritten else changed,
            changed_names,
            second,
        ),
    ]
