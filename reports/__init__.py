"""Result records and their renderers."""

from clusterproof.reports.records.result import DISPLAYS, Results

# The renderers are slow to import, and only a notebook calls these.


def _html(results: Results) -> str:
    from clusterproof.reports.notebook import html

    return html(results)


def _summary(results: Results) -> str:
    from clusterproof.reports.notebook import summary

    return summary(results)


DISPLAYS.update(html=_html, text=_summary)
