"""Which date of a clause, if any, is the day on which something happened."""

import re
from typing import NamedTuple

from context_hooks.clauses.evidence import LONGEST_CLAUSE, readable
from context_hooks.dates.days import Day, days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Groups
from context_hooks.languages.lexicon import Lexicon, normal
from context_hooks.markdown import inline


class Dated(NamedTuple):
    day: Day
    is_stamp: bool
    """Whether it stands apart, and so dates the whole clause."""
    line: str
    """The line that holds it."""


class IncidentDateFinder:
    def __init__(self, words: Groups, grammar: Grammar) -> None:
        self._grammar = grammar
        self._cues = Lexicon({kind: words[kind] for kind in ("stamp", "not_before", "lineage")})
        self._not_after = tuple(words["not_after"])

    def of(self, source: str, in_heading: bool = False) -> Dated | None:
        """The day on which a clause says that something happened. Lineage and deadlines give None."""
        if not re.search(r"\d", source) or _is_pointer_or_task(source):
            return None
        text = readable(source)
        days = days_in(self._grammar, text)
        usable = []
        for index, day in enumerate(days):
            lead = text[days[index - 1].end if index else max(day.start - 80, 0) : day.start]
            cues = [hit for hit in self._cues.scan(lead) if hit.text[0].isalnum()]
            if any(hit.kind == "lineage" for hit in cues[-2:]) and (
                cues[-1].kind or ":" in lead[cues[-2].end :]
            ):
                return None
            if index and re.fullmatch(r"[\s,、/·]*(?:and )?", lead) and day.text != days[index - 1].text:
                return None
            if cues[1:] and cues[-1].text == "on":
                cues[-1] = cues[-2]._replace(end=cues[-1].end)
            cue = cues[-1].kind if cues and not re.search(r"[.(;\n]", lead[cues[-1].end :]) else ""
            if cue == "not_before" or text[day.end :].lstrip(") ").startswith(self._not_after):
                continue
            if day.loose and not (in_heading or cue or _may_be_day(text, day)):
                continue
            line = text[: day.end].rpartition("\n")[2] + text[day.end :].partition("\n")[0]
            usable.append(Dated(day, in_heading or cue == "stamp" or _stands_apart(text, day), line))
        stamps = [each for each in usable if each.is_stamp]
        chosen = stamps or usable
        several = len({each.day.text for each in chosen}) > 1 and not (stamps and stamps[0].day.start < 30)
        return chosen[0] if chosen and not several else None

    def has_lineage(self, source: str) -> bool:
        """Whether it has a field such as "Lineage:"."""
        text = normal(source[:LONGEST_CLAUSE])
        hits = (hit for hit in self._cues.scan(text) if hit.kind == "lineage")
        return any(text.startswith(":", hit.end) for hit in hits)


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
