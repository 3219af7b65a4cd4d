"""Finds the section that a user names."""

from context_hooks.base.errors import InputError
from context_hooks.base.text import fold_case, join_truncated, nearest, printable
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, Section


def named(document: Document, heading: str) -> list[Section]:
    def key(title: str) -> str:
        return " ".join(fold_case(printable(title)).split())

    if heading.endswith("…"):  # A listing cuts a long heading short.
        start = key(heading.lstrip("# ").removesuffix("…"))
        return [section for section in document.sections[1:] if key(section.title).startswith(start)]
    # As messages print it, or else as it stands in the file, with its marks.
    for wanted in (heading, inline.plain(heading.lstrip("# "))):
        if found := [section for section in document.sections[1:] if key(section.title) == key(wanted)]:
            return found
    return []


def pick(path: str, document: Document, heading: str, line: int | None = None) -> Section:
    found = [section for section in named(document, heading) if line in (None, section.first)]
    if len(found) > 1:
        lines = join_truncated(section.first for section in found)
        raise InputError(f"{path}: {heading!r} is the heading at lines {lines}; choose one with --line")
    if not found:
        titles = [section.title for section in document.sections[1:]]
        hint = f"; {nearest(heading, titles[:30])}" if titles and line is None else ""
        raise InputError(f"{path}: has no section {heading!r}" + (f" at line {line}" if line else hint))
    return found[0]
