"""How evidence is shown. Each kind has a folder, named by the tag of its record.

For the record `Run`, whose tag is `run`, the folder has the class `RunView` and the template
`view.html`, which is given that `view`.
"""

from importlib import import_module
from typing import Any

from clusterproof.reports.evidence.view import View
from clusterproof.reports.records.base import Record, kind_of


def view_of(evidence: Record) -> View[Any]:
    home = import_module(f"{__name__}.{kind_of(evidence)}")
    view: View[Any] = getattr(home, f"{type(evidence).__name__}View")(evidence)
    return view
