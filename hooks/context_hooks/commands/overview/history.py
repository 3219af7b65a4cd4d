"""`context-hooks history`: charts the boot total over the commits."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

import click

from context_hooks.base.errors import InputError
from context_hooks.base.sizes import format_limit, format_size
from context_hooks.base.text import clip, pluralize
from context_hooks.cli import options
from context_hooks.output import console, json_format
from context_hooks.project.context import Project
from context_hooks.snapshot.git import Commit, Entries
from context_hooks.snapshot.view import Mode, Snapshot

SHALLOW = "This is a shallow clone, so earlier history is missing; `git fetch --unshallow` brings it."

_WIDTH, _HEIGHT, _MOST_COMMITS = 60, 10, 5


class Point(NamedTuple):
    commit: Commit
    size: int
    """Of the largest boot set."""
    added: int


class History(NamedTuple):
    points: Sequence[Point]
    budget: int | None
    """In bytes. None when the budget is in another unit, and so has no line on the chart."""
    shallow: bool


@click.command("history", params=[options.output_format(), *options.shared()])
@click.option("--since", type=options.DAY, help="Leave out the commits before this day.")
def command(since: date | None, style: str, **given: Any) -> None:
    """Chart the boot total over the git history."""
    project = Project.open(options.request(given))
    history = build_history(project, since, with_progress=True)
    if style == "json":
        points = [
            {"commit": point.commit.id, "date": point.commit.day.isoformat(), "bytes": point.size}
            for point in history.points
        ]
        console.print_json(json_format.document(points=points, shallow=history.shallow))
    else:
        console.print_lines(_as_text(history))


def build_history(project: Project, since: date | None = None, with_progress: bool = False) -> History:
    """A point for each first-parent commit that changed the total. Today's config applies to all."""
    git = project.snapshot.git
    if git is None:
        raise InputError("this folder is not in a git repository, so it has no history")
    since = since or date.min
    steps = git.history() if git.commit("HEAD") else []
    entries: Entries = {}
    skipped = list(takewhile(lambda step: step[0].day < since, steps))
    for _, changes in skipped:
        entries |= changes
    steps = steps[len(skipped) :]

    def measure() -> tuple[Snapshot, int]:
        snapshot = Snapshot(project.snapshot.names, git, entries, Mode.COMMIT)
        return snapshot, max((boot.size for boot in project.at(snapshot).boot_sets), default=0)

    points = []
    snapshot, size = measure()
    for commit, changes in console.progress(steps, "Reading commits") if with_progress else steps:
        entries |= changes
        # The last measurement knows every file and folder that it looked at or looked for.
        if snapshot.lookups.concerns_any(changes):
            before = size
            snapshot, size = measure()
            if size != before and commit.day >= since:
                points.append(Point(commit, size, size - before))
    amount, unit = project.config.total.absolute(project.config.window)
    return History(points, amount if unit == "bytes" else None, bool(git.shallow))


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
        f"H{96 * place:.2f}V{height:.2f}" for place, height in zip(_positions(points), heights, strict=True)
    )
    return Curve(heights[0], " ".join(steps), top)


def added_most(points: Sequence[Point]) -> list[Point]:
    growing = (point for point in points if point.added > 0)
    return sorted(growing, key=lambda point: -point.added)[:_MOST_COMMITS]


def _positions(points: Sequence[Point]) -> list[float]:
    """Each point's place from 0 to 1: by day, or by commit when they all fall within a week."""
    days = list(accumulate((point.commit.day.toordinal() for point in points), max))
    places = days if days[-1] - days[0] >= 7 else range(len(points))
    return [(place - places[0]) / max(places[-1] - places[0], 1) for place in places]


def _as_text(history: History) -> Iterator[str]:
    """The chart of the boot total, and the commits that added most."""
    if points := history.points:
        ends = (f"{format_size(point.size)} on {point.commit.day}" for point in (points[0], points[-1]))
        yield from (f"history: {' to '.join(ends)}, in {pluralize(len(points), 'commit')}", "")
        yield from _chart(points, history.budget)
    else:
        yield "history: no commit changed the boot total"
    rows = [
        [f"+{format_size(added)}", str(commit.day), commit.id[:8], clip(commit.subject, 60)]
        for commit, _, added in added_most(points)
    ]
    if rows:
        yield from ("", "Added most:", *console.columns(rows, "><<<"))
    if history.shallow:
        yield from ("", SHALLOW)


def _chart(points: Sequence[Point], budget: int | None) -> Iterator[str]:
    places = _positions(points)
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
    yield f"{'':>12}{points[0].commit.day}{points[-1].commit.day!s:>{_WIDTH - 10}}"
