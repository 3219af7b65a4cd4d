"""Finds a file's unit of entry: a bullet with its children, a paragraph, a headed section or a table row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from context_hooks.base.text import Span, fold_case
from context_hooks.dates.days import days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, Section
from context_hooks.markdown.parser import Block

_LABEL = rf"\s*(?:{inline.LIST_MARKER})?(?:\*\*([^*]{{1,30}})\*\*|([^\s:：*`][^:：*`]{{0,24}})[:：])"
_SHORT_ITEM = 60
_LONG_ITEM = 240
_LONGEST_ENTRY = 4000
_MOST_FIELDS = 8


class Clause(NamedTuple):
    span: Span
    text: str
    """Its source, without code blocks, comments and its own list marker or heading."""
    section: Section
    is_section: bool = False
    around: str = ""
    """The header of its table, or the bullet that it stands under."""

    @property
    def whole(self) -> str:
        return f"{self.section.title}\n{self.text}" if self.is_section else self.text

    @property
    def is_row(self) -> bool:
        return self.text.startswith("|")

    @property
    def summary(self) -> str:
        return " ".join(inline.plain(self.whole[:400]).split())


def has_words(grammar: Grammar, text: str) -> bool:
    """Whether a dated heading or bullet says more than its date."""
    folded = re.sub(r"\(\w{1,9}\)", "", fold_case(text[:200]))
    rest = inline.without(folded, ((day.start, day.end) for day in days_in(grammar, folded)))
    return len(re.findall(r"[^\W\d]", rest)) > 1


def label_of(line: str) -> str:
    """The bold words or the few words before a colon that open a line, in lower case."""
    found = re.match(_LABEL, line[:80])
    return (found[1] or found[2]).strip(" :：").lower() if found else ""


def parts_of(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with each list as its items and each table as its rows."""
    return [
        part for block in blocks for part in (block.children if block.kind in ("list", "table") else [block])
    ]


@lru_cache(maxsize=64)
def clauses(document: Document, grammar: Grammar) -> list[Clause]:
    return list(_Splitter(document, grammar).clauses())


