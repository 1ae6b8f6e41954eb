"""A run as frames to step through: each is a proposal, and the request made on it."""

from collections.abc import Sequence
from dataclasses import dataclass

from clusterproof.reports import wording
from clusterproof.reports.records import Run
from clusterproof.reports.records.base import Clusters
from clusterproof.reports.site.layouts import Layout, Shape, layout_of
from clusterproof.reports.tables import ending, reasons

MOST_FRAMES, MOST_CLUSTERS = 300, 512


@dataclass(frozen=True)
class Frame:
    """`request` is `split` or `merge`, or in the last frame how the run ends."""

    request: str
    caption: str
    named: list[Shape]
    others: list[Shape]


@dataclass(frozen=True)
class Film:
    layout: Layout
    labels: list[int]
    """The target cluster of each point."""
    frames: list[Frame]


def film_of(run: Run) -> Film | None:
    """None if the run is too large to draw. A long one is drawn up to `MOST_FRAMES`."""
    layout = layout_of(run.instance)
    steps = run.steps[:MOST_FRAMES]
    proposals = [step.proposal or step.clusters for step in steps]
    if layout is None or any(len(p) > MOST_CLUSTERS for p in [*proposals, run.final or []]):
        return None
    frames = []
    for number, (step, why) in enumerate(zip(steps, reasons(run), strict=False)):
        named = step.positions if step.proposal else range(len(step.clusters))
        clusters = " with ".join(map(wording.cluster, step.clusters))
        left = step.version_space
        caption = (
            f"Request {number + 1} of {len(run.steps)}: {step.request} {clusters} ({why})."
            + ("" if left is None else f" That leaves {wording.counted(left, 'targets')}.")
        )
        frames.append(_frame(layout, step.request, caption, proposals[number], named))
    if len(steps) < len(run.steps):
        more = wording.counted(len(run.steps) - len(steps), "more requests")
        frames.append(Frame("cut", f"The certificate holds {more}.", [], []))
    else:
        final = run.final or []
        outcome = "failed" if run.failure else "accepted" if final else "cut"
        frames.append(_frame(layout, outcome, ending(run), final, range(len(final))))
    labels = {x: i for i, cluster in enumerate(run.target) for x in cluster}
    return Film(layout, [labels[x] for x in range(layout.m)], frames)


def _frame(
    layout: Layout, request: str, caption: str, proposal: Clusters, named: Sequence[int]
) -> Frame:
    # A faulty learner's last proposal may hold points that do not exist.
    drawn = [(sorted({x for x in c if 0 <= x < layout.m}), i) for i, c in enumerate(proposal)]
    drawn = sorted(entry for entry in drawn if entry[0])
    shapes = list(zip(layout.shapes([c for c, _ in drawn]), (i for _, i in drawn), strict=True))
    return Frame(
        request,
        caption,
        named=[shape for shape, i in shapes if i in named],
        others=[shape for shape, i in shapes if i not in named],
    )
