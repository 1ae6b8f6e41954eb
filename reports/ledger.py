"""The claims and their verdicts as Markdown, to commit and to compare.

It holds nothing that varies between machines: no timing, and no witness, reason or figure, since
those can follow from the model that a solver happens to choose.
"""

import re
from collections.abc import Iterator, Sequence

from clusterproof.reports import outline, wording
from clusterproof.reports.records import Result


def to_markdown(results: Sequence[Result]) -> str:
    return "\n".join(_lines(results)) + "\n"


def escape(text: str) -> str:
    """Text on one line that Markdown, and GitHub's additions to it, show as it is."""
    line = " ".join(wording.printable(text).split())
    return re.sub(r"[\\`*_\[\]<>|&~#$@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", line)


def _lines(results: Sequence[Result]) -> Iterator[str]:
    claims = outline.claims_in(results)
    yield "# Claims\n"
    yield "Written by `clusterproof check --ledger`. Do not edit it.\n"
    yield escape(outline.how_claims_stand([result for result, _ in claims]))
    if errata := [(result, claim) for result, claim in claims if outline.is_erratum(result)]:
        yield "\n## Errata\n"
        yield from _head("Claim", "Statement that fails", "Repair")
        for result, claim in errata:
            yield _row(result.id, claim.statement, claim.repair or "")
    for source, sections in outline.by_source(results).items():
        yield f"\n## {escape(source)}"
        for section, members in sections.items():
            yield f"\n### {escape(section)}\n" if section else ""
            yield from _head("Claim", "Verdict", "Statement", "Scope")
            for result, claim in outline.claims_in(members):
                recorded = f" (recorded as {result.on_record})" if outline.surprises(result) else ""
                yield _row(result.id, result.verdict + recorded, claim.statement, result.scope)


def _head(*headers: str) -> list[str]:
    return [_row(*headers), "|" + "---|" * len(headers)]


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(escape, cells))} |"
