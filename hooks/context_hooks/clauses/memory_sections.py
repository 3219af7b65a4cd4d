"""Reads a memory file's sections: which ones never decay, and which lines an agent loses."""

import re
from bisect import bisect_left

from context_hooks.base.text import Span, clip, join_truncated, pluralize
from context_hooks.languages import Phrasebook
from context_hooks.languages.lexicon import Lexicon
from context_hooks.markdown.document import Document, Section

_QUOTED, _MOST_SECTIONS = 3, 2


def quote_lost(document: Document, lost: Span) -> tuple[str, ...]:
    """The sections that are lost, the first lost entries, and the last ones of each section."""
    numbers = [
        n for n in range(lost[0], min(lost[1], len(document.lines)) + 1) if document.lines[n - 1].strip()
    ]
    entries = [n for n in numbers if re.match(r"[^\s#]", document.lines[n - 1])] or numbers
    sections = [
        section for section in document.sections if section.level and lost[0] <= section.first <= lost[1]
    ]
    ends = [bisect_left(entries, section.first) for section in sections[-_MOST_SECTIONS:]] + [len(entries)]
    chosen = {*entries[:_QUOTED], *(n for end in ends for n in entries[max(end - _QUOTED, 0) : end])}
    lines = (
        [f"lost sections: {join_truncated(clip(section.title, 40) for section in sections)}"]
        if sections
        else []
    )
    lines += [f"lost {number}: {clip(document.lines[number - 1], 90)}" for number in sorted(chosen)]
    if len(chosen) < len(entries):
        lines.append(f"and {pluralize(len(entries) - len(chosen), 'more line')}")
    return tuple(lines)


def identity_sections(document: Document, phrasebook: Phrasebook) -> list[Section]:
    """The outermost sections about persona, voice or procedure."""
    lexicon = Lexicon({kind: phrasebook["entries"][kind] for kind in ("identity", "past", "done", "pending")})
    found: list[Section] = []
    for section in document.sections[1:]:
        inside = (found and section.first <= found[-1].last) or section is document.title
        if (
            not inside
            and lexicon.kinds(section.title) == {"identity"}
            and not re.search(r"\d{4}", section.title)
        ):
            found.append(section)
    return found
