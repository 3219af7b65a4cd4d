"""Guesses which files a boot file orders the agent to read in every session."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from context_hooks.base.text import has_phrase
from context_hooks.markdown import inline
from context_hooks.markdown.document import parse
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import parent

_NAME = r"(?<![\w./@~-])[\w./-]{1,200}\.md(?![A-Za-z])"
_LONGEST_LINE = 600


class Order(NamedTuple):
    path: str
    line: int
    target: str


@cache
def orders(project: Project, path: str, start: str) -> list[Order]:
    """A line is one if it says to read, at the start, and with no condition.

    Its lead-in or heading may say so.
    """
    document = parse(project.snapshot.text(path))
    named = {
        n: found
        for n, line in enumerate(document.lines, 1)
        if (found := list(_files(project, path, start, line)))
    }
    if not named or not _says(project, "start", document.text):
        return []
    found_orders: list[Order] = []
    for number, targets in named.items():
        line = document.prose[number - 1]
        near = f"{line}\n{_lead_in(document.prose, number)}"
        wider = f"{near}\n{document.section_at(number).title}"
        if (
            line
            and _says(project, "read", wider)
            and _says(project, "start", wider)
            and not _says(project, "condition", wider)
        ):
            found_orders += (Order(path, number, target) for target in targets)
    return found_orders


def _files(project: Project, path: str, start: str, line: str) -> Iterator[str]:
    snapshot = project.snapshot
    for name in re.findall(_NAME, line[:_LONGEST_LINE]) if ".md" in line else ():
        found = (snapshot.file(snapshot.names.join(folder, name)) for folder in (parent(path), start, ""))
        yield from list(filter(None, found))[:1]


def _lead_in(lines: list[str], number: int) -> str:
    """The line that introduces the list in which a line stands."""
    if not re.match(rf"\s*{inline.LIST_MARKER}", lines[number - 1]):
        return ""
    earlier = (line for line in reversed(lines[max(number - 40, 0) : number - 1]) if line.strip())
    return next((line for line in earlier if not re.match(rf"\s|{inline.LIST_MARKER}", line)), "")


def _says(project: Project, kind: str, text: str) -> bool:
    return has_phrase(text, project.phrases["entries"][f"order_{kind}"])
