"""Results as a notebook shows them."""

from collections.abc import Sequence

from clusterproof.reports import wording
from clusterproof.reports.outline import census_in_words, claims_in
from clusterproof.reports.records import Result
from clusterproof.reports.site.article import Article
from clusterproof.reports.site.rendering import render
from clusterproof.reports.tables import claims_table

_MOST_EXHIBITS = 3


def html(results: Sequence[Result]) -> str:
    """A fragment that loads nothing, has no ids, and styles only itself."""
    listed = claims_table(results) if len(claims_in(results)) == len(results) > 1 else None
    article = Article(results, _MOST_EXHIBITS) if len(results) and listed is None else None
    return render("notebook.html", results=results, listed=listed, article=article)


def summary(results: Sequence[Result]) -> str:
    """One line of plain text, for where HTML cannot be shown."""
    if len(results) != 1:
        counts = census_in_words(results)
        return f"{wording.counted(len(results), 'results')}{counts and ': '}{counts}"
    (result,) = results
    details = [result.scope.removesuffix("."), wording.figure_and_bound(result), result.reason]
    return wording.printable(f"{result.verdict}: {'; '.join(filter(None, details))}")
