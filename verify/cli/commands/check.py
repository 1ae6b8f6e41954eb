"""`clusterproof check`."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from clusterproof.verify.cli.options import ClaimsFile, SearchOptions


def command(
    patterns: Annotated[
        list[str] | None, Argument(metavar="[PATTERN]...", help="Claim ids, or globs over them.")
    ] = None,
    *,
    deep: Annotated[bool, Option("--deep", help="Check wider scopes, which takes longer.")] = False,
    claims: ClaimsFile = None,
    search: SearchOptions,
) -> int:
    """Decide claims. Succeeds when each gets its recorded verdict.

    Example: clusterproof check 'intervals/*'
    """
    from clusterproof.reports.records import Results
    from clusterproof.reports.terminal.results import show_cells, show_claims
    from clusterproof.verify.claims.checking import decide_by_id, listing
    from clusterproof.verify.cli.searching import deliver, run_jobs
    from clusterproof.verify.running.jobs import Job, undecided

    if claims is None:
        listed = listing(patterns or (), None)
    else:
        # Even loading a user's file can print or hang, so a worker does it.
        loading = undecided(str(claims), f"Loading {claims}.")
        (listed,) = run_jobs([Job(partial(listing, patterns or (), claims), loading)], search)
        if not listed.parts:
            return deliver(Results([listed]), search, show_cells)
    jobs = [Job(partial(decide_by_id, claim.id, claims, deep), claim) for claim in listed.parts]
    return deliver(run_jobs(jobs, search), search, show_claims)
