"""Reads a file: every record and every telling line, each with the decision on it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from context_hooks.base.reasons import Decision, decide
from context_hooks.base.text import Span, clip, line_numbers, nearest
from context_hooks.dates import periods
from context_hooks.dates.grammar import ORDERS
from context_hooks.languages.lexicon import is_cjk, normal
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document
from context_hooks.trackers import tables
from context_hooks.trackers.declarations import read_declarations
from context_hooks.trackers.evidence import GroupEvidence, RecordEvidence
from context_hooks.trackers.headers import DATE_ROLES, SENT_ROLES, TELLING_ROLES
from context_hooks.trackers.prefilter import Candidates
from context_hooks.trackers.reasons import RECORD_REASONS, Outcome
from context_hooks.trackers.records import LONGEST_CELL, PARTS, Form, Problem, RecordGroup, Submission
from context_hooks.trackers.sentences import LINE_REASONS, LineEvidence
from context_hooks.trackers.words import TrackerWords

_SIGNS = {*TELLING_ROLES, *DATE_ROLES, *SENT_ROLES}
_ITEMS = (Outcome.ITEM, Outcome.NOT_UNDERSTOOD, Outcome.DECIDED, Outcome.LIKELY)


class Reading(NamedTuple):
    span: Span
    decision: Decision
    submission: Submission | None
    """Of what was sent, or is likely to have been."""
    group: GroupEvidence | None = None


class FileReader:
    def __init__(
        self,
        path: str,
        document: Document,
        words: TrackerWords,
        configured: bool,
        candidates: Candidates | None = None,
    ) -> None:
        """`configured` says that the config names the file.

        With `candidates`, the rest of the file is passed over.
        """
        self._path, self._document, self._words = path, document, words
        self._configured, self._candidates = configured, candidates
        self._tables: dict[tuple[int, int], list[Reading]] = {}
        """The tables that were read whole, by their first line and their number of rows."""
        self.declarations = read_declarations(document, words)
        self._declared_words = {
            line: words.with_columns(declaration.columns)
            for line, declaration in self.declarations.trackers.items()
        }

    def widened(self, telling: set[int]) -> "FileReader":
        """A reader of every table and list, which does not decide a table twice."""
        other = FileReader(
            self._path, self._document, self._words, self._configured, Candidates(telling, None)
        )
        other._tables = self._tables
        return other

    @cached_property
    def groups(self) -> list[GroupEvidence]:
        found = tables.groups(
            self._document,
            self._words,
            self._declared_words,
            self._candidates.all if self._candidates else None,
        )
        return [self._evidence(group) for group in found]

    def _evidence(self, group: RecordGroup) -> GroupEvidence:
        if words := self._declared_words.get(group.line):
            return GroupEvidence(group, self._path, words, "a tracker mark")
        evidence = GroupEvidence(group, self._path, self._words, "")
        # A configured file may hold other tables and lists too, which have no field of a tracker.
        roles = {
            *evidence.roles.values(),
            *(field.role for record in group.records for field in record.fields),
        }
        is_tracker = not roles.isdisjoint(TELLING_ROLES) or (
            group.form == Form.TABLE and evidence.heading_status
        )
        if self._configured and is_tracker and not evidence.legend:
            evidence.declared_by = "the config"
        return evidence

    @cached_property
    def problems(self) -> list[Problem]:
        found = list(self.declarations.problems)
        groups = {each.group.line: each.group for each in self.groups}
        for start, declaration in self.declarations.trackers.items():
            if start not in groups:
                found.append(
                    Problem("no-tracker", declaration.line, "no table or list stands below this tracker mark")
                )
                continue
            labels = groups[start].labels
            for role, label in declaration.columns.items():
                if normal(label) not in map(normal, labels) and (labels or groups[start].form == Form.TABLE):
                    message = f"{role}={label} names no column of this tracker; {nearest(label, labels)}"
                    found.append(Problem("no-tracker", declaration.line, message))
        return found

    @cached_property
    def readings(self) -> list[Reading]:
        """A `watch` mark has the last word on its line, then a record, and then the line's own words."""
        watched = list(self._watched_lines())
        records = [
            reading
            for group in self.groups
            for reading in self._records(group)
            if reading.decision.outcome == Outcome.DECIDED
            or self.declarations.watches.keys().isdisjoint(line_numbers([reading.span]))
        ]
        settled = (
            each.span
            for each in records
            if each.decision.reason not in ("no-sign-of-submissions", "other-subject")
        )
        taken = line_numbers(settled) | self.declarations.watches.keys()
        return [*watched, *self._sentences(taken), *records]

    def _plain(self, line: int) -> str:
        text = re.sub(
            rf"^[\s>#]*(?:{inline.LIST_MARKER})?", "", self._document.prose[line - 1][:LONGEST_CELL]
        )
        return inline.plain(inline.without(text, inline.code_spans(text), " "))

    def _of_line(self, line: int, date: str, sent: str = "") -> Submission:
        name = clip(self._plain(line).strip("| "), 60) or f"line {line}"
        return Submission(
            name, line, (line, line), line, False, [date] if date else [], sent, "", None, ORDERS, False
        )

    def _watched_lines(self) -> Iterator[Reading]:
        for line, day in self.declarations.watches.items():
            decision = Decision("watched", Outcome.ITEM, "a watch mark gives its day", [day])
            yield Reading((line, line), decision, self._of_line(line, day)._replace(is_watched=True))

    def _sentences(self, taken: set[int]) -> Iterator[Reading]:
        document = self._document
        numbers = sorted(self._candidates.telling) if self._candidates else range(1, len(document.lines) + 1)
        for line in (line for line in numbers if line not in taken):
            evidence = LineEvidence(self._plain(line), document.section_at(line).title, self._words)
            decision = decide(LINE_REASONS, evidence)
            if decision.outcome == Outcome.ITEM:
                parts = (part for part in re.split(PARTS, evidence.text) if self._words.is_day_sent(part))
                yield Reading(
                    (line, line), decision, self._of_line(line, evidence.announced, next(parts, ""))
                )
            elif decision.outcome == Outcome.LIKELY:
                yield Reading((line, line), decision, self._of_line(line, evidence.announced, evidence.date))
            else:
                yield Reading((line, line), decision, None)

    def _worth_deciding(self, group: GroupEvidence) -> list[RecordEvidence]:
        """On the first pass, the records that have a sign of their own, or a field that the group makes
        one.
        """
        wanted, records = self._candidates and self._candidates.all, group.group.records
        if not wanted or group.declared_by or group.heading_status or group.waiting_heading:
            return group.records
        is_about = group.date_labels or group.noun or group.weak_nouns
        worth = [
            not wanted.isdisjoint(range(record.span[0], record.span[1] + 1))
            or (is_about and any(field.role.rstrip("?") in _SIGNS for field in record.fields))
            for record in records
        ]
        return list(compress(group.records, worth)) if any(worth) else []

    def _records(self, group: GroupEvidence) -> list[Reading]:
        key, is_table = (group.group.line, len(group.group.records)), group.group.form == Form.TABLE
        readings = (is_table and self._tables.get(key)) or list(self._decided(group))
        if is_table and len(readings) == key[1]:
            self._tables[key] = readings
        return readings

    def _decided(self, group: GroupEvidence) -> Iterator[Reading]:
        orders = None
        declaration = self.declarations.trackers.get(group.group.line)
        for evidence in self._worth_deciding(group):
            decision, submission = decide(RECORD_REASONS, evidence), None
            if decision.outcome in _ITEMS:
                orders = orders or _orders(group)
                submission = _submission(evidence, orders)._replace(
                    is_understood=decision.outcome != Outcome.NOT_UNDERSTOOD,
                    max_wait=declaration.max_wait if declaration else None,
                )
            yield Reading(evidence.record.span, decision, submission, group)


