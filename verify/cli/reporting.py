"""Writing the site for a command, with each refusal as one line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from clusterproof.algorithms import BadInput
from clusterproof.reports.files import Unreadable
from clusterproof.reports.records import Results
from clusterproof.reports.site.folder import INDEX, require_room, write_files
from clusterproof.reports.terminal.style import console, say


def require_site_folder(folder: Path) -> None:
    """Refuse a folder before the search, not after it."""
    with _refusing(folder):
        require_room(folder)


def write_site(
    folder: Path, batches: Sequence[Results], options: Sequence[str] | None = None
) -> None:
    from clusterproof.reports.site.pages import site  # Jinja2 is slow to import

    with _refusing(folder):
        require_room(folder)
        write_files(folder, site(batches, options))
    say(console(stderr=True), f"Wrote {folder / INDEX}")


@contextmanager
def _refusing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, Unreadable) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"cannot write a report in {folder}: {cause}") from None
