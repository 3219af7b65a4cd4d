"""What a snapshot changes, and when its lines were written."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import NamedTuple

from context_hooks.snapshot.git import GONE
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.sources import committing, under_runner
from context_hooks.snapshot.view import Mode, Snapshot

_CHECKED_KINDS = [f"*{ending}" for ending in (*MARKDOWN, ".yaml", ".json", ".toml", ".txt")]


class Change(NamedTuple):
    before: Snapshot
    """HEAD, or the parent of a snapshot that is itself a commit."""
    paths: frozenset[str]
    """Those that may differ from it."""


def change(snapshot: Snapshot) -> Change | None:
    """What the snapshot changes. None before the first commit, and outside a repository."""
    git, commit = snapshot.git, snapshot.commit
    earlier = git.before(commit.id if commit else None) if git else None
    if git is None or earlier is None:
        return None
    paths = set(earlier)
    if snapshot.entries is not git.index and not commit:
        paths.update(git.unstaged, (path for path in snapshot.entries if path not in git.index))
        earlier = dict.fromkeys(paths, GONE) | git.index | earlier
    return Change(snapshot.changed_to(earlier, Mode.COMMIT), frozenset(paths))


@contextmanager
def unstaged_files_read(snapshot: Snapshot) -> Iterator[Callable[[], list[str]]]:
    """The files that were checked or looked for, and that the index does not have as the disk does.

    There are none to name during a commit or under pre-commit, which mean what they read.
    """
    if not snapshot.git or snapshot.mode != Mode.INDEX or committing() or under_runner():
        yield list
        return
    with snapshot.git.differing(_CHECKED_KINDS) as differing:
        yield lambda: [
            path
            for path in filter(snapshot.concerns, differing())
            if path in snapshot.entries or not snapshot.local
        ]


def line_days(snapshot: Snapshot, wanted: Mapping[str, Collection[str]]) -> dict[str, date]:
    """The day on which each of these stripped lines was committed, if it has been."""
    committed: Snapshot | None = snapshot
    if not snapshot.commit:
        found = change(snapshot)
        committed = found.before if found else None
    if not snapshot.git or not committed:
        return {}
    # A line that is in no commit would make git walk the whole history.
    known = {
        path: {line.strip() for line in committed.text(path).split("\n")}.intersection(lines)
        for path, lines in wanted.items()
        if committed.blob_id(path)
    }
    return snapshot.git.line_days(snapshot.commit.id if snapshot.commit else "HEAD", known)
