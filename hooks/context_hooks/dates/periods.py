"""Puts a written date on the calendar, as an earliest and a latest day. Every assumption is stated."""

import re
from calendar import monthrange
from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from context_hooks.base.text import fold_case
from context_hooks.dates.grammar import ORDERS, Grammar, Mention, Moment, Reading
from context_hooks.dates.symbols import AFTER, AS_OF, MOVED, NEXT_YEAR, ONWARDS, OTHER, WAS, WEEK_OF
from context_hooks.languages.lexicon import is_cjk


class Precision(StrEnum):
    """How well a written date names a day. A stated range is exact too."""

    EXACT = "exact"
    VAGUE = "vague"
    AMBIGUOUS = "ambiguous"
    IMPOSSIBLE = "impossible"
    OPEN = "open"
    NONE = "none"


_LEAP_YEAR = 2028
_LONGEST_TEXT = 1000
_PLAUSIBLE = timedelta(550)
_RECENT = timedelta(60)

Days = tuple[date, date]


class Period(NamedTuple):
    kind: Precision
    earliest: date | None = None
    latest: date | None = None
    assumed: str = ""
    """How the year was chosen, when the text has none."""


class Clues(NamedTuple):
    """What settles a missing year, or the order of day and month."""

    near: date
    near_name: str = "today"
    after: date | None = None
    """The day sent, or the deadline."""
    year: int | None = None
    """From a heading."""
    orders: Collection[str] = ORDERS


def read(grammar: Grammar, text: str, clues: Clues) -> Period:
    """The period that a cell's text stands for."""
    text = fold_case(text[:_LONGEST_TEXT])
    mentions = _current(grammar.mentions(text))
    if not mentions:
        return Period(Precision.NONE)
    if any(_is_lower_bound(mention) for mention in mentions):
        return Period(Precision.OPEN)
    if is_cjk(text):
        clues = clues._replace(orders=month_first(clues.orders))
    periods = [_place(mention, clues) for mention in mentions]
    if len(periods) == 1 or any(period.kind == Precision.IMPOSSIBLE for period in periods):
        return min(periods, key=lambda period: period.kind != Precision.IMPOSSIBLE)
    days = {day for period in periods for day in (period.earliest, period.latest) if day}
    return Period(
        Precision.AMBIGUOUS if len(days) > 1 else Precision.EXACT, min(days), max(days), periods[-1].assumed
    )


def month_first(orders: Collection[str]) -> list[str]:
    """The orders of day and month that are possible beside Korean, Japanese or Chinese text."""
    return [order for order in orders if order != "dmy"] or list(orders)


def possible_orders(grammar: Grammar, cells: Iterable[str]) -> list[str]:
    """The orders in which every date of a column is a real day."""
    possible = set(ORDERS)
    for cell in cells:
        for mention in grammar.mentions(fold_case(cell[:_LONGEST_TEXT])):
            possible &= {
                order for order, reading in mention.readings.items() if to_date_range(reading)
            } or possible
    return [order for order in ORDERS if order in possible] or list(ORDERS)


def to_date_range(reading: Reading, year: int = _LEAP_YEAR) -> Days | None:
    """The days of a reading, in this year if it has none. None when they do not exist."""
    first, last = reading.first, reading.last
    wraps = last.month < first.month
    first_year = first.year or (last.year - wraps if last.year else year)
    try:
        days = (
            _day(first, first_year, reading.vague),
            _day(last, last.year or first_year + wraps, reading.vague),
        )
    except ValueError:
        return None
    return days if days[0] <= days[1] else None


def _day(moment: Moment, year: int, vague: bool) -> date:
    if not vague:
        return date(year, moment.month, moment.day)
    length = monthrange(year, moment.month)[1]
    return date(year, moment.month, length + moment.day + 1 if moment.day < 0 else min(moment.day, length))


