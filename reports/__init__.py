"""Result records and their renderers."""

from clusterproof.reports.records import Results


def _display(results: Results, form: str) -> str:
    from clusterproof.reports import notebook  # slow to import, and only a notebook calls this

    return notebook.html(results) if form == "html" else notebook.summary(results)


Results.display = _display
