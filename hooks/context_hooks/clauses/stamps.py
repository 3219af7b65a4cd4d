"""Which date of a clause, if any, is the day on which something happened."""

import re
from typing import NamedTuple

from context_hooks.clauses.evidence import readable
from context_hooks.dates.days import Day, days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Groups
from context_hooks.languages.lexicon import Lexicon
from context_hooks.markdown import inline

_OPENING = 30


class DateEvidence(NamedTuple):
    """What the dates of a clause show. Each text is the words found, or ""."""

    day: str = ""
    """The one day on which something is said to have happened."""
    is_stamp: bool = False
    """Whether that day stands apart, and so dates the whole clause."""
    pointer: str = ""
    lineage: str = ""
    other_day: str = ""
    """A deadline, or the day of a measurement."""


class IncidentDateFinder:
    def __init__(self, words: Groups, grammar: Grammar) -> None:
        self._grammar = grammar
        self._cues = Lexicon({kind: words[kind] for kind in ("not_before", "lineage")})
        self._not_after = tuple(words["not_after"])
        self._prepositions, self._joiners = set(words["preposition"]), {"", *words["joiner"]}

    def find(self, source: str, in_heading: bool = False) -> DateEvidence:
        if not re.search(r"\d", source):
            return DateEvidence()
        if _is_pointer_or_task(source):
            return DateEvidence(pointer=source[:20])
        text = readable(source)
        stamps, mentions, other_day, previous = [], [], "", None
        for day in days_in(self._grammar, text):
            lead = text[previous.end if previous else max(day.start - 80, 0) : day.start]
            if previous and previous.text != day.text and lead.strip(" \t\n,、/·") in self._joiners:
                return DateEvidence(lineage=text[previous.start : day.end])
            kind, cue = self._cue(lead)
            if kind == "lineage":
                return DateEvidence(lineage=cue)
            if kind == "not_before" or text[day.end : day.end + 20].lstrip(") ").startswith(self._not_after):
                other_day = f"{cue} {day.text}".strip()
            elif in_heading or _stands_apart(text, day):
                stamps.append(day)
            elif not day.loose:
                mentions.append(day)
            previous = day
        return _one_day(stamps, mentions) or DateEvidence(other_day=other_day)

    def _cue(self, lead: str) -> tuple[str, str]:
        """The kind and text of the phrase that ends the text before a date, and says what the date is."""
        hits = [hit for hit in self._cues.scan(lead) if hit.text[0].isalnum()]
        for hit in hits[-2:]:
            if hit.kind == "lineage" and (hits[-1].kind or ":" in lead[hit.end :]):
                return hit.kind, hit.text
        if hits and hits[-1].text in self._prepositions:
            hits.pop()
        if hits and hits[-1].kind and not re.search(r"[.(;\n]", lead[hits[-1].end :]):
            return hits[-1].kind, hits[-1].text
        return "", ""


def _one_day(stamps: list[Day], mentions: list[Day]) -> DateEvidence | None:
    """The day of a clause. Several days are lineage, unless the clause opens with one that stands apart."""
    texts = sorted({day.text for day in stamps or mentions})
    if stamps and stamps[0].start < _OPENING:
        return DateEvidence(stamps[0].text, is_stamp=True)
    if len(texts) > 1:
        return DateEvidence(lineage=", ".join(texts))
    return DateEvidence(texts[0], is_stamp=bool(stamps)) if texts else None


def _is_pointer_or_task(source: str) -> bool:
    """Whether a clause is a checkbox, or an index entry that leads with the file that holds its text."""
    named = r"`?[\w./-]{1,200}\.md`?[*_]* ?[-–—:(]"
    return bool(re.match(rf"[*_]*(?:{inline.CHECKBOX}|\[\[|\[[^\[\]]*\]\([^()]*\.md|{named})", source))


def _stands_apart(text: str, day: Day) -> bool:
    """Whether a date stands at the start or the end of a line or a cell, or in brackets."""
    before, after = text[max(day.start - 80, 0) : day.start], text[day.end : day.end + 80]
    opens = re.search(r"[\n|][\W\d]*(?:[^\W\d]+[\W\d]+){0,2}$", f"\n{text[: day.start]}"[-80:])
    closes = re.search(r"[.;:—–-]\s*$", before) and re.match(r"\W*?(?:$|[\n|])", after)
    return bool(opens or closes or re.search(r"[(\[【][^()\[\]【】]{0,40}$", before))
