"""Finds the lines that could make a table or a list a tracker, without parsing the file.

Each test here is a looser form of one that the classifier makes, so this only saves work.
"""

import re

from context_hooks.markdown import inline
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import Row, Table, tables
from context_hooks.trackers import lists
from context_hooks.trackers.records import DATE_ROLES, SENT_ROLES, TRACKER_ROLES, Role
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords

_OUT = (Status.SENT, Status.WAITING)


def sign_lines(document: Document, words: TrackerWords) -> set[int]:
    """The lines that may say that a record was sent, or waits."""
    numbers = words.signs.lines_in(document.lines)
    if "[x]" in document.text or "[X]" in document.text:
        numbers |= words.sendings.lines_in([line if "[x]" in line.lower() else "" for line in document.lines])
    rows = {}
    if any("|" in document.lines[number - 1] for number in numbers):
        rows = {
            row.line: (table, row) for table in tables(document.lines) for row in (table.header, *table.rows)
        }
    return {
        number
        for number in numbers
        if (_is_sign_in_table(*rows[number], words) if number in rows else _is_sign(document, number, words))
    }


def _is_sign_in_table(table: Table, row: Row, words: TrackerWords) -> bool:
    roles = [words.column(inline.plain(cell)).role for cell in table.header.cells]
    if any(role in (*DATE_ROLES, *SENT_ROLES) for role in roles):
        return True
    cells = [inline.plain(cell) for cell in row.cells]
    if cells and len(roles) <= 3 and words.column(cells[0].rstrip(":：")).role in TRACKER_ROLES:
        return True
    statuses = (cell for role, cell in zip(roles, cells, strict=False) if role in (Role.STATUS, Role.RESULT))
    return any(words.status.state(cell) == Status.SENT for cell in statuses)


def _is_sign(document: Document, number: int, words: TrackerWords) -> bool:
    source = inline.without_comments(document.lines[number - 1])
    if number < document.front or source.lstrip("> ").startswith("|"):
        return True
    line = lists.read_line(number, source.lstrip("# "), words)
    if line is None:
        return False
    if any(field.column.role in TRACKER_ROLES for field in line.fields):
        return True
    is_bullet = line.marker and not source.startswith("#")
    if words.status.of_heading(lists.name_in(line.text) if is_bullet else line.text) in _OUT:
        return True
    if not is_bullet:
        return False
    # A bullet's own status needs a date on its line, or a field above or below it.
    if _may_have_fields(document.lines, number):
        return words.status.opens(line.text) or bool(lists.own_words(line, words)[1])
    return bool(words.announced(line.text))


def _may_have_fields(lines: list[str], number: int) -> bool:
    """Whether a bullet is indented, has an inline field, or is followed by more than the next bullet."""
    following = next(filter(str.strip, lines[number : number + 3]), "#")
    is_alone = re.match(rf"#|{inline.LIST_MARKER}", following) and not lines[number - 1].startswith(
        (" ", "\t", ">")
    )
    return not is_alone or "::" in lines[number - 1]
