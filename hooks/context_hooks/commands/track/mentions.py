"""Looks around for files that may await a result. It is generous, since a wrong guess costs one glance."""

from collections.abc import Iterator
from typing import NamedTuple

from context_hooks.base.text import clip
from context_hooks.languages.lexicon import Lexicon, tokens
from context_hooks.languages.phrase_finder import PhraseFinder, SearchText
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import tracker_words
from context_hooks.trackers.records import LONGEST_CELL, Submission
from context_hooks.trackers.statuses import Status


class Mention(NamedTuple):
    """A line with a status phrase, or with the day on which a decision comes."""

    line: int
    text: str
    announced: str
    """That day as written, or ""."""
    has_noun: bool
    """Whether a word such as contest stands in it or above it."""
    is_plain: bool
    """Whether its phrase is one that is not also said of mail and tasks."""

    @property
    def weight(self) -> tuple[bool, bool, bool]:
        return self.has_noun, bool(self.announced), self.is_plain

    @staticmethod
    def of_item(item: Submission) -> "Mention":
        return Mention(item.line, clip(item.name, 60), "", has_noun=True, is_plain=True)


class MentionFinder:
    def __init__(self, project: Project) -> None:
        self._words = tracker_words(project)
        phrases = [phrase for phrase in project.phrases["columns"]["date"] if len(tokens(phrase)) > 1]
        self._announcements = Lexicon({"announcement": phrases})
        self._finder = PhraseFinder(phrases)

    def mentions(self, path: str, document: Document) -> Iterator[Mention]:
        words = self._words
        searched = SearchText(document.lines)
        finders = (words.sent_phrases, words.waiting_phrases, words.sending_phrases, self._finder)
        for line in sorted({line for finder in finders for line in finder.lines_in(searched)}):
            source = document.lines[line - 1][:LONGEST_CELL]
            text = inline.plain(inline.without(source, inline.code_spans(source))).lstrip("#>-+ ")
            is_plain = self._is_plain(text)
            if not (is_plain or self._has_common_status(text)) or line in document.code_lines:
                continue
            section = document.section_at(line)
            around = (text, section.title, *section.above, path)
            noun, announced = words.topic("nouns", *around), words.announced(text)
            if is_plain or noun or words.topic("weak_nouns", *around):
                yield Mention(line, clip(text, 60), announced, bool(noun), is_plain)

    def _is_plain(self, text: str) -> bool:
        """Whether a line has a phrase such as "submitted", or a day beside one such as "results out"."""
        words = self._words
        is_ticked_sending = text.lower().startswith("[x]") and words.status.phrases(text, "send", "bare")
        if (is_ticked_sending or self._announcements.kinds(text)) and words.has_date(text):
            return True
        return bool(words.status.phrases(text, Status.SENT))

    def _has_common_status(self, text: str) -> bool:
        """Whether a short line or cell has a status that is also said of mail and tasks, such as "Sent"."""
        states = {self._words.status.state(part) for part in text.split("|") if len(part) < 40}
        return not states.isdisjoint((Status.SENT, Status.WAITING))