def _current(mentions: Sequence[Mention]) -> list[Mention]:
    """The dates that still hold: not those that were replaced, nor asides in brackets."""
    mentions = [
        mention
        for mention in mentions
        if not mention.before.rstrip(OTHER).endswith(WAS) and not mention.after.startswith(AS_OF)
    ]
    if mentions and mentions[-1].after.startswith(MOVED + OTHER):
        return []  # Moved to no date, as in "Nov 1 → TBD".
    moved = [index for index, mention in enumerate(mentions) if index and MOVED in mention.before]
    mentions = mentions[moved[-1] :] if moved else mentions
    outside, depth = [], 0
    for mention in mentions:
        depth += mention.before.count("(") - mention.before.count(")")
        if depth <= 0:
            outside.append(mention)
    return outside or mentions[:1]


def _is_lower_bound(mention: Mention) -> bool:
    reading = mention.readings["mdy"]
    if re.search(r"nu[^()]*$", mention.before) or re.match(r"[^(]*nu", mention.after):
        return True  # A duration counts from it.
    is_range = "~" in mention.shape or (not reading.vague and reading.first != reading.last)
    return not is_range and (mention.before.endswith(AFTER) or mention.after.startswith(ONWARDS))


def _place(mention: Mention, clues: Clues) -> Period:
    placed = {order: _in_its_year(reading, mention, clues) for order, reading in mention.readings.items()}
    real = {order: found for order, found in placed.items() if found}
    real = {order: found for order, found in real.items() if order in clues.orders} or real
    if not real:
        return Period(Precision.IMPOSSIBLE)
    distance = {order: abs(days[0] - clues.near) for order, (days, _) in real.items()}
    real = {
        order: found
        for order, found in real.items()
        if distance[order] <= min(distance.values()) + _PLAUSIBLE
    }
    if mention.weekday is not None:
        real = {
            order: found for order, found in real.items() if found[0][0].weekday() == mention.weekday
        } or real
    if mention.shape.startswith("n/n/n") and "dmy" in real:
        real.pop("ymd", None)  # Outside East Asia, nobody writes 26/12/25 for a day in 2026.
    choices = {days for days, _ in real.values()}
    earliest, latest = min(days[0] for days in choices), max(days[1] for days in choices)
    assumed = max(real.values())[1]
    if mention.before.endswith(WEEK_OF):
        return Period(Precision.VAGUE, earliest, latest + timedelta(6), assumed)
    kind = (
        Precision.AMBIGUOUS
        if len(choices) > 1
        else Precision.VAGUE
        if mention.readings["mdy"].vague
        else Precision.EXACT
    )
    return Period(kind, earliest, latest, assumed)


def _in_its_year(reading: Reading, mention: Mention, clues: Clues) -> tuple[Days, str] | None:
    if reading.first.year or reading.last.year:
        return (days, "") if (days := to_date_range(reading)) else None
    centre = clues.after.year if clues.after else clues.year or clues.near.year
    years = {
        year: days
        for year in range(centre - 1, centre + 2)
        if 1 < year < 9999 and (days := to_date_range(reading, year))
    }
    if not years:
        return None
    by_weekday = [
        days for days in years.values() if days[0].weekday() == mention.weekday and not reading.vague
    ]
    later = [days for days in years.values() if clues.after and days[1] >= clues.after]
    if by_weekday:
        chosen, why = by_weekday[0], "from the weekday"
    elif NEXT_YEAR in mention.before + mention.after and (
        days := to_date_range(reading, clues.near.year + 1)
    ):
        chosen, why = days, f"the year after {clues.near_name}"
    elif later:
        chosen, why = later[0], f"the first after {clues.after}"
    elif clues.year in years:
        # An event of next year often announces in this one.
        early = years.get(clues.year - 1) if clues.near.year < clues.year else None
        ahead = early and early[1] >= clues.near - _RECENT
        chosen, why = early if early and ahead else years[clues.year], "from the heading"
    else:
        chosen = min(years.values(), key=lambda days: max(days[0] - clues.near, clues.near - days[1]))
        why = f"the nearest to {clues.near_name}"
    return chosen, f"year {chosen[1].year} assumed, {why}"
