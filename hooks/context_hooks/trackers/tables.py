"""Reads a file's front matter and tables into records, and hands the remaining lines to `lists`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping

from context_hooks.markdown import front_matter, inline, tables
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import Table
from context_hooks.trackers import lists
from context_hooks.trackers.headers import DATE_ROLES, SENT_ROLES, TELLING_ROLES
from context_hooks.trackers.prefilter import NEARBY_LINES
from context_hooks.trackers.records import Field, Form, Record, RecordGroup, group_of
from context_hooks.trackers.words import TrackerWords

_LONGEST_CAPTION = 80
_LONGEST_FORM = 100
"""A table with more rows is no single item, and with no known header only its wanted rows are read."""


def groups(
    document: Document,
    words: TrackerWords,
    declared: Mapping[int, TrackerWords],
    wanted: Collection[int] | None,
) -> list[RecordGroup]:
    """A file's groups of records. `declared` has the words of each declared table or list, by its first line.

    With `wanted` lines, only the tables and sections that hold one, or stand under one, are read.
    """
    notes = list(_front_matter(document, words))
    if any(field.role in TELLING_ROLES for note in notes for field in note.records[0].fields):
        wanted = None
    ordered = sorted({*wanted, *declared}) if wanted is not None else []

    def is_wanted(first: int, last: int) -> bool:
        return wanted is None or bisect_left(ordered, first) < bisect_right(ordered, last)

    lines, body = list(document.prose), []
    for table in tables.tables(document.prose):
        start = table.header.line
        headings = (each.first for each in document.headings_over(start)[-2:] or [document.section_at(start)])
        is_headed = is_wanted(start - 3, start) or any(is_wanted(n, n) for n in headings)
        if is_headed or is_wanted(start, table.rows[-1].line if table.rows else start):
            context, own, read = _context(document, lines, table), declared.get(start), table
            if not is_headed and table.rows[_LONGEST_FORM:] and not any(map(words.role, table.header.cells)):
                read = table._replace(rows=[row for row in table.rows if is_wanted(row.line, row.line)])
            is_form = not own and not table.rows[_LONGEST_FORM:]
            body.append(
                (is_form and _key_values(table, context, words)) or _rows(read, context, own or words)
            )
        for row in (table.header, *table.rows):
            lines[row.line - 1] = ""
    for section in document.sections:
        if section.blocks and is_wanted(section.first, section.blocks[-1].last):
            numbers = (n for block in section.blocks for n in range(block.first, block.last + 1))
            is_whole = is_wanted(section.first, section.first) or any(
                block.first in declared for block in section.blocks
            )
            own_lines = [
                (n, lines[n - 1])
                for n in numbers
                if is_whole or is_wanted(n - NEARBY_LINES, n + NEARBY_LINES)
            ]
            own = next((declared[block.first] for block in section.blocks if block.first in declared), None)
            body += lists.groups(own_lines, section, own or words)
    for note in notes:
        note.records[0].fields.extend(_lone_results(body))
    return [*notes, *body]


def _lone_results(body: list[RecordGroup]) -> Iterator[Field]:
    """A note that is one item may have its result in its text."""
    for fields in (group.records[0].fields for group in body if group.form == Form.FIELDS):
        if TELLING_ROLES.intersection(field.role for field in fields) == {"result"}:
            yield from (field for field in fields if field.role == "result")


def _context(document: Document, lines: list[str], table: Table) -> tuple[str, ...]:
    """The headings over a table, and its caption."""
    start = table.header.line
    section = document.section_at(start)
    above = lines[max(section.first, start - 4) - 1 : start - 1]
    caption = next((line for line in reversed(above) if line.strip()), "")
    is_caption = len(caption) <= _LONGEST_CAPTION and not caption.startswith("#")
    return (*section.above, section.title, inline.plain(caption) if is_caption else "")


def _front_matter(document: Document, words: TrackerWords) -> Iterator[RecordGroup]:
    """Read by line, so that a note with broken YAML elsewhere is still watched."""
    fields: list[Field] = []
    for number, line in enumerate(document.lines[1 : max(document.front - 1, 0)], 2):
        line = re.sub(r"(?:^|(?<=\s))#.*", "", line).strip()
        if found := re.match(front_matter.FIELD, line):
            label, value = found[1].replace("_", " "), found[2] or ""
            label = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
            fields.append(
                Field(words.role(label), label, inline.plain(value.strip("\"'")).strip("[]"), number)
            )
        elif fields and line.startswith("- "):
            fields[-1] = fields[-1]._replace(value=f"{fields[-1].value[:200]} {line[2:]}".strip())
    if fields:
        title = next((section.title for section in document.sections[1:]), "")
        kinds = (field.value for field in fields if field.label.lower() in words.kind_keys)
        yield group_of(Form.FIELDS, (*kinds, title), [Record((1, len(document.lines)), fields, title)])


def _key_values(table: Table, context: tuple[str, ...], words: TrackerWords) -> RecordGroup | None:
    """One item, written down the table."""
    header = [words.role(inline.plain(cell)) for cell in table.header.cells]
    if not 2 <= len(header) <= 3 or TELLING_ROLES.intersection(header[1:]):
        return None
    fields = []
    for line, cells in (row for row in (table.header, *table.rows) if len(row.cells) > 1):
        label = inline.plain(cells[0]).rstrip(":：")
        fields.append(Field(words.role(label), label, inline.plain(cells[1]), line))
    if not any(field.role in TELLING_ROLES for field in fields[1:]):
        return None
    if header[0] == "status" and not words.status.state(fields[0].value):
        return None  # A legend, or counts by status.
    own = fields if header[0] in TELLING_ROLES or words.topics.kinds(fields[0].label) else fields[1:]
    return group_of(Form.FIELDS, context, [Record((table.header.line, fields[-1].line), own, context[-2])])


def _rows(table: Table, context: tuple[str, ...], words: TrackerWords) -> RecordGroup:
    labels = [inline.plain(cell) for cell in table.header.cells]
    roles = [words.role(label) for label in labels]
    records = []
    for line, cells in table.rows:
        cells = [*cells, *[""] * (len(labels) - len(cells))]
        names = [cell for role, cell in zip(roles, cells, strict=False) if role == "name"] or cells[:1]
        if names and not inline.is_struck(names[0]):
            columns = zip(roles, labels, cells, strict=False)
            fields = [Field(role, label, inline.plain(cell), line) for role, label, cell in columns]
            records.append(Record((line, line), fields))
    if any(role.rstrip("?") in DATE_ROLES for role in roles):
        has_status = any(role.startswith("status") for role in roles)
        for record in records:
            record.fields[1:] = (
                part for each in record.fields[1:] for part in _refined(each, has_status, words)
            )
    return RecordGroup(Form.TABLE, table.header.line, context, labels, records)


def _refined(field: Field, has_status: bool, words: TrackerWords) -> list[Field]:
    """A cell that says more than its header: a status under "My entry", or both of "Deadline / Results"."""
    if not has_status and field.role in ("", "name", "name?") and words.status.is_plain(field.value):
        return [field._replace(role="status")]
    first, slash, _ = field.label.partition("/")
    if slash and field.role in DATE_ROLES and words.role(first) in ("deadline", *SENT_ROLES):
        earlier, _, later = field.value.rpartition(" / ")
        return [Field(words.role(first), first, earlier, field.line), field._replace(value=later)]
    return [field]
