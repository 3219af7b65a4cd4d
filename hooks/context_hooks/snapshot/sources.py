"""Chooses what a run reads, which is the index, a commit or the disk, and finds what that changes."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.snapshot import disk
from context_hooks.snapshot.git import GONE, Git
from context_hooks.snapshot.paths import MARKDOWN, PathResolver, child, down_to, is_outside
from context_hooks.snapshot.view import DISK, EDITED, Mode, Snapshot


def committing() -> bool:
    return "GIT_INDEX_FILE" in os.environ


def under_runner() -> bool:
    """Whether pre-commit or prek started this process."""
    return "PRE_COMMIT" in os.environ


def take(worktree: bool, revision: str | None, inherited: Collection[str]) -> Snapshot:
    """The snapshot that a run reads. Outside git, its root is the highest parent with an `inherited` file."""
    here = os.getcwd()
    git = Git.find(here)
    names = PathResolver(git.root if git else _project_around(here, inherited))
    if revision is not None:
        return at_commit(names, git, revision)
    if git is None:
        return Snapshot(names, None, {}, Mode.WORKTREE)
    if worktree:
        return Snapshot(names, git, git.index | dict.fromkeys(_on_disk(git), DISK), Mode.WORKTREE)
    # `run --all-files` stashes nothing, and the person who typed it means the files as they see them.
    if under_runner() and not committing():
        return Snapshot(names, git, git.index | dict.fromkeys(git.unstaged, EDITED), Mode.INDEX)
    return Snapshot(names, git, git.index, Mode.INDEX)


def at_commit(names: PathResolver, git: Git | None, revision: str) -> Snapshot:
    if git is None:
        raise InputError(f"{revision}: this folder is not in a git repository")
    commit = git.commit(revision)
    if commit is None:
        raise InputError(f"{revision}: git knows no such commit")
    return Snapshot(names, git, dict.fromkeys(git.index, GONE) | git.tree(commit.id), Mode.COMMIT, commit)


def earlier(now: Snapshot, revision: str | None) -> list[Snapshot]:
    """The versions to compare with: that commit, or else HEAD and the index."""
    if revision is not None or now.git is None:
        return [at_commit(now.names, now.git, revision or "HEAD")]
    head = [at_commit(now.names, now.git, "HEAD")] if now.git.commit("HEAD") else []
    return [*head, Snapshot(now.names, now.git, now.git.index, Mode.INDEX)]


def admit(snapshot: Snapshot, paths: list[str]) -> Snapshot:
    """The snapshot with files that the user named, which may be ignored or lie outside the root."""
    unseen = [path for path in paths if snapshot.resolve(path) is None]
    unseen += [child(path, name) for path in unseen for name in disk.walk(snapshot.names.absolute(path))]
    admitted = [part for path in unseen for part in ([path] if is_outside(path) else down_to(path)[1:])]
    if snapshot.mode != Mode.WORKTREE:
        admitted = list(filter(is_outside, admitted))
    return snapshot.changed_to(dict.fromkeys(admitted, DISK), snapshot.mode) if admitted else snapshot


def named(snapshot: Snapshot, paths: list[str]) -> list[str]:
    """The real files behind the paths that the user gave. A folder stands for its markdown."""
    files = []
    for path in paths:
        found = [path] if snapshot.file(path) else snapshot.walk(path, *MARKDOWN)
        if not found and snapshot.kind(path) == disk.FileKind.LINK:
            raise InputError(f"{path}: links to nothing inside the repository; try --local")
        if not found:
            where = " in the index" if snapshot.mode == Mode.INDEX else ""
            where = f" at {snapshot.commit.id[:10]}" if snapshot.commit else where
            raise InputError(f"{path or '.'}: no such markdown file{where}")
        files += found
    return snapshot.real_files(files)


def _project_around(folder: str, inherited: Collection[str]) -> str:
    """Without git, a project reaches up as far as each parent has an instruction file, short of home."""
    while (above := os.path.dirname(folder)) not in (folder, os.path.realpath(os.path.expanduser("~"))):
        if not any(os.path.isfile(os.path.join(above, name)) for name in inherited):
            break
        folder = above
    return folder


def _on_disk(git: Git) -> list[str]:
    tracked = [path for path, entry in git.index.items() if not entry.startswith("160")]
    return tracked + [path for path in git.untracked if not path.endswith("/")]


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
