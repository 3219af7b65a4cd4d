"""Keeps links and imports working when the lines that hold them move to another file."""

import re
from collections.abc import Collection
from urllib.parse import quote

from context_hooks.agents.claude_code import syntax
from context_hooks.markdown import inline, parser
from context_hooks.markdown.document import Document
from context_hooks.markdown.inline import local_part
from context_hooks.snapshot.paths import parent
from context_hooks.snapshot.view import Snapshot


def encoded(path: str) -> str:
    """A path as a link's target."""
    return re.sub(r"[\s()<>#?%\\]", lambda char: quote(char[0], safe=""), path)


def link(path: str) -> str:
    label = re.sub(r"[\[\]\\]", r"\\\g<0>", path)
    return f"[{label}]({encoded(path)})"


def definitions_for(document: Document, users: Collection[int]) -> list[int]:
    """The lines outside `users` that define a reference link used in them."""
    labels = {found.label.casefold() for found in document.links if found.line in users}
    definitions = parser.definitions(document.body)
    return [each.line for each in definitions if each.label.casefold() in labels and each.line not in users]


class Rebaser:
    def __init__(
        self, snapshot: Snapshot, document: Document, source: str, destination: str, moved: Collection[int]
    ) -> None:
        self._snapshot, self._document = snapshot, document
        self._source, self._destination = source, destination
        self._anchors = {
            re.sub(r"[^\w\- ]", "", section.title.lower()).replace(" ", "-"): section.first in moved
            for section in reversed(document.sections[1:])
        }

    def changes(self, leaving: bool) -> dict[int, str]:
        """The new text of the lines that change: as they stand in the destination, or else in the source."""
        document = self._document
        lines: dict[int, str] = {}

        def replace(number: int, pattern: str, new: dict[str, str]) -> None:
            line = lines.get(number, document.lines[number - 1])
            code = list(inline.code_spans(line))

            def swap(found: re.Match[str]) -> str:
                protected = any(start < found.start() < end for start, end in code)
                return found[0] if protected else found[1] + new[found[2]]

            names = "|".join(map(re.escape, sorted(new, key=len, reverse=True)))
            lines[number] = re.sub(pattern.replace("TARGET", names), swap, line)

        links: dict[int, dict[str, str]] = {}
        for found in [*document.links, *parser.definitions(document.body)]:
            if (target := self._target(found.target, leaving)) != found.target:
                for number in range(found.line, found.last + 1):
                    escaped = re.sub(r"[()_]", r"\\\g<0>", found.target)
                    links.setdefault(number, {}).update({found.target: target, escaped: target})
        for number, targets in links.items():
            replace(number, r"(\]\(\s*<?|\]:\s*<?)(TARGET)(?=[\s)>]|$)", targets)
        imports: dict[int, dict[str, str]] = {}
        for number, target, flaw in syntax.imports(document.text) if leaving else ():
            real = self._snapshot.names.join(parent(self._source), target)
            if not flaw and not target.startswith(("/", "~")) and self._snapshot.file(real):
                moved = self._from_destination(real)
                moved = moved if re.match(r"[A-Za-z.]", moved) else f"./{moved}"
                if parent(self._source) != parent(self._destination):
                    imports.setdefault(number, {})[target.replace(" ", "\\ ")] = moved.replace(" ", "\\ ")
        for number, targets in imports.items():
            replace(number, r"((?<!\w)@)(TARGET)(?![\w/-])", targets)
        return lines

    def _from_destination(self, path: str) -> str:
        return self._snapshot.names.relative(path, parent(self._destination))

    def _target(self, target: str, leaving: bool) -> str:
        names = self._snapshot.names
        if target.startswith("#"):
            if self._anchors.get(target[1:].lower(), leaving) == leaving:
                return target
            there = (
                self._from_destination(self._source)
                if leaving
                else names.relative(self._destination, parent(self._source))
            )
            return encoded(there) + target
        path = local_part(target)
        if (
            not leaving
            or not path
            or path.startswith(("/", "~"))
            or parent(self._source) == parent(self._destination)
        ):
            return target
        moved = self._from_destination(names.join(parent(self._source), path))
        ending = re.search(r"/?(?::\d+(?:[-:]\d+)?)?(?:[#?].*)?$", target)
        return encoded(moved) + (ending[0] if ending else "")
