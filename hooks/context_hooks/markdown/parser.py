"""Blocks, links and text runs from pyromark, with lines where it gives byte offsets."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from context_hooks.base.errors import MAX_NESTING

_BLOCKS = {
    "Heading": "heading",
    "Paragraph": "paragraph",
    "List": "list",
    "Item": "item",
    "BlockQuote": "quote",
    "CodeBlock": "code",
    "HtmlBlock": "html",
    "Table": "table",
    "TableRow": "row",
    "FootnoteDefinition": "footnote",
}
_INLINE = {"Code": "code", "InlineHtml": "html"}


class Block(NamedTuple):
    kind: str
    first: int
    last: int
    """Its last line, which is never a trailing blank one."""
    children: list[Block]
    level: int = 0


class Link(NamedTuple):
    target: str
    line: int
    last: int
    label: str = ""
    """The label of a reference link or a definition."""


class Run(NamedTuple):
    """A stretch of source on one line: text, a code span or inline HTML."""

    kind: str
    source: str
    line: int
    listed: bool


class _Events:
    def __init__(self, text: str) -> None:
        # A lone CR would be a line end to the parser and not to us.
        self.text = re.sub("\r(?!\n)", " ", text)
        self.data = self.text.encode("utf-8", "replace")
        self._lines = self.data.split(b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def span(self, start: int, end: int) -> tuple[int, int]:
        first, last = self.line(start), self.line(max(start, end - 1))
        # A range may run on into the indentation or quote marks of the next block.
        while last > first:
            if self.data[self._starts[last - 1] : min(end, self._starts[last])].strip(b" \t\r\n>"):
                break
            last -= 1
        return first, last

    def read(self, tags: Collection[str] | None = None) -> Iterator[tuple[str, str, Any, int, int]]:
        """The event, its tag, the tag's details, and the range. With `tags`, only their events, and rules."""
        import pyromark

        event: Any
        options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
        for event, at in pyromark.events_with_range(self.text, options=options):
            if tags and not ("Start" in event or "End" in event or event == "Rule"):
                continue
            [(name, tag)] = [(event, "")] if type(event) is str else event.items()
            details = None
            if type(tag) is dict:
                [(tag, details)] = tag.items()
            if not tags or tag in tags or name == "Rule":
                yield name, tag, details, at["start"], at["end"]


def blocks(text: str) -> list[Block]:
    """The tree of blocks. What is nested past the limit stays part of the block around it."""
    events = _Events(text)
    stack = [Block("document", 1, 1, [])]
    ignored = 0
    for name, tag, details, start, end in events.read(_BLOCKS):
        if name == "Rule":
            stack[-1].children.append(Block("rule", events.line(start), events.line(start), []))
        elif name == "End" and ignored:
            ignored -= 1
        elif name == "End":
            block = stack.pop()
            if block.kind == "list" and block.children:  # Its range runs on over link definitions.
                stack[-1].children[-1] = block._replace(last=block.children[-1].last)
        elif len(stack) > MAX_NESTING:
            ignored += 1
        else:
            level = int(details["level"][1]) if tag == "Heading" else 0
            block = Block(_BLOCKS[tag], *events.span(start, end), [], level)
            stack[-1].children.append(block)
            stack.append(block)
    return stack[0].children


def links(text: str) -> list[Link]:
    if "](" not in text and "]:" not in text:
        return []
    events = _Events(text)
    return [
        Link(details["dest_url"], *events.span(start, end), details["id"])
        for name, tag, details, start, end in events.read(("Link", "Image"))
        if name == "Start" and details["link_type"] not in ("Email", "Autolink")
    ]


def definitions(text: str) -> list[Link]:
    """The footnotes, and the `[label]: target` lines that the parser consumes without an event."""
    if "]:" not in text:
        return []
    lines, taken, footnote_ends = text.split("\n"), set[int](), {}
    for block in blocks(text):
        if block.kind == "footnote":
            footnote_ends[block.first] = block.last
        else:
            taken.update(range(block.first, block.last + 1))
    found = []
    for number, line in enumerate(lines, 1):
        if number not in taken and (match := re.match(r" {0,3}\[([^\]]+)\]:\s*(?:<([^>]*)>|(\S*))", line)):
            target = "" if number in footnote_ends else match[2] or match[3] or ""
            last = footnote_ends.get(number, number)
            while last < len(lines) and last + 1 not in taken and re.match(r"\s*[^\s\[]", lines[last]):
                last += 1  # Its address or its title stands on the next line.
            found.append(Link(target, number, last, match[1]))
    return found


def runs(text: str) -> Iterator[Run]:
    """The inline source outside code blocks, and each line of an HTML block that opens with a comment."""
    events = _Events(text)
    data = events.data
    open_items = 0
    in_code = in_comment = False
    pending: tuple[int, int] | None = None

    def run(kind: str, start: int, end: int) -> Run:
        return Run(kind, data[start:end].decode(), events.line(start), open_items > 0)

    for name, tag, _, start, end in events.read():
        if name == "Text" and not in_code:
            if pending:
                start = pending[0]
            elif data[start - 1 : start] == b"\\":
                start -= 1  # The parser leaves out the backslash of an escape.
            pending = start, end
            continue
        if pending:
            yield run("text", *pending)
            pending = None
        if name in _INLINE:
            yield run(_INLINE[name], start, end)
        elif name == "Html" and in_comment and b"-->" in data[start:end]:
            yield run("text", data.rindex(b"-->", start, end) + 3, end)
        elif name in ("Start", "End"):
            if tag == "Item":
                open_items += 1 if name == "Start" else -1
            in_code = (name, tag) == ("Start", "CodeBlock")
            opens_html = (name, tag) == ("Start", "HtmlBlock")
            in_comment = opens_html and data[start:end].lstrip().startswith(b"<!--")
