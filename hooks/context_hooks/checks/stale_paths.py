"""The `stale-path` finding: a boot file names a file that git once had, and that is gone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from context_hooks.base.findings import Finding
from context_hooks.markdown.document import parse
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import MARKDOWN, child, down_to, is_outside, parent
from context_hooks.snapshot.view import Snapshot

_PATH = r"(?<!`)`(?:\./)?((?:[\w.-]{1,80}/){0,12}[\w.-]{1,80}\.[A-Za-z]\w{0,7})`"


class _Mention(NamedTuple):
    """A name in a code span that leads to no file."""

    path: str
    line: int
    name: str
    places: list[str]
    """The paths that it could stand for, from the boot file's folder and from each folder above."""


def stale_paths(project: Project) -> Iterator[Finding]:
    snapshot = project.snapshot
    older = []
    for path in guarded_files.boot_files(project):
        for mention in _absent_names(snapshot, path):
            is_removed = _is_removed_now(project, mention)
            if not (is_removed or _has_folder(snapshot, mention)) or _is_explained(snapshot, mention):
                continue
            if is_removed:
                yield _finding(mention, "is removed by this change")
            else:
                older.append(mention)
    if older and snapshot.git:
        places = {place for mention in older for place in mention.places}
        deleted = snapshot.git.deleted(places, snapshot.commit.id if snapshot.commit else "HEAD")
        for mention in older:
            if deleted.intersection(mention.places):
                yield _finding(mention, "is no longer there")


def _finding(mention: _Mention, cause: str) -> Finding:
    advice = "correct the path, or remove it"
    return Finding("stale-path", mention.path, mention.line, f"{mention.name} {cause}", advice)


def _absent_names(snapshot: Snapshot, path: str) -> Iterator[_Mention]:
    """The first mention of each absent file, outside code blocks and comments."""
    if is_outside(path) or not path.endswith(MARKDOWN):
        return
    document, seen = parse(snapshot.text(path)), set()
    for number, line in enumerate(document.lines, 1):
        for name in re.findall(_PATH, line):
            places = [snapshot.names.join(folder, name) for folder in down_to(parent(path))]
            if name in seen or any(_is_there(snapshot, place) for place in places):
                continue
            if name in document.prose[number - 1]:
                seen.add(name)
                yield _Mention(path, number, name, places)


def _is_removed_now(project: Project, mention: _Mention) -> bool:
    change = project.change
    if change is None:
        return False
    return any(place in change.paths and change.before.file(place) for place in mention.places)


def _is_there(snapshot: Snapshot, path: str) -> bool:
    return is_outside(path) or snapshot.resolve(path) is not None or snapshot.in_submodule(path)


def _has_folder(snapshot: Snapshot, mention: _Mention) -> bool:
    """Whether a name leads into a folder that exists. Only such names are worth a search of the history."""
    return "/" in mention.name and any(snapshot.resolve(parent(place)) for place in mention.places)


def _is_explained(snapshot: Snapshot, mention: _Mention) -> bool:
    """Whether the path is meant from another folder, or is one that git is not to hold."""
    if snapshot.ending(f"/{mention.name}"):
        return True
    return any(_is_ignored(snapshot, place) for place in mention.places)


def _is_ignored(snapshot: Snapshot, path: str) -> bool:
    from pathspec import GitIgnoreSpec

    for folder in down_to(parent(path)):
        lines = parse(snapshot.text(child(folder, ".gitignore"))).lines
        try:
            if GitIgnoreSpec.from_lines(lines).match_file(path.removeprefix(child(folder, ""))):
                return True
        except ValueError:
            return True
    return False
