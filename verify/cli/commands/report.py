"""`clusterproof report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Files written by --save.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write the site in.")],
) -> int:
    """Write saved results as a site that works offline. It runs no search and no code.

    Example: clusterproof report results.json --out report
    """
    from clusterproof.algorithms import BadInput
    from clusterproof.verify.cli.reporting import write_site
    from clusterproof.verify.running.saved import open_saved

    batches = list(map(open_saved, files))
    for file, batch in zip(files, batches, strict=True):
        if len(batch) == 0:
            raise BadInput(f"{file} holds no results")
    write_site(out, batches)
    return 0
