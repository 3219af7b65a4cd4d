"""Keeps links, images, imports, footnotes and anchors working when lines move to another file."""

import re
from collections.abc import Collection, Sequence
from urllib.parse import quote, unquote

from context_hooks.agents.claude_code import syntax
from context_hooks.base.errors import InputError
from context_hooks.base.text import clip, line_numbers
from context_hooks.edits.lines import trimmed
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document
from context_hooks.markdown.inline import local_part
from context_hooks.markdown.parser import Link
from context_hooks.project.links import anchor_of
from context_hooks.snapshot.paths import is_outside, parent
from context_hooks.snapshot.view import Snapshot

_ATTRIBUTE = r"\s(?:src|href)=[\"']"


def encoded(path: str) -> str:
    """A path as a link's target."""
    return re.sub(r"[\s()<>#?%\\]", lambda char: quote(char[0], safe=""), path)


def link(path: str) -> str:
    """A markdown link to a path."""
    label = re.sub(r"[\[\]\\]", r"\\\g<0>", path)
    return f"[{label}]({encoded(path)})"


def definitions_used(document: Document, users: Collection[int]) -> list[Link]:
    """The footnotes and link definitions that some lines use, with those that they use in turn."""
    own = line_numbers((each.line, each.last) for each in document.definitions)
    by_label = {each.label.casefold(): each for each in reversed(document.definitions)}
    pending = [number for number in users if number not in own] if by_label else []
    used: list[Link] = []
    for number in pending:
        for label in re.findall(r"\[([^\[\]]+)\]", document.prose[number - 1]):
            if definition := by_label.pop(label.casefold(), None):
                used.append(definition)
                pending += range(definition.line, definition.last + 1)
    return used


def missing_definitions(
    document: Document, leaving: Collection[int], texts: Sequence[str], held: Document, path: str
) -> list[str]:
    """The lines of the definitions that the leaving text holds or uses, and that its destination lacks."""
    wanted = {
        *definitions_used(document, leaving),
        *(each for each in document.definitions if each.line in leaving),
    }
    there = {each.label.casefold(): held.lines[each.line - 1 : each.last] for each in held.definitions}
    missing: list[str] = []
    for each in sorted(wanted, key=lambda each: each.line):
        text = list(texts[each.line - 1 : each.last])
        if each.label.casefold() not in there:
            missing += [*text, ""] if each.label.startswith("^") else text
        elif there[each.label.casefold()] != text:
            raise InputError(
                f"{path}: defines [{clip(each.label, 30)}] as something else; rename one of the two"
            )
    return trimmed(missing)


class Rebaser:
    """Rewrites the links, images and imports in lines that go from one file to another."""

    def __init__(self, snapshot: Snapshot, document: Document, source: str, destination: str) -> None:
        self._snapshot, self._document = snapshot, document
        self._source, self._destination = source, destination

    def rebased(self, leaving: Collection[int]) -> dict[int, str]:
        """The new text of each line that changes. Raises InputError if a private path would be published."""
        document = self._document
        wanted = {
            *leaving,
            *line_numbers((each.line, each.last) for each in definitions_used(document, leaving)),
        }
        moved = {anchor_of(section.title) for section in document.sections[1:] if section.first in leaving}
        lines: dict[int, str] = {}

        def replace(number: int, before: str, after: str, old: str, new: str) -> None:
            line = lines.get(number, document.lines[number - 1])
            code = list(inline.code_spans(line))
            spellings = "|".join(map(re.escape, (old, re.sub(r"[()_]", r"\\\g<0>", old))))
            # A NUL, which no file of ours holds, marks a target that must not be rewritten again.
            lines[number] = re.sub(
                f"({before})(?:{spellings})(?={after})",
                lambda found: (
                    found[0] if any(a < found.start() < b for a, b in code) else f"{found[1]}\0{new}"
                ),
                line,
            )

        for link in (each for each in [*document.links, *document.definitions] if each.line in wanted):
            if (target := self._target(link.target, moved)) != link.target:
                for number in range(link.line, link.last + 1):
                    replace(number, r"\]\(\s*<?|\]:\s*<?", r"[\s)>]|$", link.target, target)
        for number in wanted:
            for old in re.findall(inline.HTML_TARGET, document.prose[number - 1]):
                replace(number, _ATTRIBUTE, "[\"']", old, self._target(old, moved))
        for number, old, flaw in syntax.imports(document.text):
            real = self._snapshot.names.join(parent(self._source), old)
            if number in wanted and not flaw and self._snapshot.file(real):
                new = self._from_destination(real)
                if not old.startswith(("/", "~")) and parent(self._source) != parent(self._destination):
                    new = new if re.match(r"[A-Za-z.]", new) else f"./{new}"
                    replace(
                        number, r"(?<!\w)@", r"[^\w/-]|$", old.replace(" ", "\\ "), new.replace(" ", "\\ ")
                    )
        return {number: line.replace("\0", "") for number, line in lines.items()}

    def _from_destination(self, path: str) -> str:
        git, destination = self._snapshot.git, self._destination
        is_published = git and not is_outside(destination) and is_outside(self._source) and is_outside(path)
        if git and is_published and not git.ignores(destination):
            raise InputError(
                f"{destination}: git would add it, and the text links to the private {path};"
                f" choose a file beside {self._source}"
            )
        return self._snapshot.names.relative(path, parent(destination))

    def _target(self, target: str, moved_anchors: Collection[str]) -> str:
        if target.startswith("#"):
            stays_right = unquote(target[1:]).lower() in moved_anchors
            return target if stays_right else encoded(self._from_destination(self._source)) + target
        path = local_part(target)
        if not path or parent(self._source) == parent(self._destination):
            return target
        beside = self._snapshot.names.join(parent(self._source), path)
        if self._snapshot.resolve(beside) is None and self._snapshot.resolve(
            self._snapshot.names.join("", path.lstrip("/"))
        ):
            return target  # It is written from the root, where agents start.
        moved = self._from_destination(beside)
        ending = re.search(r"/?(?::\d+(?:[-:]\d+)?)?(?:[#?].*)?$", target)
        return target if path.startswith(("/", "~")) else encoded(moved) + (ending[0] if ending else "")