class _Splitter:
    def __init__(self, document: Document, grammar: Grammar) -> None:
        self._grammar, self._is_dated = grammar, cache(self._has_day)
        self._document, self._sections = document, document.sections
        self._labels = [self._labels_of(section) for section in self._sections]
        counts = Counter(label for labels in self._labels for label in set(labels))
        self._fields = {label for label, times in counts.items() if times > 1}
        """Labels such as "Rule:" that recur from section to section, and so belong to a template."""
        self._titles = Counter(section.title for section in self._sections if section.above)

    def _has_day(self, text: str) -> bool:
        return bool(days_in(self._grammar, fold_case(text[:_LONGEST_ENTRY])))

    def _opens_dated(self, line: str) -> bool:
        """Whether a day comes first in a line, or after one word."""
        opening = fold_case(line[:60])
        days = days_in(self._grammar, opening)
        return bool(days and re.fullmatch(r"[\W_]*(?:[^\W\d]+\W+)?", opening[: days[0].start]))

    def _text(self, first: int, last: int) -> str:
        return "\n".join(self._document.prose[first - 1 : last])

    def _labels_of(self, section: Section) -> list[str]:
        parts = [part for part in parts_of(section.blocks) if part.kind != "row"]
        lines = [
            n
            for part in parts
            for n in range(part.first, (part.last if part.kind == "paragraph" else part.first) + 1)
        ]
        return [label for line in lines if (label := label_of(self._document.prose[line - 1]))]

    def clauses(self) -> Iterator[Clause]:
        taken = 0
        for index, section in enumerate(self._sections):
            if index and section.first <= taken:
                continue
            last = self._end_of_form(index) or self._end_of_entry(index) if section.level else 0
            if last:
                taken = last
                yield Clause(
                    (section.first, last), self._text(section.first + 1, last), section, is_section=True
                )
            yield from self._of_blocks([block for block in section.blocks if block.first > last], section, "")

    def _end_of_form(self, index: int) -> int:
        """The last line of an entry whose fields are subheadings, such as Summary and Details, or 0."""
        section = self._sections[index]
        following = self._sections[index + 1 : index + _MOST_FIELDS + 2]
        inner = [each for each in following if each.first <= section.last]
        titles = [each.title for each in inner]
        blocks = [block for each in [section, *inner] for block in each.blocks if block.kind != "rule"]
        is_form = (
            section.level > 1
            and 0 < len(set(titles)) == len(titles) <= _MOST_FIELDS
            and all(self._titles[title] > 1 and not self._is_dated(title) for title in titles[:2])
        )
        # Fields that hold long lists make a chapter, whose entries are the items.
        items = sum(part.kind == "item" for part in parts_of(blocks))
        return blocks[-1].last if blocks and is_form and items <= _MOST_FIELDS else 0

    def _end_of_entry(self, index: int) -> int:
        """The last line of a section that is one entry, or 0. A list of long entries may follow it."""
        blocks = [block for block in self._sections[index].blocks if block.kind != "rule"]
        own = list(takewhile(lambda block: not self._holds_entries(block), blocks))
        is_cut = len(own) < len(blocks)
        if is_cut and not self._fields.intersection(self._labels[index][:2]):
            return 0
        return own[-1].last if own and self._is_one_entry(index, own) else 0

    def _holds_entries(self, block: Block) -> bool:
        texts = (self._text(item.first, item.last) for item in block.children if block.kind == "list")
        return sum(len(text) > _LONG_ITEM and "**" in text[:8] for text in texts) > 2

    def _is_one_entry(self, index: int, blocks: Sequence[Block]) -> bool:
        section, parts = self._sections[index], parts_of(blocks)
        texts = [self._text(part.first, part.last) for part in parts]
        fields = [label for label in self._labels[index] if label in self._fields]
        if (
            len(fields) > len(set(fields)) + 1
            or sum(map(self._opens_dated, "\n".join(texts).split("\n"))) > 1
        ):
            return False  # The template or the date repeats, so the section holds several entries.
        if self._is_dated(section.title):
            is_list = blocks[0].kind == "list" and sum(len(text) > 2 * _SHORT_ITEM for text in texts) > 1
            return bool(fields) or (has_words(self._grammar, section.title) and not is_list)
        too_many_days = sum(map(self._is_dated, texts)) > (3 if fields else 1)
        if section.level == 1 or too_many_days or sum(map(len, texts)) > _LONGEST_ENTRY:
            return False
        prose = [text for part, text in zip(parts, texts, strict=True) if part.kind == "paragraph"]
        leads = sum(text.startswith("**") and not re.match(r"[^:：]{1,80}[:：]", text) for text in prose)
        is_much_prose = 3 * sum(map(len, prose)) > sum(map(len, texts))
        is_essay = is_much_prose or sum(not text.startswith("**") for text in prose) > 1
        return len(fields) > 1 or (leads < 3 and is_essay)

    def _of_blocks(self, blocks: Sequence[Block], section: Section, around: str) -> Iterator[Clause]:
        found: list[Clause] = []
        for previous, block in zip([None, *blocks], blocks, strict=False):
            lead = found[-1] if found and previous and previous.kind == "paragraph" else None
            if lead and self._continues(lead, block):
                found[-1] = lead._replace(
                    span=(lead.span[0], block.last), text=self._text(lead.span[0], block.last)
                )
            elif block.kind == "list":
                for item in block.children:
                    found += self._of_item(item, section, around or (lead.text[:200] if lead else ""))
            elif block.kind == "table":
                header = self._text(block.first, block.first)
                found += (self._clause(row.first, row.last, section, header) for row in block.children)
            elif block.kind == "quote":
                found += self._of_blocks(block.children, section, around)
            elif block.kind in ("paragraph", "html"):
                found += self._of_paragraph(block, section, around)
        return (clause for clause in found if re.search(r"\w", clause.text))

    def _continues(self, lead: Clause, block: Block) -> bool:
        """Whether a block finishes the paragraph before it."""
        if block.kind != "list":
            return block.kind == "code"
        items = [self._text(item.first, item.last) for item in block.children]
        are_short = sum(map(len, items)) < _SHORT_ITEM * len(items)
        introduces = lead.text.rstrip("* ").endswith((":", "：")) and are_short
        is_title = (
            len(lead.text) < 2 * _SHORT_ITEM and self._is_dated(lead.text) and lead.text.startswith("**")
        )
        return (introduces or is_title) and not any(map(self._is_dated, items))

    def _of_item(self, item: Block, section: Section, around: str) -> Iterator[Clause]:
        children = [child for block in item.children if block.kind == "list" for child in block.children]
        own_end = max(children[0].first - 1, item.first) if children else item.last
        parent = self._clause(item.first, own_end, section, around)
        dated = sum(self._is_dated(self._text(child.first, child.last)) for child in children)
        if dated < 2 or self._opens_dated(parent.text):
            yield self._clause(item.first, item.last, section, around)
            return
        yield parent
        for child in children:
            yield from self._of_item(child, section, parent.text[:200])

    def _of_paragraph(self, block: Block, section: Section, around: str) -> Iterator[Clause]:
        """A paragraph as one clause, or as several when its lines each open with a day."""
        starts = [
            n for n in range(block.first, block.last + 1) if self._opens_dated(self._document.prose[n - 1])
        ]
        starts = sorted({block.first, *starts}) if len(starts) > 1 else [block.first]
        for first, following in zip(starts, [*starts[1:], block.last + 1], strict=True):
            yield self._clause(first, following - 1, section, around)

    def _clause(self, first: int, last: int, section: Section, around: str) -> Clause:
        text = re.sub(rf"^[\s>]*(?:{inline.LIST_MARKER})?", "", self._text(first, last))
        return Clause((first, last), text, section, around=around)
