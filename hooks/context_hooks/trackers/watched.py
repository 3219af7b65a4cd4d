"""Reads the date fields that the config names. They need no status word, and so work in any language."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from context_hooks.base.errors import InputError
from context_hooks.base.findings import Decision
from context_hooks.base.text import BOM, split_lines
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import Row, Table
from context_hooks.trackers.classify import Outcome
from context_hooks.trackers.facts import GroupFacts, RowFacts
from context_hooks.trackers.reader import FileReader, Reading, submission_of
from context_hooks.trackers.records import SHEETS, Role, field_key
from context_hooks.trackers.tables import as_rows
from context_hooks.trackers.words import TrackerWords


class WatchedFields:
    """The records of one file that have one of the named fields."""

    def __init__(self, path: str, document: Document, words: TrackerWords, names: Sequence[str]) -> None:
        words = words.watching(names)
        if path.lower().endswith(SHEETS):
            groups = [as_rows(sheet(path, document.text), ("",), words)]
        else:
            groups = [facts.group for facts in FileReader(path, document, words, configured=False).groups]
        self.found = {field_key(c.label) for group in groups for c in group.columns if c.role == Role.WATCHED}
        """The keys of the fields that the file has, filled or not."""
        if re.search(rf"(?m)^[\s>]*{inline.LIST_MARKER}{inline.CHECKBOX}", document.text):
            self.found.add("due")  # Any task can take a date, although none may have one now.
        self.readings = [
            reading
            for group in groups
            for reading in _readings(GroupFacts(group, path, words, "announcements.watch"))
        ]


def _readings(group: GroupFacts) -> Iterator[Reading]:
    status = group.words.status
    for row in group.rows:
        if not (fields := row.fields(Role.WATCHED)):
            continue
        # A dash is nothing, but TBD is a date that cannot be watched.
        filled = [
            field
            for field in fields
            if status.answer(field.value) != "empty" or status.is_unknown(field.value)
        ]
        if not filled or row.placeholder:
            decision = Decision(
                "empty-field", Outcome.NONE, "its watched field is empty", [fields[0].column.label]
            )
            yield Reading(row.record.span, decision, None, group)
            continue
        labels = [field.column.label for field in filled]
        item = submission_of(row, filled)._replace(fields=labels, next_round=False)
        if ending := _ending(row):
            decision = Decision(
                "has-result", Outcome.DECIDED, "it is done, or a result is recorded", [ending]
            )
        else:
            decision = Decision("watched-field", Outcome.ITEM, "the config watches this field", labels)
        yield Reading(row.record.span, decision, item, group)


def _ending(row: RowFacts) -> str:
    """The words that show that a record's date no longer matters, or ""."""
    if row.record.box in ("x", "-"):
        return f"[{row.record.box}]"
    done = filter(row.group.words.says_done, [*row.texts(Role.STATUS), row.group.heading])
    return row.result or next(done, "")


def sheet(path: str, text: str) -> Table:
    """A CSV or TSV file as a table, without its empty rows and any title above its header."""
    tables = (_rows(path, text, delimiter) for delimiter in ",;\t")
    rows = max(tables, key=_usual_width)
    least = min(_usual_width(rows), max(2, _usual_width(rows) // 2))
    start = next((at for at, row in enumerate(rows) if sum(map(bool, row.cells)) >= least), 0)
    return Table(rows[start], rows[start + 1 :]) if rows else Table(Row(1, []), [])


def _rows(path: str, text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(split_lines(text.removeprefix(BOM)), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                rows.append(Row(line, [" ".join(cell.split()) for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: is not a CSV file that can be read: {error}") from None
    return rows


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows[:50])
    return max(widths, key=lambda width: (widths[width], width), default=0)
