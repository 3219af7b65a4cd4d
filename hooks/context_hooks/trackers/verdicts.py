"""DUE, SOON, BLIND or waiting."""

from collections.abc import Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from context_hooks.base.text import clip
from context_hooks.dates import periods
from context_hooks.dates.grammar import Grammar
from context_hooks.dates.periods import Clues, Period, Precision
from context_hooks.trackers.records import Submission


class Verdict(StrEnum):
    """Where a submission stands today, most urgent first."""

    DUE = "due"
    SOON = "soon"
    BLIND = "blind"
    WAITING = "waiting"


_SENT_EARLY = timedelta(120)


class Item(NamedTuple):
    path: str
    submission: Submission
    verdict: Verdict
    period: Period
    cause: str
    """Why it is BLIND, or why a DUE or SOON item has no single day."""


def period_of(submission: Submission, grammar: Grammar, near: date, near_name: str) -> tuple[Period, str]:
    """The first announcement that the item waits for, and the text that gave it."""
    clues = Clues(near, near_name, None, submission.year, submission.orders)
    texts: Sequence[str] = submission.dates or [""]

    def bygone(text: str, leeway: timedelta) -> Period:
        """What was sent was sent in the past, and not long before its deadline."""
        period = periods.read(grammar, text, clues)
        if period.assumed and period.earliest and period.earliest - near > leeway and not submission.year:
            return periods.read(grammar, text, clues._replace(year=period.earliest.year - 1))
        return period

    sent = bygone(submission.sent, timedelta())
    anchor = sent if sent.earliest else bygone(submission.deadline, _SENT_EARLY)
    read = [(periods.read(grammar, text, clues._replace(after=anchor.earliest)), text) for text in texts]
    period, text = min(read, key=lambda pair: pair[0].latest or date.max)
    if period.latest and sent.earliest and not sent.assumed and period.latest < sent.earliest:
        return Period(Precision.IMPOSSIBLE, assumed=f"is before the day sent, {sent.earliest}"), text
    return period, text


def leans_on_today(period: Period, submission: Submission, grammar: Grammar, today: date) -> bool:
    """Whether the day on which the row was committed could change the year that was assumed."""
    clues = Clues(today, orders=submission.orders)
    anchors = (periods.read(grammar, text, clues) for text in (submission.sent, submission.deadline))
    return bool(period.latest and period.assumed) and not any(
        each.latest and not each.assumed for each in anchors
    )


def judge(path: str, submission: Submission, period: Period, text: str, today: date, soon_days: int) -> Item:
    quoted = f'"{clip(text, 40)}"'
    cause = {
        Precision.EXACT: "",
        Precision.VAGUE: f"{quoted} is a period, not a day",
        Precision.AMBIGUOUS: f"{quoted} could be {period.earliest} or {period.latest}",
        Precision.IMPOSSIBLE: f"{quoted} {period.assumed or 'is not a day of the calendar'}",
        Precision.OPEN: f"{quoted} has no last day",
        Precision.NONE: f"{quoted} is not a date" if text else "no announcement date",
    }[period.kind]
    if period.latest is None:
        return Item(path, submission, Verdict.BLIND, Period(period.kind), cause)
    days_left = (period.latest - today).days
    if days_left < 0 and submission.next_round:
        cause = f"{quoted} has passed, and may be the date of the round before"
        return Item(path, submission, Verdict.BLIND, Period(Precision.NONE), cause)
    if days_left < 0 or (days_left == 0 and period.kind != Precision.VAGUE):
        verdict = Verdict.DUE
    elif period.kind != Precision.EXACT:
        verdict = Verdict.BLIND
    else:
        verdict = Verdict.SOON if days_left <= soon_days else Verdict.WAITING
    return Item(path, submission, verdict, period, cause)
