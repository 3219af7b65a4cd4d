"""The growth of the boot total, for a terminal."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from context_hooks.base.sizes import format_limit, format_size
from context_hooks.base.text import clip, pluralize
from context_hooks.output.layout import columns
from context_hooks.reports.history import History, Point

SHALLOW = "This is a shallow clone, so earlier history is missing; `git fetch --unshallow` brings it."

_WIDTH, _HEIGHT, _MOST_COMMITS = 60, 10, 5


def positions(points: Sequence[Point]) -> list[float]:
    """Each point's place from 0 to 1: by day, or by commit when they all fall within a week."""
    days = list(accumulate((point.commit.day.toordinal() for point in points), max))
    places = days if days[-1] - days[0] >= 7 else range(len(points))
    return [(place - places[0]) / max(places[-1] - places[0], 1) for place in places]


class Curve(NamedTuple):
    """The boot total as a stepped line in a drawing of 100 by 100."""

    start: float
    steps: str
    """SVG path commands."""
    top: float
    """The size that the top edge stands for."""


def curve(history: History) -> Curve:
    points = history.points
    top = 1.15 * max(history.budget or 1, *(point.size for point in points))
    heights = [100 - 100 * point.size / top for point in points]
    steps = (
        f"H{96 * place:.2f}V{height:.2f}" for place, height in zip(positions(points), heights, strict=True)
    )
    return Curve(heights[0], " ".join(steps), top)


def added_most(points: Sequence[Point]) -> list[Point]:
    growing = (point for point in points if point.added > 0)
    return sorted(growing, key=lambda point: -point.added)[:_MOST_COMMITS]


def growth(history: History) -> Iterator[str]:
    """The chart of the boot total, and the commits that added most."""
    yield from _chart(history.points, history.budget)
    if history.shallow:
        yield from ("", SHALLOW)


def _chart(points: Sequence[Point], budget: int | None) -> Iterator[str]:
    if not points:
        yield "history: no commit changed the boot total"
        return
    first, last = points[0], points[-1]
    ends = " to ".join(f"{format_size(point.size)} on {point.commit.day}" for point in (first, last))
    yield f"history: {ends}, in {pluralize(len(points), 'commit')}"
    yield ""
    places = positions(points)
    sizes = [points[bisect_right(places, (column + 1) / _WIDTH) - 1].size for column in range(_WIDTH)]
    step = max(*sizes, budget or 0, 1) / _HEIGHT
    budget_row = int(budget / step + 1e-9) if budget else 0
    if budget and budget_row:
        step = budget / budget_row  # So that a bar passes the line exactly when it is over the budget.
    heights = [math.ceil(size / step - 1e-9) for size in sizes]
    for row in range(_HEIGHT, 0, -1):
        empty = "╌" if row == budget_row else " "
        cells = "".join("█" if height >= row else empty for height in heights)
        label = format_size(round(row * step)) if row % 5 == 0 else ""
        if budget and row == budget_row:
            label, cells = format_limit(budget), f"{cells}╌ budget"
        yield f"{label:>10} ┤{cells}".rstrip()
    yield f"{'':>10} └{'─' * _WIDTH}"
    yield f"{'':>12}{first.commit.day}{last.commit.day!s:>{_WIDTH - 10}}"
    if most := added_most(points):
        yield from ("", "Added most:")
        rows = [
            [
                f"+{format_size(point.added)}",
                str(point.commit.day),
                point.commit.id[:8],
                clip(point.commit.subject, 60),
            ]
            for point in most
        ]
        yield from columns(rows, "><<<")
