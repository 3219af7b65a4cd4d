"""The `wiped` finding: text that a change dropped from a guarded file, and put nowhere else."""

import re
from collections.abc import Iterator

from context_hooks.base.findings import Finding
from context_hooks.base.sizes import format_size
from context_hooks.base.text import clip, fold_case, pluralize, utf8_size
from context_hooks.markdown.document import parse
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.sources import Change

_LEAST_BYTES, _LEAST_LINES = 2048, 3
_LONGEST_STUB = 100


def wiped_files(project: Project) -> Iterator[Finding]:
    change = project.change
    if not change:
        return
    for path in filter(change.paths.__contains__, guarded_files.sized_files(project)):
        old, new = change.before.text(path), project.snapshot.text(path)
        old_lines, lines = _lines(old), _lines(new)
        lost = set(old_lines).difference(lines, [""])
        if len(lost) < _LEAST_LINES or len(new) >= len(old):
            continue
        stub = _stub(project, lines, set(old_lines))
        is_overwritten = utf8_size(old) >= _LEAST_BYTES and 2 * utf8_size(new) < utf8_size(old)
        if (stub or is_overwritten) and not _was_moved(project, change, lost):
            what = f'"{clip(lines[stub - 1], 50)}" stands in place of' if stub else "this change drops"
            sizes = f"{format_size(utf8_size(old))} to {format_size(utf8_size(new))}"
            message = f"{what} {pluralize(len(lost), 'line')} ({sizes}), and no other file gained them"
            yield Finding("wiped", path, stub or 1, message, "restore the earlier text, and add to it")


def _lines(text: str) -> list[str]:
    return [line.strip() for line in parse(text).lines]


def _stub(project: Project, lines: list[str], old: set[str]) -> int:
    """The number of a new line that only says that the rest is as it was, or 0."""
    phrases = project.phrases["entries"]["stub"]
    for number, line in enumerate(lines, 1):
        is_aside = len(line) <= _LONGEST_STUB and re.match(r"[-*_#> ]*(?:[(\[（<…]|\.\.\.)", line)
        if is_aside and line not in old and any(phrase in fold_case(line) for phrase in phrases):
            return number
    return 0


def _was_moved(project: Project, change: Change, lost: set[str]) -> bool:
    """Whether the changed files hold most of the lost words, as after a move, an archive or a summary."""
    from context_hooks.clauses.similarity import terms

    def words(lines: set[str]) -> set[str]:
        return {term for line in lines for term in terms(line, ())}

    changed = project.snapshot.real_files(sorted(path for path in change.paths if path.endswith(MARKDOWN)))
    gained: set[str] = set()
    for source in project.snapshot.read_all(changed):
        gained |= set(_lines(source.text)).difference(_lines(change.before.text(source.path)))
    gone = words(lost)
    return 2 * len(lost & gained) >= len(lost) or 2 * len(gone & words(gained)) > len(gone)
