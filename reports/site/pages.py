"""The files of a site: an index, and for each article a page, a certificate and exports."""

import glob
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from jinja2 import UndefinedError

from clusterproof.reports import latex
from clusterproof.reports.files import Unreadable, to_json
from clusterproof.reports.outline import by_source, claims_in, is_erratum, profiles, surprises
from clusterproof.reports.records import Result, Results
from clusterproof.reports.site.article import Article
from clusterproof.reports.site.folder import INDEX, PAGES
from clusterproof.reports.site.rendering import render
from clusterproof.reports.tables import Table, axiom_table, claims_table, result_tables

# What evidence raises when it has the right types but, say, names a point that is not there.
_MISFIT = (ArithmeticError, LookupError, RecursionError, UndefinedError, ValueError)


def site(batches: Sequence[Results], options: Sequence[str] | None = None) -> Mapping[str, bytes]:
    """Each file's content by its path. A batch is the results of one command.

    `options` are those that `check` needs to decide these claims again, if they are known.
    """
    articles = list(_articles(batches))
    claims = [article for article in articles if claims_in(article.results)]
    files: dict[str, str | bytes] = {}
    for position, article in enumerate(articles):
        try:
            files |= _files(article, articles[position + 1 : position + 2], options)
        except _MISFIT:
            raise Unreadable(
                f"the evidence of {article.results[0].id} does not fit together; "
                "clusterproof recheck says where"
            ) from None
    results = [article.results[0] for article in claims]
    if results:
        files["claims.tex"] = latex.document([claims_table(results)])
    axioms = _axioms(articles)
    if axioms is not None:
        files["axioms.tex"] = latex.document([axioms])
    homes = {id(part): a for a in articles for result in a.results for part in result.walk()}
    files[INDEX] = render(
        "index.html",
        claims=results,
        sources=by_source(results),
        others=[article for article in articles if not claims_in(article.results)],
        axioms=axioms,
        surprises=list(filter(surprises, results)),
        errata=list(filter(is_erratum, results)),
        home=lambda result: homes[id(result)],
    )
    return {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}


def _articles(batches: Sequence[Results]) -> Iterator[Article]:
    """An article for each claim, and one for the rest of each batch."""
    taken: set[str] = set()

    def named(kind: str, results: Sequence[Result]) -> Article:
        # Only these characters reach a path. The prefix keeps clear of names such as NUL.
        article = Article(results)
        stem = "-".join([kind, *re.findall("[a-z0-9]+", article.title.lower())])[:80]
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        article.name = next(name for name in names if name not in taken)
        taken.add(article.name)
        return article

    for batch in batches:
        yield from (named("claim", [result]) for result, _ in claims_in(batch))
        if rest := [result for result in batch if result.claim is None]:
            yield named("result", rest)


def _files(
    article: Article, following: Sequence[Article], options: Sequence[str] | None
) -> dict[str, str | bytes]:
    stem, first = f"{PAGES}/{article.name}", article.results[0]
    # An id is a pattern to `check`, and must not be taken for an option.
    pattern = ["--"] * first.id.startswith("-") + [glob.escape(first.id)]
    words = ["clusterproof", "check", *(options or ()), *pattern]
    page = render(
        "page.html",
        article=article,
        following=following,
        command=shlex.join(words) if first.claim else None,
        options_known=options is not None,
    )
    return {
        f"{stem}.html": page,
        f"{stem}.json": to_json(Results(article.results)),
        f"{stem}.tex": latex.document(result_tables(article.results)),
        **{f"{stem}.{e.anchor}.tex": latex.document(e.tables) for e in article.exhibits},
        **{f"{stem}.plot-{i}.svg": plot.svg for i, plot in enumerate(article.plots, 1)},
    }


def _axioms(articles: Sequence[Article]) -> Table | None:
    rows = [row for article in articles for row in profiles(article.results)]
    return axiom_table(rows) if rows else None
