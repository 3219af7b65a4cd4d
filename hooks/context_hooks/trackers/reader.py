"""Reads one file: every record and every watched line, each with the decision on it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from context_hooks.base.findings import Decision
from context_hooks.base.text import Span, clip, line_numbers, nearest
from context_hooks.dates.grammar import ORDERS
from context_hooks.languages.lexicon import normal
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, Section
from context_hooks.markdown.tables import Table, tables
from context_hooks.trackers import lists
from context_hooks.trackers.classify import Outcome, classify
from context_hooks.trackers.declarations import read_declarations
from context_hooks.trackers.facts import GroupFacts, RowFacts
from context_hooks.trackers.records import (
    LONGEST_CELL,
    SENT_ROLES,
    TRACKER_ROLES,
    Field,
    Form,
    Problem,
    RecordGroup,
    Role,
    Submission,
)
from context_hooks.trackers.tables import as_one_item, as_rows, context_of, front_matter_group
from context_hooks.trackers.words import TrackerWords


class Reading(NamedTuple):
    span: Span
    decision: Decision
    submission: Submission | None
    """None for what was never sent."""
    group: GroupFacts | None = None
    """None for a line with a `watch` mark."""

    @property
    def form(self) -> Form | None:
        return self.group.group.form if self.group else None

    @property
    def waits(self) -> bool:
        """Whether it gets a verdict. An unknown status does so only where its owner declared the tracker."""
        if self.decision.outcome == Outcome.NOT_UNDERSTOOD:
            return bool(self.group and self.group.declared_by)
        return self.decision.outcome == Outcome.ITEM


class FileReader:
    """Reads the sections of a file as they are asked for, and none of them twice."""

    def __init__(self, path: str, document: Document, words: TrackerWords, configured: bool) -> None:
        """`configured` says that the config names the file."""
        self._path, self._document, self._words, self._configured = path, document, words, configured
        self.declarations = read_declarations(document, words)
        self._tables: dict[int, list[Table]] = defaultdict(list)
        for table in tables(document.prose):
            self._tables[document.section_at(table.header.line).first].append(table)
        self._groups_at: dict[int, list[GroupFacts]] = {}
        self.readings_of = cache(self._decide)

    @cached_property
    def groups(self) -> list[GroupFacts]:
        body = [group for section in self._document.sections for group in self.groups_in(section)]
        return [self.note, *body] if self.note else body

    @cached_property
    def note(self) -> GroupFacts | None:
        """The front matter, as one record. Its result may stand in the text, on a line of its own."""
        note = front_matter_group(self._document, self._words)
        if not note or not any(column.role in TRACKER_ROLES for column in note.columns):
            return None
        for section in self._document.sections:
            for group in self.groups_in(section):
                roles = {column.role for column in group.group.columns}
                if group.group.form == Form.FIELDS and roles & TRACKER_ROLES == {Role.RESULT}:
                    note.records[0].fields.extend(group.rows[0].fields(Role.RESULT))
        return self._facts(note)

    def groups_in(self, section: Section) -> list[GroupFacts]:
        """The tables, lists and runs of fields that stand directly under one heading."""
        if not section.blocks:
            return []
        if section.first not in self._groups_at:
            self._groups_at[section.first] = list(map(self._facts, self._read(section)))
        return self._groups_at[section.first]

    def _read(self, section: Section) -> Iterator[RecordGroup]:
        document, marked = self._document, self.declarations.trackers
        lines = {
            n: document.prose[n - 1] for n in range(section.blocks[0].first, section.blocks[-1].last + 1)
        }
        for table in self._tables[section.first]:
            context, start = context_of(document, table), table.header.line
            one_item = None if start in marked else as_one_item(table, context, self._words)
            yield one_item or as_rows(table, context, self._words_at(start))
            for row in (table.header, *table.rows):
                lines.pop(row.line, None)
        start = next((line for line in marked if line in lines), 0)
        yield from lists.groups(lines.items(), section, self._words_at(start))

    def _words_at(self, line: int) -> TrackerWords:
        """The words for the table or list that starts at a line, with the columns that its mark names."""
        declaration = self.declarations.trackers.get(line)
        return self._words.with_columns(declaration.columns) if declaration else self._words

    def _facts(self, group: RecordGroup) -> GroupFacts:
        if group.line in self.declarations.trackers:
            return GroupFacts(group, self._path, self._words_at(group.line), "a tracker mark")
        facts = GroupFacts(group, self._path, self._words)
        if self._configured and facts.has_tracker_shape and not facts.legend:
            return GroupFacts(group, self._path, self._words, "the config")
        return facts

    @property
    def readings(self) -> list[Reading]:
        """A `watch` mark has the last word on its record, unless that has a result."""
        watches = self.declarations.watches
        found = [self._watched(line, day) for line, day in watches.items()]
        for reading in (reading for group in self.groups for reading in self.readings_of(group)):
            has_mark = watches.keys() & line_numbers([reading.span])
            if reading.decision.outcome == Outcome.DECIDED or not has_mark:
                found.append(reading)
        return found

    def _watched(self, line: int, day: str) -> Reading:
        text = re.sub(
            rf"^[\s>#]*(?:{inline.LIST_MARKER})?", "", self._document.prose[line - 1][:LONGEST_CELL]
        )
        name = clip(inline.plain(text).strip("| "), 60) or f"line {line}"
        item = Submission(name, line, (line, line), line, [day], ORDERS, is_watched=True)
        return Reading(
            (line, line), Decision("watched", Outcome.ITEM, "a watch mark gives its day", [day]), item
        )

    def _decide(self, group: GroupFacts) -> list[Reading]:
        declaration = self.declarations.trackers.get(group.group.line)
        readings = []
        for row in group.rows:
            decision, item = classify(row), None
            if decision.outcome not in (Outcome.NONE, Outcome.UNSENT):
                item = submission_of(row, row.announcements)._replace(
                    is_understood=decision.outcome != Outcome.NOT_UNDERSTOOD,
                    max_wait=declaration.max_wait if declaration else None,
                )
            readings.append(Reading(row.record.span, decision, item, group))
        return readings

    def is_tracker(self, group: GroupFacts) -> bool:
        """Whether a group is declared, has an item that is open, or plainly had one."""
        outcomes = {reading.decision.outcome for reading in self.readings_of(group)}
        if group.declared_by or outcomes & {Outcome.ITEM, Outcome.NOT_UNDERSTOOD}:
            return True
        return Outcome.DECIDED in outcomes and bool(group.any_sent and group.sign)

    @property
    def problems(self) -> Iterator[Problem]:
        """What is wrong with the file's marks."""
        yield from self.declarations.problems
        groups = {facts.group.line: facts.group for facts in self.groups}
        for start, (line, columns, _) in self.declarations.trackers.items():
            if start not in groups:
                yield Problem("no-tracker", line, "no table or list stands below this tracker mark")
                continue
            labels = groups[start].labels
            for role, label in columns.items():
                if labels and normal(label) not in map(normal, labels):
                    message = f"{role}={label} names no column of this tracker; {nearest(label, labels)}"
                    yield Problem("no-tracker", line, message)