def _submission(evidence: RecordEvidence, orders: list[str]) -> Submission:
    cells, record, group = evidence.cells, evidence.record, evidence.group.group
    dates = cells.announcements
    next_round = any(map(evidence.group.words.status.names_round, cells.texts("status", "result")))
    if next_round and dates[1:]:
        next_round, dates = False, dates[-1:]
    in_name = re.findall(r"(?<!\d)20\d\d(?![\d./-])", evidence.name)[:1]
    in_headings = re.findall(r"(?<!\d)20\d\d(?!\d)", " ".join(group.context))[-1:]
    telling = dates or cells.fields("status") or record.fields
    return Submission(
        name=evidence.name,
        line=telling[0].line if group.form == Form.FIELDS else record.span[0],
        span=record.span,
        table=group.line,
        lacks_column=group.form == Form.TABLE and not evidence.group.date_labels and not dates,
        dates=[field.value for field in dates],
        sent=cells.day_sent(),
        deadline=next(iter(cells.texts("deadline")), ""),
        year=next(map(int, in_name + in_headings), None),
        orders=orders,
        next_round=next_round,
        status=evidence.unknown_status or next(iter(cells.texts("status")), ""),
    )


def _orders(group: GroupEvidence) -> list[str]:
    """The orders of day and month that all of a group's dates allow."""
    fields = [field for record in group.group.records for field in record.fields]
    dated = (
        field.value for field in fields if field.role in (*DATE_ROLES, *SENT_ROLES, "deadline", "result")
    )
    unsure = {text for text in dated if re.search(r"(?<![\d./-])\d\d?[-./] ?\d", text)}
    orders = periods.possible_orders(group.words.grammar, unsure)
    around = [*group.group.labels, *(field.value for field in fields if field.role == "status")]
    return periods.month_first(orders) if any(map(is_cjk, around)) else orders
