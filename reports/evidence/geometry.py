"""Points on a circle, for any picture."""

from collections.abc import Sequence
from math import cos, pi, sin

Point = tuple[float, float]


def around(x: int, n: int, radius: float, centre: float) -> Point:
    """Point x of n, clockwise from the top of a circle."""
    angle = 2 * pi * (x + 0.5) / n
    return round(centre + radius * sin(angle), 1), round(centre - radius * cos(angle), 1)


def polygon(cluster: Sequence[int], n: int, radius: float, centre: float = 0) -> str:
    """Path data through a cluster of points on a circle. Its inside holds no other point."""
    corners = (around(x, n, radius, centre) for x in sorted(cluster))
    return "M" + "L".join(f"{x} {y}" for x, y in corners) + "Z"