def submission_of(row: RowFacts, dates: list[Field]) -> Submission:
    """The item that a record is, with the fields that say when it comes due."""
    group = row.group.group
    next_round = any(
        row.group.words.status.phrases(text, "round") for text in row.texts(Role.STATUS, Role.RESULT)
    )
    if next_round and len(dates) > 1 and dates[0].column.role != Role.WATCHED:
        next_round, dates = False, dates[-1:]
    years = re.findall(r"(?<!\d)20\d\d(?![\d./-])", row.name)[:1]
    years += re.findall(r"(?<!\d)20\d\d(?!\d)", " ".join(group.context))[-1:]
    main_fields = dates or row.fields(Role.STATUS) or row.record.fields
    return Submission(
        name=row.name,
        line=main_fields[0].line if group.form == Form.FIELDS else row.record.span[0],
        span=row.record.span,
        table=group.line,
        dates=[field.value for field in dates],
        orders=row.group.orders,
        sent=row.day_among(*SENT_ROLES),
        deadline=next(iter(row.texts(Role.DEADLINE)), ""),
        year=int(years[0]) if years else None,
        lacks_column=group.form == Form.TABLE and not row.group.date_columns and not dates,
        next_round=next_round,
        status=row.unknown_status or next(iter(row.texts(Role.STATUS)), ""),
    )
