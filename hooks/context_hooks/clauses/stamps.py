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

    day: Day | None = None
    """The one day on which something is said to have happened."""
    is_stamp: bool = False
    """Whether that day stands apart, and so dates the whole clause."""
    added: str = ""
    """A word such as "added" beside it."""
    pointer: str = ""
    lineage: str = ""
    other_day: str = ""
    """A deadline, or the day of a measurement."""


class IncidentDateFinder:
    def __init__(self, words: Groups, grammar: Grammar) -> None:
        self._grammar = grammar
        self._cues = Lexicon({kind: words[kind] for kind in ("stamp", "added", "not_before", "lineage")})
        self._not_after, self._added = tuple(words["not_after"]), tuple(words["added"])
        self._prepositions, self._joiners = set(words["preposition"]), {"", *words["joiner"]}

    def find(self, source: str, in_heading: bool = False) -> DateEvidence:
        if not re.search(r"\d", source):
            return DateEvidence()
        if _is_pointer_or_task(source):
            return DateEvidence(pointer=source[:20])
        text = readable(source)
        days = days_in(self._grammar, text)
        usable, other_day = [], ""
        for index, day in enumerate(days):
            lead = text[days[index - 1].end if index else max(day.start - 80, 0) : day.start]
            cues = [hit for hit in self._cues.scan(lead) if hit.text[0].isalnum()]
            named = next((hit for hit in cues[-2:] if hit.kind == "lineage"), None)
            if named and (cues[-1].kind or ":" in lead[named.end :]):
                return DateEvidence(lineage=named.text)
            if index and lead.strip(" \t\n,、/·") in self._joiners and day.text != days[index - 1].text:
                return DateEvidence(lineage=text[days[index - 1].start : day.end])
            if cues[1:] and cues[-1].text in self._prepositions:
                cues[-1] = cues[-2]._replace(end=cues[-1].end)
            cue = (
                cues[-1]
                if cues and cues[-1].kind and not re.search(r"[.(;\n]", lead[cues[-1].end :])
                else None
            )
            after = text[day.end : day.end + 20].lstrip(") ")
            if (cue and cue.kind == "not_before") or after.startswith(self._not_after):
                other_day = f"{cue.text} {day.text}" if cue else day.text
            elif not day.loose or in_heading or cue or _may_be_day(text, day):
                added = (
                    cue.text
                    if cue and cue.kind == "added"
                    else next(filter(after.startswith, self._added), "")
                )
                usable.append(DateEvidence(day, in_heading or bool(cue) or _stands_apart(text, day), added))
        stamps = [each for each in usable if each.is_stamp]
        chosen = stamps or usable
        texts = sorted({each.day.text for each in chosen if each.day})
        if texts[1:] and not (stamps and stamps[0].day and stamps[0].day.start < _OPENING):
            return DateEvidence(lineage=", ".join(texts))
        return chosen[0] if chosen else DateEvidence(other_day=other_day)


def _is_pointer_or_task(source: str) -> bool:
    """Whether a clause is a checkbox, or an index entry that leads with the file that holds its text."""
    named = r"`?[\w./-]{1,200}\.md`?[*_]* ?[-–—:(]"
    return bool(re.match(rf"[*_]*(?:{inline.CHECKBOX}|\[\[|\[[^\[\]]*\]\([^()]*\.md|{named})", source))


def _may_be_day(text: str, day: Day) -> bool:
    """Whether two bare numbers are a day and no score: they open the clause or a bracket."""
    return bool(re.search(r"(?:^|[(\[【])\W*(?:[^\W\d]+ ?)?$", text[: day.start][-40:]))


def _stands_apart(text: str, day: Day) -> bool:
    """Whether a date stands at the start or the end of a line or a cell, or in brackets."""
    before, after = text[max(day.start - 80, 0) : day.start], text[day.end : day.end + 80]
    if _dates_a_name(before, after):
        return False
    leads = re.search(r"(?:^|[\n|])[\W\d]*(?:[^\W\d]+[\W\d]+){0,2}$", before) and (
        day.start < 80 or re.search("[\n|]", before)
    )
    closes = re.search(r"[.;:—–-]\s*$", before) and re.match(r"\W*?(?:$|[\n|])", after)
    # A word on both sides makes it part of a sentence, unless that opens as "On DATE" does.
    enclosed = re.match(r" [^\W\d]", after) and re.search(r"[^\W\d]\s*$", before)
    set_off = not enclosed or re.fullmatch(r"\W*[a-z]{2} ", before.rpartition("\n")[2])
    return bool((leads and set_off) or closes or re.search(r"[(\[【][^()\[\]【】]{0,40}$", before))


def _dates_a_name(before: str, after: str) -> bool:
    """Whether a date belongs to a name and not to what is said of it, as in "Gym (ends DATE): ..."."""
    name = re.fullmatch(r"\W*\w+(?: \w+)? ?\(([^()]*)", before)
    rest = re.match(r"([^()]*)\) ?:", after)
    return bool(name and rest and re.search(r"[^\W\d]", name[1] + rest[1]))
