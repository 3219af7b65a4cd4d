"""Finds the dated cases of a file. A case tells of an incident on some day, and is kept as a rule."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from context_hooks.base.findings import Decision
from context_hooks.clauses.evidence import ClauseEvidence, EvidenceReader, Place
from context_hooks.clauses.split import Clause, clauses, has_words
from context_hooks.clauses.stamps import DateEvidence, IncidentDateFinder
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Phrasebook
from context_hooks.markdown.document import Document

_OPENING = 300


class Outcome(StrEnum):
    VIOLATION = "a dated case, marked as a violation"
    CASE = "a dated case"
    NONE = "no case"


class Ruling(NamedTuple):
    clause: Clause
    day: str
    decision: Decision

    @property
    def is_case(self) -> bool:
        return self.decision.outcome != Outcome.NONE

    @property
    def is_violation(self) -> bool:
        return self.decision.outcome == Outcome.VIOLATION


def _why_undated(date: DateEvidence) -> Decision:
    """The decision on a clause that names no day on which something happened."""
    if date.pointer:
        meaning = "it is a task, or points to another file"
        return Decision("task-or-pointer", Outcome.NONE, meaning, [date.pointer])
    if date.lineage:
        return Decision("lineage", Outcome.NONE, "its dates are lineage", [date.lineage])
    if date.other_day:
        meaning = "its date is a deadline or the like, not the day of an incident"
        return Decision("other-day", Outcome.NONE, meaning, [date.other_day])
    return Decision("undated", Outcome.NONE, "it has no date", [])


def classify(date: DateEvidence, words: ClauseEvidence, place: Place | None, heading: str) -> Decision:
    """Decides whether a dated clause is a case. `heading` is the heading or bullet that gives its place."""
    day = date.day
    if date.is_stamp and words.violation_label:
        meaning = "it is labelled as a broken rule"
        return Decision("marked-as-violation", Outcome.VIOLATION, meaning, [day, words.violation_label])
    if place == Place.LOG:
        return Decision("log-entry", Outcome.NONE, "it is an entry of a log or a schedule", [heading])
    # An order alone is advice only where the date stands apart from the sentence.
    advice = words.advice if date.is_stamp else words.stated_rule or words.modal
    if words.incident and advice:
        meaning = "it tells what went wrong, and what to do"
        return Decision("incident-and-advice", Outcome.CASE, meaning, [day, words.incident, advice])
    if words.milestone and place != Place.LESSONS:
        meaning = "it records that something was done or decided"
        return Decision("milestone", Outcome.NONE, meaning, [words.milestone])
    if date.is_stamp and (decision := _weaker_case(day, words, place, heading)):
        return decision
    return Decision("no-incident", Outcome.NONE, "it is dated, but draws no rule from an incident", [day])


def _weaker_case(day: str, words: ClauseEvidence, place: Place | None, heading: str) -> Decision | None:
    """The signs of a case that count only when its date stands apart from the sentence."""
    if place == Place.LESSONS:
        meaning = "it is dated, under a heading of lessons"
        return Decision("dated-lesson", Outcome.CASE, meaning, [day, heading])
    order = words.stated_rule or words.order
    if words.story and words.contrast and order:
        meaning = "it tells of something that did not go as it should, and what to do"
        return Decision("slip-and-advice", Outcome.CASE, meaning, [day, words.story, words.contrast, order])
    if place == Place.RULES and (words.incident or (words.story and not words.advice)):
        found = [day, heading, words.incident or words.story]
        return Decision("story-under-a-rule", Outcome.CASE, "it tells of the past, under a rule", found)
    return None


class CaseDetector:
    def __init__(self, phrasebook: Phrasebook, grammar: Grammar) -> None:
        self._grammar = grammar
        self._reader = EvidenceReader(phrasebook["rules"])
        self._dates = IncidentDateFinder(phrasebook["rules"], grammar)

    def rulings(self, path: str, document: Document) -> Iterator[Ruling]:
        """The decision on each clause. No two of them overlap."""
        name = path.rpartition("/")[2].rpartition(".")[0]
        for section, grouped in groupby(clauses(document, self._grammar), lambda clause: clause.section):
            yield from self._of_section(list(grouped), (name, *section.above, section.title))

    def _of_section(self, body: Sequence[Clause], headings: tuple[str, ...]) -> list[Ruling]:
        date = self._dates.find(body[0].section.title, in_heading=True)
        if date.day and body[0].is_section:
            return [self._under_dated_heading(body, date, headings)]
        # A date deep inside a section does not date the section.
        text_length = _OPENING if body[0].is_section else None
        rulings = [self._rule_on(part, self._dates.find(part.whole[:text_length]), headings) for part in body]
        case_days = {ruling.day for ruling in rulings if ruling.is_case}
        # All that stands under a dated heading is one case, unless it holds cases of other days.
        if date.day and case_days <= {date.day}:
            whole = self._under_dated_heading(body, date, headings)
            if whole.is_case or not case_days:
                return [whole]
        return rulings

    def _under_dated_heading(
        self, body: Sequence[Clause], date: DateEvidence, headings: tuple[str, ...]
    ) -> Ruling:
        section, text = body[0].section, "\n".join(clause.text for clause in body)
        whole = Clause((section.first, body[-1].span[1]), text, section, is_section=True)
        lineage = self._dates.find(text).lineage
        return self._rule_on(whole, DateEvidence(lineage=lineage) if lineage.isalpha() else date, headings)

    def _rule_on(self, clause: Clause, date: DateEvidence, headings: tuple[str, ...]) -> Ruling:
        if not date.day:
            return Ruling(clause, "", _why_undated(date))
        if not clause.is_row and not has_words(self._grammar, clause.whole):
            return Ruling(clause, "", _why_undated(DateEvidence(lineage=date.day)))
        words = self._reader.evidence(clause.whole)
        if clause.is_section:  # Nearly every section has a "but" somewhere, so there it shows no slip.
            words = words._replace(contrast="")
        place, heading = self._reader.deciding_heading(headings, clause.around)
        return Ruling(clause, date.day, classify(date, words, place, heading))
