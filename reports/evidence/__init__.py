"""How evidence is shown. Each kind has a folder, named by the tag of its record.

The folder's `VIEW` is a subclass of `View`, and its `KIND.html` is a template that is given `view`.
"""

from importlib import import_module
from typing import Any

from clusterproof.reports.evidence.view import View
from clusterproof.reports.records.base import Record, kind_of


def view_of(evidence: Record) -> View[Any]:
    view: View[Any] = import_module(f"{__name__}.{kind_of(evidence)}").VIEW(evidence)
    return view
