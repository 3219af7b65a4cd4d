"""A markdown file as lines, blocks and sections."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from context_hooks.base.text import BOM, Span, bare_lines, line_numbers, split_lines, utf8_size
from context_hooks.markdown import front_matter, inline, parser
from context_hooks.markdown.parser import Block, Link

ENTRY_SEPARATOR = "§"
"""Hermes separates the entries of its memory files with a line of just this."""


class Section(NamedTuple):
    title: str
    level: int
    """0 for the text before the first heading."""
    first: int
    last: int
    """Its last line, counting its subsections and the blank lines up to the next heading."""
    blocks: list[Block]
    """The blocks before its first subsection, without the heading."""
    above: tuple[str, ...]
    """The titles of the sections around it, outermost first."""
    parent: int = 0
    """The index in `Document.sections` of the section around it, or 0 if there is none."""


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = bare_lines(text.removeprefix(BOM))
        self.front = front_matter.length(self.lines)

    @cached_property
    def raw(self) -> list[str]:
        """The lines with their ends."""
        return split_lines(self.text.removeprefix(BOM))

    @cached_property
    def body(self) -> str:
        """What the parser sees: the front matter is blank, and every line keeps its number."""
        return "\n" * self.front + "\n".join(self.lines[self.front :])

    @property
    def after_front_matter(self) -> str:
        return "".join(self.raw[self.front :])

    def prose_of(self, first: int, last: int) -> str:
        """Some lines as one text, with code blocks and comments blank."""
        return "\n".join(self.prose[first - 1 : last])

    def source(self, span: Span) -> str:
        return "\n".join(self.lines[span[0] - 1 : span[1]])

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(map(utf8_size, self.raw))]

    def size(self, span: Span) -> int:
        return self._offsets[min(span[1], len(self.raw))] - self._offsets[min(span[0] - 1, len(self.raw))]

    @cached_property
    def blocks(self) -> list[Block]:
        return parser.blocks(self.body)

    @cached_property
    def all_blocks(self) -> list[Block]:
        """The blocks at every depth, each before its children."""
        return list(_descend(self.blocks))

    @cached_property
    def links(self) -> list[Link]:
        return parser.links(self.body)

    @cached_property
    def definitions(self) -> list[Link]:
        return parser.definitions(self.body)

    @cached_property
    def has_separators(self) -> bool:
        return ENTRY_SEPARATOR in self.text and ENTRY_SEPARATOR in self.prose

    @cached_property
    def code_lines(self) -> frozenset[int]:
        spans = ((block.first, block.last) for block in self.all_blocks if block.kind == "code")
        return frozenset(line_numbers(spans))

    @cached_property
    def prose(self) -> list[str]:
        """The lines, with front matter, code blocks and comments blank."""
        hidden = {*self.code_lines, *range(self.front + 1)}
        if "<!--" in self.text:
            for block in self.all_blocks:
                if block.kind == "html" and block.last > block.first:
                    seen = inline.without_comments(self.source((block.first, block.last))).split("\n")
                    hidden.update(n for n, line in enumerate(seen, block.first) if not line.strip())
        return ["" if n in hidden else inline.without_comments(line) for n, line in enumerate(self.lines, 1)]

    @cached_property
    def sections(self) -> list[Section]:
        """The sections in order. The first is the text before any heading, which may be empty."""
        sections = [Section("", 0, self.front + 1, len(self.lines), [], ())]
        unclosed = [0]
        for block in self.blocks:
            if block.kind != "heading":
                sections[-1].blocks.append(block)
                continue
            while unclosed and (unclosed[-1] == 0 or sections[unclosed[-1]].level >= block.level):
                ended = unclosed.pop()
                sections[ended] = sections[ended]._replace(last=block.first - 1)
            above = tuple(sections[index].title for index in unclosed)
            title = self._title(block)
            parent = unclosed[-1] if unclosed else 0
            unclosed.append(len(sections))
            sections.append(Section(title, block.level, block.first, len(self.lines), [], above, parent))
        return sections

    def _title(self, heading: Block) -> str:
        if heading.last > heading.first:
            title = self.source((heading.first, heading.last - 1))
        else:
            title = re.sub(r"\s#+$", "", self.lines[heading.first - 1].strip().lstrip("#"))
        return " ".join((inline.plain(title) or title).split())

    @cached_property
    def title(self) -> Section | None:
        """The level-1 section that all the other headings stand under, if there is one."""
        first = self.sections[1] if len(self.sections) > 1 else None
        return first if first and first.level == 1 and first.last == len(self.lines) else None

    def section_at(self, line: int) -> Section:
        """The innermost section that holds a line."""
        return self.sections[max(bisect_right(self.sections, line, key=lambda section: section.first) - 1, 0)]

    def heading(self, section: Section) -> Span:
        """The lines of a section's heading: one, or more where it is underlined."""
        block = self.blocks[bisect_right(self.blocks, section.first, key=lambda block: block.first) - 1]
        return block.first, block.last

    def headings_over(self, line: int) -> list[Section]:
        """The sections that hold a line, outermost first and without the file's title."""
        chain = []
        section = self.section_at(line)
        while section.level:
            if section is not self.title:
                chain.append(section)
            section = self.sections[section.parent]
        return chain[::-1]

    @cached_property
    def chapters(self) -> list[Section]:
        """The outermost sections under the file's title: the ones that a person would move."""
        depth = 1 if self.title else 0
        return [section for section in self.sections[1:] if len(section.above) == depth]


def _descend(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if block.children:
            yield from _descend(block.children)


@lru_cache(maxsize=64)
def parse(text: str) -> Document:
    """The parsed form of a text, shared by all the checks of a run."""
    return Document(text)
