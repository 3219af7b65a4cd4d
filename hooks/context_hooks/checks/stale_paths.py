"""The `stale-path` finding. Most absent paths are examples or are made at run time, so it is strict."""

import re
from collections.abc import Iterator

from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.base.text import has_phrase
from context_hooks.markdown.document import parse
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import MARKDOWN, child, down_to, is_outside, parent
from context_hooks.snapshot.view import Snapshot

_PATH = r"(?<!`)`(?:\./)?((?:[\w.-]{1,80}/){0,12}[\w.-]{1,80}\.[A-Za-z]\w{0,7})`"
_PLACEHOLDER = (
    r"YYYY|MM-?DD|NN|XX|\.\.|(?i:(?<![a-z])(?:foo|bar|baz|xxx?|x|n|my|your|example|name|path|file)(?![a-z]))"
)


def stale_paths(project: Project) -> Iterator[Finding]:
    snapshot, change = project.snapshot, project.change
    for path in guarded_files.boot_files(project):
        if is_outside(path) or not path.endswith(MARKDOWN):
            continue
        document, told = parse(snapshot.text(path)), set()
        for number, line in enumerate(document.lines, 1):
            for name in re.findall(_PATH, line):
                places = list(
                    dict.fromkeys(snapshot.names.join(folder, name) for folder in down_to(parent(path)))
                )
                if name in told or any(_is_there(snapshot, place) for place in places):
                    continue
                removed = change and any(
                    place in change.paths and change.before.file(place) for place in places
                )
                if not (removed or _looks_real(project, name, places, line)):
                    continue
                if name in document.prose[number - 1] and not _is_explained(snapshot, name, places):
                    told.add(name)
                    yield _finding(snapshot, path, number, name, places, bool(removed))


def _finding(
    snapshot: Snapshot, path: str, line: int, name: str, places: list[str], removed: bool
) -> Finding:
    """A path that git never held may be one that the reader is to make, so that is only a note."""
    git, commit = snapshot.git, snapshot.commit
    is_sure = removed or (git and git.last_change(places, commit.id if commit else "HEAD"))
    cause = "is removed by this change" if removed else "is no longer there" if is_sure else "is not there"
    advice = "correct the path, or remove it"
    return Finding(
        "stale-path", path, line, f"{name} {cause}", advice, level=None if is_sure else Severity.NOTE
    )


def _is_there(snapshot: Snapshot, path: str) -> bool:
    return is_outside(path) or snapshot.resolve(path) is not None or snapshot.in_submodule(path)


def _looks_real(project: Project, name: str, places: list[str], line: str) -> bool:
    """Whether files of its kind lie in its folder, and the line does not call it an example or yet to
    come.
    """
    if "/" not in name or re.search(_PLACEHOLDER, name):
        return False
    ending, words = name[name.rindex(".") :], re.sub("`[^`]*`", " ", line)
    kin = (
        parent(each) == parent(place)
        for place in places
        for each in project.snapshot.walk(parent(place), ending)
    )
    return any(kin) and not has_phrase(words, project.phrases["entries"]["not_yet"])


def _is_explained(snapshot: Snapshot, name: str, places: list[str]) -> bool:
    """Whether the path is meant from another folder, or is one that git is not to hold."""
    return bool(snapshot.ending(f"/{name}")) or any(_is_ignored(snapshot, place) for place in places)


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
