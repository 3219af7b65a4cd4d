"""Finds the entries that say that they are finished, and guesses what kind of text the others are."""

import re
from enum import StrEnum

from context_hooks.clauses.entries import Entry, Outline
from context_hooks.clauses.evidence import EvidenceReader
from context_hooks.dates.days import days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Groups, Phrasebook
from context_hooks.languages.lexicon import Lexicon, normal
from context_hooks.markdown import inline
from context_hooks.markdown.document import Section

_OPENING = 200
_LONGEST_TEXT = 2000


class Hint(StrEnum):
    KEEP = "keep"
    FINISHED = "finished"
    CASE = "case"
    IDENTITY = "identity?"
    RULE = "rule?"
    OPEN = "open?"
    DONE = "done?"
    NONE = ""


SHOULD_LOAD = (Hint.IDENTITY, Hint.RULE, Hint.OPEN, Hint.CASE)


class FinishedEntryFinder:
    """Reads how an entry opens and what it stands under. A tick or a done word inside it does not count."""

    def __init__(self, words: Groups, grammar: Grammar) -> None:
        """`words` are the phrases under [entries]."""
        self._grammar = grammar
        self._labels = set(map(normal, words["done"]))
        self._headings = Lexicon(
            {kind: words[kind] for kind in ("done_heading", "not_after", "pending", "present")}
        )

    def finished(self, outline: Outline) -> list[Entry]:
        """The finished entries that no keep mark covers, oldest first. Undated ones follow in order."""
        parents = {span for entry in outline.entries for span in entry.context}
        found = []
        for entry in outline.entries:
            text = "\n".join(outline.prose(entry.span)).strip()
            headings = outline.document.headings_over(entry.span[0])
            stays = (
                entry.span[0] in outline.kept
                or entry.span in parents
                or outline.is_managed(entry)
                or re.search(r"\[ \]|_archive\.md\)", text)
            )
            if not stays and (self._says_finished(text) or self._is_under_finished_heading(headings)):
                titles = " ".join(section.title for section in headings)
                day = self._latest_day(text) or self._latest_day(titles)
                found.append((not day, day, entry.span, entry))
        return [entry for *_, entry in sorted(found)]

    def _says_finished(self, text: str) -> bool:
        """Whether an entry is ticked, is struck out, or opens with a label such as "Done:"."""
        text = re.sub(rf"^{inline.LIST_MARKER}", "", text)
        if re.match(r"\[[xX]\]\s", text) or inline.is_struck(text.partition("\n")[0]):
            return True
        if text.startswith(("|", "#")) or re.match(inline.LINK, text):
            return False
        label = re.match(r"\W*?([^\W\d]+)(?:\W*?[:：\]】]| +[—–-] )", self._without_days(text))
        return label is not None and label[1] in self._labels

    def _is_under_finished_heading(self, headings: list[Section]) -> bool:
        """The nearest heading that speaks of finished or of open work decides."""
        for section in reversed(headings):
            title = re.sub(r"^[\W\d]+", "", self._without_days(section.title))
            hits = [hit for hit in self._headings.scan(title.partition("(")[0]) if hit.is_word]
            kinds = [hit.kind for hit in hits]
            if "pending" in kinds or "present" in kinds:
                return False
            opens_with_done = kinds[:1] == ["done_heading"] and "not_after" not in kinds[1:2]
            if opens_with_done or re.sub(r"\W+$", "", title) in self._labels:
                return True
        return False

    def _without_days(self, text: str) -> str:
        opening = normal(inline.plain(text[:_OPENING]))
        return inline.without(opening, ((day.start, day.end) for day in days_in(self._grammar, opening)))

    def _latest_day(self, text: str) -> str:
        days = days_in(self._grammar, normal(text[:_LONGEST_TEXT])) if re.search(r"\d{4}", text) else []
        return max((day.text for day in days if re.fullmatch(r"\d{4}-\d\d-\d\d", day.text)), default="")


class HintReader:
    """Guesses from an entry's words. A hint is shown to the committer, and never moves anything."""

    def __init__(self, phrasebook: Phrasebook) -> None:
        words = phrasebook["entries"]
        self._evidence = EvidenceReader(phrasebook["rules"])
        self._text = Lexicon({kind: words[kind] for kind in ("done", "pending")})
        self._heading = Lexicon({kind: words[kind] for kind in ("identity", "pending")})

    def guess(self, outline: Outline, entry: Entry) -> Hint:
        text = "\n".join(outline.prose(entry.span))[:_LONGEST_TEXT]
        text = re.sub(rf"^\s*{inline.LIST_MARKER}", "", text)
        titles = [section.title for section in outline.document.headings_over(entry.span[0])]
        in_heading = set().union(*map(self._heading.kinds, titles))
        in_text = self._text.kinds(inline.plain(text))
        if "[ ]" in text:
            return Hint.OPEN
        if self._evidence.may_be_rule(text, tuple(titles)):
            return Hint.RULE
        if "identity" in in_heading:
            return Hint.IDENTITY
        if "pending" in in_text | in_heading:
            return Hint.OPEN
        return Hint.DONE if "done" in in_text else Hint.NONE
