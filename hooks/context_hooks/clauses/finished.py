"""Finds the entries that say that they are finished.

A tick or a done word inside an entry does not say so.
"""

import re

from context_hooks.clauses.entries import Entry, Outline
from context_hooks.dates.days import days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Groups
from context_hooks.languages.lexicon import Lexicon, normal
from context_hooks.markdown import inline
from context_hooks.markdown.document import Section

_OPENING = 200


class FinishedEntryFinder:
    def __init__(self, words: Groups, grammar: Grammar) -> None:
        """`words` are the phrases under [entries]."""
        self._grammar = grammar
        self._labels = set(map(normal, words["done"]))
        self._headings = Lexicon(
            {kind: words[kind] for kind in ("done_heading", "not_after", "pending", "present")}
        )

    def finished(self, outline: Outline) -> list[Entry]:
        """The finished entries that no keep mark covers, oldest first. Those with no day follow in order."""
        parents = {span for entry in outline.entries for span in entry.context}
        found = []
        for entry in outline.entries:
            text = "\n".join(outline.document.prose[entry.span[0] - 1 : entry.span[1]]).strip()
            headings = outline.document.headings_over(entry.span[0])
            stays = (
                entry.span[0] in outline.kept
                or entry.span in parents
                or outline.is_managed(entry)
                or re.search(r"\[ \]|_archive\.md\)", text)
            )
            if not stays and (self._says_finished(text) or self._is_under_finished_heading(headings)):
                day = self._latest_day(text) or self._latest_day(" ".join(each.title for each in headings))
                found.append((not day, day, entry.span, entry))
        return [entry for *_, entry in sorted(found)]

    def _says_finished(self, text: str) -> bool:
        """Whether an entry is ticked, is struck out, or opens with a label such as "Done:"."""
        text = re.sub(rf"^{inline.LIST_MARKER}", "", text)
        if re.match(r"\[[xX]\]\s", text) or inline.is_struck(text.partition("\n")[0]):
            return True
        label = re.match(r"\W*?([^\W\d]+)(?:\W*?[:：\]】]| +[—–-] )", self._without_days(text))
        return bool(
            label
            and label[1] in self._labels
            and not text.startswith(("|", "#"))
            and not re.match(inline.LINK, text)
        )

    def _is_under_finished_heading(self, headings: list[Section]) -> bool:
        """The nearest heading that speaks of finished or of open work decides."""
        for section in reversed(headings):
            title = re.sub(r"^[\W\d]+", "", self._without_days(section.title))
            hits = [hit for hit in self._headings.scan(title.partition("(")[0]) if hit.is_word]
            kinds = [hit.kind for hit in hits]
            if "pending" in kinds or "present" in kinds:
                return False
            if re.sub(r"\W+$", "", title) in self._labels or (
                kinds[:1] == ["done_heading"] and "not_after" not in kinds[1:2]
            ):
                return True
        return False

    def _without_days(self, text: str) -> str:
        opening = normal(inline.plain(text[:_OPENING]))
        days = days_in(self._grammar, opening) if re.search(r"\d", opening) else []
        return inline.without(opening, ((day.start, day.end) for day in days))

    def _latest_day(self, text: str) -> str:
        days = days_in(self._grammar, normal(text[: 10 * _OPENING])) if re.search(r"\d{4}", text) else []
        return max((day.text for day in days if re.fullmatch(r"\d{4}-\d\d-\d\d", day.text)), default="")
