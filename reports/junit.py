"""Results as JUnit XML, which CI services display."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from clusterproof.reports import wording
from clusterproof.reports.records import Result, Results
from clusterproof.reports.terminal.results import as_text

_ELEMENTS = {"refuted": "failure", "unknown": "error"}
"""An unknown is an error and not a skip, since CI would show a skip as a success."""


def to_junit(results: Results) -> bytes:
    standings = [result.standing for result in results]
    suite = Element(
        "testsuite",
        name="clusterproof",
        tests=str(len(results)),
        failures=str(standings.count("refuted")),
        errors=str(standings.count("unknown")),
        skipped="0",
        time=f"{sum(result.seconds for result in results):.3f}",
    )
    suite.extend(map(_case, results))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _case(result: Result) -> Element:
    cell = "" if result.claim else wording.assignments(result.parameters)
    name = wording.printable(f"{result.id} {cell}".strip())
    case = Element("testcase", classname="clusterproof", name=name, time=f"{result.seconds:.3f}")
    if tag := _ELEMENTS.get(result.standing):
        recorded = f", but recorded as {result.on_record}" if result.claim else ""
        message = f"{result.verdict}{recorded}: {result.reason or result.scope}"
        detail = SubElement(case, tag, type=result.verdict, message=wording.printable(message))
        detail.text = as_text(result)
    else:
        SubElement(case, "system-out").text = wording.printable(f"{result.verdict}: {result.scope}")
    return case
