"""The table that decides whether a clause is a dated case. The first reason that holds wins.

A case tells of an incident, and is kept as a rule. A date beside an order tells of none.
"""

from enum import StrEnum
from typing import NamedTuple

from context_hooks.base.reasons import Reason
from context_hooks.clauses.evidence import ClauseEvidence, Place
from context_hooks.clauses.stamps import DateEvidence
from context_hooks.languages.lexicon import Hit, is_cjk

_BESIDE = 12


class Outcome(StrEnum):
    VIOLATION = "a dated case, marked as a violation"
    CASE = "a dated case"
    NONE = "no case"


class CaseEvidence(NamedTuple):
    date: DateEvidence
    words: ClauseEvidence
    place: Place | None
    heading: str
    """The heading or the bullet that gives the place."""

    @property
    def day(self) -> str:
        return self.date.day.text if self.date.day else ""

    @property
    def stamp(self) -> str:
        return self.day if self.date.is_stamp else ""

    def under(self, place: Place) -> str:
        return self.heading if self.place == place else ""

    @property
    def incident(self) -> str:
        """The word that tells what went wrong.

        One such as "failure" needs the past tense or the date beside it.
        """
        day, trouble = self.date.day, self.words.trouble
        is_beside = (
            day and trouble and day.start - _BESIDE <= trouble.end and trouble.start <= day.end + _BESIDE
        )
        is_told = self.words.story or self.words.rule_label or is_beside or (trouble and is_cjk(trouble.text))
        return _text(self.words.incident or (trouble if is_told else None))

    @property
    def advice(self) -> str:
        """What it says to do. Korean, Japanese and Chinese often give an order as a plain statement."""
        words = self.words
        if not self.date.is_stamp:
            return _text(words.stated_rule or words.modal)
        return _text(words.advice or (words.hint if words.hint and is_cjk(words.hint.text) else None))


def _text(hit: Hit | None) -> str:
    return hit.text if hit else ""


def _unless(words: str, *others: object) -> str:
    return "" if any(others) else words


CASE_REASONS: list[Reason[CaseEvidence]] = [
    Reason(
        "task-or-pointer", Outcome.NONE, "it is a task, or points to another file", lambda e: [e.date.pointer]
    ),
    Reason("lineage", Outcome.NONE, "its dates are lineage", lambda e: [e.date.lineage]),
    Reason(
        "other-day",
        Outcome.NONE,
        "its date is a deadline or the like, not the day of an incident",
        lambda e: [e.date.other_day],
    ),
    Reason("undated", Outcome.NONE, "it has no date", lambda e: [""] if e.day else []),
    Reason(
        "marked-as-violation",
        Outcome.VIOLATION,
        "it is labelled as a broken rule",
        lambda e: [e.stamp, _text(e.words.violation_label)],
    ),
    Reason(
        "rule-in-a-log",
        Outcome.CASE,
        "it stands in a log, but tells of a slip and states a rule",
        lambda e: [
            e.under(Place.LOG),
            e.stamp,
            _text(e.words.stated_rule),
            e.incident or _text(e.words.story and e.words.contrast),
        ],
    ),
    Reason(
        "log-entry", Outcome.NONE, "it is an entry of a log or a schedule", lambda e: [e.under(Place.LOG)]
    ),
    Reason(
        "incident-and-advice",
        Outcome.CASE,
        "it tells what went wrong, and what to do",
        lambda e: [e.day, e.incident, e.advice],
    ),
    Reason(
        "milestone",
        Outcome.NONE,
        "it records that something was done or decided",
        lambda e: [_unless(_text(e.words.milestone), e.under(Place.LESSONS) and e.advice)],
    ),
    Reason(
        "dated-lesson",
        Outcome.CASE,
        "it is dated, under a heading of lessons",
        lambda e: [e.stamp, e.under(Place.LESSONS)],
    ),
    Reason(
        "slip-and-advice",
        Outcome.CASE,
        "it tells of something that did not go as it should, and what to do",
        lambda e: [
            e.stamp,
            _text(e.words.story),
            _text(e.words.contrast),
            _text(e.words.stated_rule or e.words.order),
        ],
    ),
    Reason(
        "own-deed-and-rule",
        Outcome.CASE,
        "it tells what the writer did, and states a rule",
        lambda e: [e.day, _text(e.words.first_person_past), _text(e.words.rule)],
    ),
    Reason(
        "advice-under-incidents",
        Outcome.CASE,
        "it gives advice, under a heading of incidents",
        lambda e: [e.stamp, e.under(Place.INCIDENTS), e.advice],
    ),
    Reason(
        "story-under-a-rule",
        Outcome.CASE,
        "it tells of the past, under a rule",
        lambda e: [
            e.stamp,
            e.under(Place.RULES),
            e.incident or _unless(_text(e.words.story), e.advice, e.date.added),
        ],
    ),
    Reason(
        "added-on",
        Outcome.NONE,
        "its date only says when it was written down",
        lambda e: [e.date.added, e.day],
    ),
    Reason(
        "dated-order",
        Outcome.NONE,
        "it has a date beside an order, and tells of no incident",
        lambda e: [e.day, e.advice],
    ),
    Reason(
        "no-incident",
        Outcome.NONE,
        "it is dated, but is no incident with a rule drawn from it",
        lambda e: [e.day],
    ),
]
