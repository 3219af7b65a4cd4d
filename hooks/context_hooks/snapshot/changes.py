"""What a snapshot changes, and what it leaves out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.snapshot.git import GONE
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.sources import committing, under_runner
from context_hooks.snapshot.view import Mode, Snapshot

_CHECKED_KINDS = [f"*{ending}" for ending in (*MARKDOWN, ".yaml", ".json", ".toml", ".txt")]


class Change(NamedTuple):
    before: Snapshot
    """The merge base, HEAD, or the parent of a snapshot that is itself a commit."""
    paths: frozenset[str]
    """Those that may differ from it."""
    base: str = "HEAD"
    """The revision of `before`."""


def change(snapshot: Snapshot, against: str | None) -> Change | None:
    """What the snapshot changes. None before the first commit, and outside a repository."""
    git, commit = snapshot.git, snapshot.commit
    base = f"{commit.id}^" if commit else "HEAD"
    if against is not None:
        if git is None:
            raise InputError(f"--base {against}: this folder is not in a git repository")
        base = git.merge_base(against, commit.id if commit else "HEAD")
    earlier = git.before(base, commit.id if commit else None) if git else None
    if git is None or earlier is None:
        return None
    paths = set(earlier)
    if snapshot.entries is not git.index and not commit:
        paths.update(git.unstaged, (path for path in snapshot.entries if path not in git.index))
        earlier = dict.fromkeys(paths, GONE) | git.index | earlier
    return Change(snapshot.changed_to(earlier, Mode.COMMIT), frozenset(paths), base)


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
            for path in filter(snapshot.lookups.concerns, differing())
            if path in snapshot.entries or not snapshot.local
        ]
