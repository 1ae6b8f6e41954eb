"""Evidence for the search's side of a verdict, and what the kernel made of a result."""

from clusterproof.reports.records.base import Record


class EveryRun(Record, kw_only=True, tag="every_run", tag_field="kind"):
    """That no run is longer. The kernel plays them all, so it needs only the rest of the question.

    `on_data` says that the class was given the rows that the run has, and stands for no others.
    """

    on_data: bool = False
    invariant: str | None = None


class Certification(Record, kw_only=True):
    """What `--certify` found. `recheck` finds it again, and believes none of it."""

    certified: bool
    figures: str | None = None
    """The verdict and the value as they were checked, so that a later change shows."""
    missing: list[str] = []
    """The parts of the verdict that the kernel has not checked."""
    trusted: list[str] = []
    """What no certificate could cover, such as the wording of a claim."""
