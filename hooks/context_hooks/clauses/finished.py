"""Which entries of a memory file are finished, and so may go to an archive."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from context_hooks.base.text import Span
from context_hooks.clauses.evidence import EvidenceReader
from context_hooks.clauses.memory_sections import is_title
from context_hooks.clauses.split import parts_of
from context_hooks.dates.days import days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Phrasebook
from context_hooks.languages.lexicon import Hit, Lexicon, is_cjk, normal
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, Section

KEEP = r"<!--\s*context-hooks\s*:\s*keep\b"
_LONGEST_ENTRY = 20_000
_PART = r"(?:(?<!\d)\d\d? ?%|(?<![\d/])(\d+) of (?!\1\b)\d+(?: \w+)?) ?$"
_STATEMENT_ENDS = {*".;:,—–(|。、"}
_UNTOUCHED = ("identity", "kept")  # With all their subsections, whatever those are called.


class Entry(NamedTuple):
    span: Span
    section: Section
    """The one that it stands in. A dated subsection is itself an entry of its parent."""
    day: str
    """Its latest day as YYYY-MM-DD, or ""."""
    header: Span | None = None
    """Of its table."""


class FinishedEntryFinder:
    """Tells finished entries from the rest. In doubt an entry stays."""

    def __init__(self, phrasebook: Phrasebook, grammar: Grammar) -> None:
        entries, rules = phrasebook["entries"], phrasebook["rules"]
        self._grammar, self._rules = grammar, EvidenceReader(rules)
        standing = [*rules["rule"], *rules["opener"]]
        hedges = {kind: entries[kind] for kind in ("not_before", "not_after", "other")}
        self._wording = Lexicon(hedges | {"done": entries["done"], "stays": [*entries["pending"], *standing]})
        self._headings = Lexicon(
            {kind: entries[kind] for kind in ("past", "identity", "other")}
            | {"pending": [*entries["pending"], *entries["present"]]}
        )

    def finished(self, document: Document) -> list[Entry]:
        """Oldest first. Those with no day follow, in the file's order."""
        found: list[Entry] = []
        places: list[tuple[Section, str]] = []
        for section in document.sections:
            if found and section.first <= found[-1].span[1]:
                continue
            places = [
                (outer, place) for outer, place in places if outer.last >= section.first and outer.level
            ]
            parent, inherited = places[-1] if places else (document.sections[0], "")
            day = self._day(section.title)
            place = inherited if inherited in _UNTOUCHED else self._place(document, section, day) or inherited
            places.append((section, place))
            if place in _UNTOUCHED:
                continue
            whole = document.source((section.first, section.last))
            if day and section.level > 1 and place in ("done", "past") and not self._stays(whole):
                found.append(Entry((section.first, section.last), parent, day))
            else:
                found += self._of_section(document, section, place, day)
        return sorted(found, key=lambda entry: (not entry.day, entry.day))

    def _place(self, document: Document, section: Section, day: str) -> str:
        """What a heading says of all that stands under it."""
        if not section.level:
            return ""
        first = section.blocks[0] if section.blocks else None
        # A mark straight above a list keeps that list's first entry, and the section with it.
        last = first.last if first and first.kind == "html" else section.first
        above = document.source((section.first - 1, section.first - 1)) if section.first > 1 else ""
        if re.match(rf"\s*{KEEP}", above) or re.search(KEEP, document.source((section.first, last))):
            return "kept"
        if is_title(document, section):
            return ""
        kinds = self._headings.kinds(section.title)
        kinds.update("done" for _ in self._done_words(normal(section.title)))
        order = ("pending", "done", "past") if day else ("pending", "identity", "done", "past")
        return next((kind for kind in order if kind in kinds), "")

    def _of_section(
        self, document: Document, section: Section, place: str, heading_day: str
    ) -> Iterator[Entry]:
        for block in (block for block in section.blocks if block.kind in ("list", "table", "paragraph")):
            for part in parts_of([block]):
                text = document.source((part.first, part.last))
                above = document.source((max(part.first - 2, 1), part.first - 1)).strip().rpartition("\n")[2]
                if (
                    re.match(rf"\s*{KEEP}", above)
                    or self._stays(text)
                    or text.rstrip("* ").endswith((":", "："))
                ):
                    continue
                day = self._day(text) or heading_day
                if (
                    self._says_done(text, dated=bool(day) and place != "pending")
                    or place == "done"
                    or (place == "past" and day)
                ):
                    header = (block.first, block.first + 1) if block.kind == "table" else None
                    yield Entry((part.first, part.last), section, day, header)

    def _stays(self, text: str) -> bool:
        if len(text) > _LONGEST_ENTRY or re.search(rf"{KEEP}|\[ \]|_archive\.md>?\)", text):
            return True
        plain = inline.plain(text)
        return (
            "stays" in self._wording.kinds(plain)
            or plain.endswith(("?", "？"))
            or self._rules.evidence(text).may_be_rule
        )

    def _done_words(self, text: str) -> Iterator[Hit]:
        """Those that nothing takes back, as in "once it is merged", "60% complete" and "완료 목표"."""
        hits = self._wording.scan(text)
        hedged = False
        for hit, after in zip_longest(hits, hits[1:]):
            is_cut_short = after and (after.kind == "not_after" or after.text == "?")
            if hit.kind == "done" and not (
                hedged or is_cut_short or re.search(_PART, text[max(hit.start - 20, 0) : hit.start])
            ):
                yield hit
            is_negation = hit.kind == "not_before" or hit.text.endswith("n't")
            hedged = is_negation or (hedged and hit.text not in _STATEMENT_ENDS)

    def _says_done(self, source: str, dated: bool) -> bool:
        """Without a day, the word must stand as a status does: "done when the tests pass" is a rule."""
        source = re.sub(rf"^\s*{inline.LIST_MARKER}", "", source)
        if re.match(r"\[[xX]\]", source) or inline.is_struck(source.partition("\n")[0]):
            return True
        text = normal(inline.plain(source))
        for hit in self._done_words(text):
            opens = not re.search(r"[^\W\d]\s*$", text[max(hit.start - 3, 0) : hit.start])
            closes = not re.match(r"\s*[^\W\d]", text[hit.end : hit.end + 3])
            if (
                not hit.text.isalpha()
                or (dated and (opens or closes or hit.text.endswith("ed")))
                or (closes and (opens or is_cjk(hit.text)))
            ):
                return True
        return False

    def _day(self, text: str) -> str:
        days = days_in(self._grammar, normal(text[:_LONGEST_ENTRY])) if re.search(r"\d{4}", text) else []
        return max((day.text for day in days if re.fullmatch(r"\d{4}-\d\d-\d\d", day.text)), default="")
