"""Finds the lines that could make a table or a list a tracker, without parsing the file.

In a tracker that nobody declared, a record says that it was sent, or a field has the label of a day sent,
or a record waits beside the label of an announcement. Each test here is a looser form of one that the
classifier makes, so this only saves work.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from context_hooks.languages.phrase_finder import SearchText
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import Row, Table, tables
from context_hooks.trackers import lists
from context_hooks.trackers.records import DATE_ROLES, SENT_ROLES, TRACKER_ROLES, Field, Role
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.tables import front_matter_fields, spaced
from context_hooks.trackers.words import TrackerWords

_NEARBY_LINES = 40


def sign_lines(document: Document, words: TrackerWords) -> set[int]:
    """The lines that may say that a record was sent, or label the announcement for which one waits."""
    known, key = _signs_by_hash(words), hash(document.text)
    if key not in known:
        known[key] = _search(document, words)
    return known[key]


@cache
def _signs_by_hash(words: TrackerWords) -> dict[int, set[int]]:
    """What was found in each text. Backups and installed skills hold many copies of one file."""
    return {}


def _search(document: Document, words: TrackerWords) -> set[int]:
    lines, front = document.lines, document.front
    text = SearchText([*map(spaced, lines[:front]), *lines[front:]])
    sent = words.sent_phrases.lines_in(text)
    if "[x]" in document.text or "[X]" in document.text:
        sent.update(n for n in words.sending_phrases.lines_in(text) if "[x]" in lines[n - 1].lower())
    waiting = words.waiting_phrases.lines_in(text)
    if not sent and not waiting:
        return set()
    if waiting:  # Whatever passed a round and waits for the next was sent.
        sent |= waiting & words.round_phrases.lines_in(text)
    reader = _LineReader(document, words)
    signs = {number for number in sorted(sent) if reader.may_say(Status.SENT, number)}
    if any(reader.may_say(Status.WAITING, number) for number in waiting):
        signs.update(filter(reader.may_label_announcement, words.announcement_phrases.lines_in(text)))
    return signs.union(map(reader.start_of, signs))


class _LineReader:
    """Reads single lines, each as if it were prose."""

    def __init__(self, document: Document, words: TrackerWords) -> None:
        self._document, self._lines, self._words = document, document.lines, words
        self._line = lru_cache(4 * _NEARBY_LINES)(self._read_line)

    def start_of(self, number: int) -> int:
        """A row's header, or any other line itself. An underline can put a row in a section of its own."""
        in_table = self._row(number)
        return in_table[0].header.line if in_table else number

    def may_label_announcement(self, number: int) -> bool:
        return any(
            column.role in DATE_ROLES and (not column.is_guess or self._words.has_date(value))
            for column, value, _ in self._fields(number)
        )

    def may_say(self, status: Status, number: int) -> bool:
        """Whether a line may give a status to some record."""
        fields, words = self._fields(number), self._words
        if any(self._gives(status, field) for field in fields):
            return True
        if number < self._document.front:  # The kind of a note stands for its heading.
            return any(words.status.of_heading(field.value) == status for field in fields)
        if self._row(number):
            return False
        if self._lines[number - 1].lstrip("> \t").startswith("|"):
            return True  # It may be a row once comments and code are taken away.
        line = self._line(number)
        if line is None:
            return False
        if not line.marker or self._lines[number - 1].startswith("#"):
            return words.status.of_heading(line.text) == status
        if self._may_head_records(line) and words.status.of_heading(lists.name_in(line.text)) == status:
            return True
        if not self._may_be_record(number):
            return False
        fields = lists.own_words(line, words)[1] + lists.fields_for_parent(line, words)
        return any(self._gives(status, field) for field in fields)

    def _gives(self, status: Status, field: Field) -> bool:
        if field.column.role in (Role.STATUS, Role.RESULT):
            return self._words.status.state(field.value, ticked=status == Status.SENT) == status
        return field.column.role in SENT_ROLES

    def _may_head_records(self, bullet: lists.Line) -> bool:
        """Whether records may be nested in a bullet, or follow it in a table or with another marker."""
        below = range(bullet.number + 1, len(self._lines) + 1)
        following = next(filter(None, map(self._line, below)), None)
        if following is None or self._is_heading(following.number):
            return False
        if self._row(following.number):
            return True
        if not following.marker:
            return following.depth > bullet.depth or following.number == bullet.number + 1
        if following.depth > bullet.depth:
            return self._may_be_record(bullet.number)
        return following.depth == bullet.depth and following.marker != bullet.marker

    def _may_be_record(self, number: int) -> bool:
        """Whether the outermost bullet around a line holds a tracker's field or an announcement."""
        above = range(number, max(number - _NEARBY_LINES, 0), -1)
        below = range(number + 1, min(number + _NEARBY_LINES, len(self._lines) + 1))
        first = next(filter(self._starts_item, above), above.stop + 1)
        end = next(filter(self._starts_item, below), below.stop)
        if end - first >= _NEARBY_LINES:
            return True
        return any(map(self._has_tracker_field, filter(None, map(self._line, range(first, end)))))

    def _has_tracker_field(self, line: lists.Line) -> bool:
        if any(field.column.role in TRACKER_ROLES for field in line.fields):
            return True
        return any(map(self._words.announced, [line.text, *(field.value for field in line.fields)]))

    def _is_heading(self, number: int) -> bool:
        return bool(re.match("#{1,6} ", self._lines[number - 1]))

    def _starts_item(self, number: int) -> bool:
        """Whether a line is a heading or a bullet with no indentation."""
        if self._is_heading(number):
            return True
        if self._lines[number - 1].startswith(" ") or self._row(number):
            return False
        line = self._line(number)
        return bool(line and line.marker and not line.depth)

    def _read_line(self, number: int) -> lists.Line | None:
        source = inline.without_comments(self._lines[number - 1])
        return lists.read_line(number, source.lstrip("# ") if source.startswith("#") else source, self._words)

    def _fields(self, number: int) -> list[Field]:
        """The labelled values on a line. All of the front matter counts as one line."""
        if number < self._document.front:
            return self._front_matter
        if in_table := self._row(number):
            return list(self._cells(*in_table))
        source = self._lines[number - 1]
        line = self._line(number) if ":" in source or "：" in source else None
        return line.fields if line else []

    @cached_property
    def _front_matter(self) -> list[Field]:
        return front_matter_fields(self._document, self._words)

    def _row(self, number: int) -> tuple[Table, Row] | None:
        return self._rows.get(number) if "|" in self._lines[number - 1] else None

    @cached_property
    def _rows(self) -> dict[int, tuple[Table, Row]]:
        found = tables(self._lines)
        return {row.line: (table, row) for table in found for row in (table.header, *table.rows)}

    def _cells(self, table: Table, row: Row) -> Iterator[Field]:
        """A row's cells under their headers, and as a label with its value. A header stands for all rows."""
        columns = [self._words.column(inline.plain(cell)) for cell in table.header.cells]
        for line, cells in [row, *table.rows] if row is table.header else [row]:
            for column, cell in zip(columns, cells, strict=False):
                if column.role in TRACKER_ROLES:
                    yield Field(column, inline.plain(cell), line)
        if len(columns) <= 3 and len(row.cells) > 1:
            label, value = map(inline.plain, row.cells[:2])
            yield Field(self._words.column(label.rstrip(":：")), value, row.line)
