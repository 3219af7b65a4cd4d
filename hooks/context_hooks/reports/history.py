"""The boot total over time, from git's objects alone."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.project.context import Project
from context_hooks.snapshot.git import Commit, Entries
from context_hooks.snapshot.view import Mode, Snapshot

Step = tuple[Commit, Entries]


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


def _points(
    project: Project, since: date | None, paced: Callable[[Sequence[Step]], Iterable[Step]]
) -> list[Point]:
    """A point for each first-parent commit that changed the total. Today's config applies to all."""
    git = project.snapshot.git
    if git is None:
        raise InputError("this folder is not in a git repository, so it has no history")
    steps = git.history() if git.commit("HEAD") else []
    first = next(
        (index for index, (commit, _) in enumerate(steps) if not since or commit.day >= since), len(steps)
    )
    entries: Entries = {}
    for _, changes in steps[:first]:
        entries |= changes

    def measure() -> tuple[Snapshot, int]:
        snapshot = Snapshot(project.snapshot.names, git, entries, Mode.COMMIT)
        return snapshot, max((boot.size for boot in project.with_snapshot(snapshot).boot_sets), default=0)

    found = []
    snapshot, size = measure()
    for commit, changes in paced(steps[first:]):
        entries |= changes
        # The last measurement knows every file and folder that it looked at or looked for.
        if snapshot.lookups.concerns_any(changes):
            before, (snapshot, size) = size, measure()
            if size != before and (not since or commit.day >= since):
                found.append(Point(commit, size, size - before))
    return found


def build_history(
    project: Project, since: date | None = None, paced: Callable[[Sequence[Step]], Iterable[Step]] = iter
) -> History:
    """The growth of the boot total. `paced` wraps the walk over the commits, as a progress bar does."""
    amount, unit = project.config.total.absolute(project.config.window)
    shallow = bool(project.snapshot.git and project.snapshot.git.shallow)
    return History(_points(project, since, paced), amount if unit == "bytes" else None, shallow)
