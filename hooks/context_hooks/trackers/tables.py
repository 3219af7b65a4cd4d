"""Reads a table, or a file's front matter, into records."""

import re

from context_hooks.markdown import front_matter, inline
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import Table
from context_hooks.trackers.records import Field, Form, Record, RecordGroup, Role, group_of
from context_hooks.trackers.words import TrackerWords

_LONGEST_CAPTION = 80
_LONGEST_FORM = 100
"""A table with more rows is no single item."""


def spaced(key: str) -> str:
    """A key such as date_sent or dateSent, as words."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key)


def front_matter_fields(document: Document, words: TrackerWords) -> list[Field]:
    """The front matter's fields. They are read by line, so that broken YAML elsewhere does not hide them."""
    fields: list[Field] = []
    for number, line in enumerate(document.lines[1 : max(document.front - 1, 0)], 2):
        line = re.sub(r"(?:^|(?<=\s))#.*", "", line).strip()
        if found := re.match(front_matter.FIELD, line):
            value = inline.plain((found[2] or "").strip("\"'")).strip("[]")
            fields.append(Field(words.column(spaced(found[1])), value, number))
        elif fields and line.startswith("- "):
            fields[-1] = fields[-1]._replace(value=f"{fields[-1].value[:200]} {line[2:]}".strip())
    return fields


def front_matter_group(document: Document, words: TrackerWords) -> RecordGroup | None:
    """The note as one record."""
    fields = front_matter_fields(document, words)
    if not fields:
        return None
    title = next((section.title for section in document.sections[1:]), "")
    kinds = (field.value for field in fields if field.column.label.lower() in words.kind_keys)
    return group_of(Form.FIELDS, (*kinds, title), [Record((1, len(document.lines)), fields, title)])


def context_of(document: Document, table: Table) -> tuple[str, ...]:
    """The headings over a table, and then its caption."""
    start = table.header.line
    section = document.section_at(start)
    above = document.prose[max(section.first, start - 4) - 1 : start - 1]
    caption = next((line for line in reversed(above) if line.strip()), "")
    is_caption = len(caption) <= _LONGEST_CAPTION and not caption.startswith("#") and "|" not in caption
    return (*section.above, section.title, inline.plain(caption) if is_caption else "")


def as_rows(table: Table, context: tuple[str, ...], words: TrackerWords) -> RecordGroup:
    """A record for each row whose name is not struck out."""
    columns = [words.column(inline.plain(cell)) for cell in table.header.cells]
    name_at = next(
        (at for at, (_, role, is_guess) in enumerate(columns) if role == Role.NAME and not is_guess), 0
    )
    records = []
    for line, cells in table.rows:
        cells = [*cells, *[""] * (len(columns) - len(cells))]
        if cells and not inline.is_struck(cells[name_at]):
            fields = [
                Field(column, inline.plain(cell), line) for column, cell in zip(columns, cells, strict=False)
            ]
            records.append(Record((line, line), fields))
    return RecordGroup(Form.TABLE, table.header.line, context, columns, records)


def as_one_item(table: Table, context: tuple[str, ...], words: TrackerWords) -> RecordGroup | None:
    """The one record of a table that has a label and a value in each row, if it is such a table."""
    header = table.header.cells
    if not 2 <= len(header) <= 3 or len(table.rows) > _LONGEST_FORM:
        return None
    if any(words.column(inline.plain(cell)).is_tracker_field for cell in header[1:]):
        return None
    first, *fields = (
        Field(words.column(inline.plain(cells[0]).rstrip(":：")), inline.plain(cells[1]), line)
        for line, cells in (table.header, *table.rows)
        if len(cells) > 1
    )
    if not any(field.column.is_tracker_field for field in fields):
        return None
    if first.column.role == Role.STATUS and not words.status.state(first.value):
        return None  # A legend, or counts by status.
    if first.column.role != Role.UNKNOWN:
        fields.insert(0, first)
    return group_of(Form.FIELDS, context, [Record((first.line, fields[-1].line), fields, context[-2])])
