"""Decides which groups are trackers, and which of their records still wait for a result."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from context_hooks.dates import periods
from context_hooks.languages.lexicon import is_cjk, normal
from context_hooks.markdown.document import Document
from context_hooks.trackers import tables
from context_hooks.trackers.cells import Cells
from context_hooks.trackers.evidence import TrackerEvidence, gather_evidence
from context_hooks.trackers.headers import DATE_ROLES, SENT_ROLES
from context_hooks.trackers.records import Form, RecordGroup, Submission
from context_hooks.trackers.row_state import ODD, RowStateReader
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords


class Found(NamedTuple):
    trackers: int
    waiting: list[Submission]


def find(path: str, text: str, words: TrackerWords, configured: bool) -> Found:
    """In a configured file, a table with an announcement column needs no evidence."""
    if not configured and not words.prefilter.may_contain(text):
        return Found(0, [])
    trackers: list[bool] = []
    read: list[tuple[str, Submission]] = []

    def take(groups: Iterable[RecordGroup]) -> None:
        for group in groups:
            reader = _Reader(group, gather_evidence(group, path, words, configured))
            states = list(reader.submissions())
            trackers.append(reader.evidence.is_tracker(state for state, _ in states))
            read.extend(states)

    likely, rest = tables.groups(Document(text), words)
    take(likely)
    if configured or any(state == Status.SENT for state, _ in read):
        take(rest)
    return Found(sum(trackers), _once(read))


def _once(read: Sequence[tuple[str, Submission]]) -> list[Submission]:
    """An item that stands in two tables of a file counts once, and its result counts in either."""
    twins = defaultdict(list)
    for state, item in sorted(read, key=lambda pair: (not pair[1].dates, pair[1].line)):
        twins[normal(item.name)].append((state, item))
    waiting = []
    for same in twins.values():
        settled = {tuple(item.dates): item.table for state, item in same if state == Status.DECIDED}
        open_items = [item for state, item in same if state == Status.SENT]
        for item in open_items:
            first = open_items[0]
            repeats = item.table != first.table and (not item.dates or item.dates == first.dates)
            if not repeats and not (item.dates and settled.get(tuple(item.dates), item.table) != item.table):
                waiting.append(item)
    return sorted(waiting, key=lambda item: item.line)


class _Reader:
    """Reads the records of one group."""

    def __init__(self, group: RecordGroup, evidence: TrackerEvidence) -> None:
        self.group, self.evidence, self.words = group, evidence, evidence.words

    def submissions(self) -> Iterator[tuple[str, Submission]]:
        """The records that were sent or decided, each with which of the two."""
        evidence = self.evidence
        if not evidence.possible:
            return
        states = RowStateReader(self.group, evidence)
        rows = [(cells := Cells(record, evidence), states.of(cells)) for record in self.group.records]
        any_sent = any(state == Status.SENT for _, state in rows)
        for cells, state in rows:
            if state not in (Status.SENT, Status.WAITING, Status.DECIDED, ODD) or not (
                name := self._name(cells)
            ):
                continue
            if state == Status.DECIDED:
                yield Status.DECIDED, self._submission(name, cells)
            elif state != ODD and evidence.is_enough(any_sent, bool(cells.day_sent()), name):
                yield Status.SENT, self._submission(name, cells)
            elif state == ODD and evidence.complete and evidence.nouns >= 2:
                yield Status.SENT, self._submission(name, cells, states.odd_status(cells))

    def _submission(self, name: str, cells: Cells, odd_status: str = "") -> Submission:
        group, record, dates = self.group, cells.record, cells.announcements
        next_round = any(map(self.words.status.names_round, cells.texts("status", "result")))
        if next_round and dates[1:]:
            next_round, dates = False, dates[-1:]
        own_year = re.search(r"(?<!\d)20\d\d(?![\d./-])", name)
        telling = dates or cells.fields("status") or record.fields
        return Submission(
            name=name,
            line=telling[0].line if group.form == Form.FIELDS else record.span[0],
            span=record.span,
            table=group.line,
            lacks_column=group.form == Form.TABLE and not self.evidence.date_labels and not dates,
            dates=[field.value for field in dates],
            sent=cells.day_sent(),
            deadline=next(iter(cells.texts("deadline")), ""),
            year=int(own_year[0]) if own_year else self._year,
            orders=self._orders,
            next_round=next_round,
            odd_status=odd_status,
        )

    @cached_property
    def _year(self) -> int | None:
        """From the nearest heading that has one."""
        years = (re.findall(r"(?<!\d)20\d\d(?!\d)", heading) for heading in reversed(self.group.context))
        return next((int(found[-1]) for found in years if found), None)

    def _name(self, cells: Cells) -> str:
        """Empty for a placeholder, a total, or a line of a legend."""
        words, form, named = self.words, self.group.form, cells.fields("name")
        names: Iterable[str] = [field.value for field in named if re.search(r"\w", field.value)]
        if form == Form.TABLE and not named:
            worded = (text for text in cells.texts("") if re.search(r"[^\W\d]", text))
            names = filterfalse(words.is_only_date, worded)
        name = cells.record.name if form == Form.LIST else next(iter(names), cells.record.name)
        if form == Form.FIELDS:
            name = name or self.evidence.path.rpartition("/")[2]
        if form == Form.LIST and (words.status.is_alone(name) or words.is_only_date(name)):
            return ""
        if name.isdigit():
            name = f"{named[0].label if named else 'item'} {name}"
        return "" if words.is_placeholder(name) else name

    @cached_property
    def _orders(self) -> list[str]:
        fields = [field for record in self.group.records for field in record.fields]
        dated = (
            field.value for field in fields if field.role in (*DATE_ROLES, *SENT_ROLES, "deadline", "result")
        )
        unsure = {text for text in dated if re.search(r"(?<![\d./-])\d\d?[-./] ?\d", text)}
        orders = periods.possible_orders(self.words.grammar, unsure)
        around = [*self.group.labels, *(field.value for field in fields if field.role == "status")]
        return periods.month_first(orders) if any(map(is_cjk, around)) else orders
