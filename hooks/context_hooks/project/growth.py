"""Measures the largest boot set at each first-parent commit. Today's config applies to all of them."""

from collections.abc import Iterator, Sequence

from context_hooks.project.context import Project
from context_hooks.snapshot.git import GONE, Commit, Entries, Git
from context_hooks.snapshot.view import Mode, Snapshot


def boot_sizes(project: Project, git: Git, commits: Sequence[Commit]) -> Iterator[int]:
    """The size at each of some consecutive commits. Only those that no earlier run measured are read."""
    # Today's attributes and filters decide how every commit's files are read.
    attributes = [entry for path, entry in git.index.items() if path.endswith(".gitattributes")]
    cache = project.cache.file("history", repr([project.config, attributes, git.has_filters]))
    missing = [number for number, commit in enumerate(commits) if cache.get(commit.id) is None]
    measured = _measured(project, git, commits[missing[0] : missing[-1] + 1]) if missing else iter(())
    for number, commit in enumerate(commits):
        if missing and missing[0] <= number <= missing[-1]:
            cache.put(commit.id, next(measured))
        yield cache.get(commit.id)
    if not project.snapshot.recorder.uncacheable:
        project.cache.save()


def _measured(project: Project, git: Git, commits: Sequence[Commit]) -> Iterator[int]:
    snapshot = Snapshot(project.snapshot.names, git, git.tree(commits[0].id), Mode.COMMIT)
    size = _largest(project, snapshot)
    yield size
    pending: Entries = {}
    for changes in git.last_changes(commits[-1].id, len(commits) - 1):
        pending |= changes
        if any(_matters(snapshot, path, entry) for path, entry in changes.items()):
            snapshot, pending = snapshot.followed_by(pending), {}
            size = _largest(project, snapshot)
        yield size


def _matters(measured: Snapshot, path: str, entry: str) -> bool:
    """Whether a new entry could change a measurement, which knows all that it looked at or looked for."""
    before = measured.entries.get(path, GONE)
    if all(each == GONE or each.startswith("100") for each in (before, entry)):
        return measured.lookups.concerns_file(path, before != GONE, entry != GONE)
    return measured.lookups.concerns_any([path])


def _largest(project: Project, snapshot: Snapshot) -> int:
    return max((boot.size for boot in project.at(snapshot).boot_sets), default=0)
