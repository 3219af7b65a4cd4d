"""Declares a file's trackers: adds the mark above each, and the Announcement column where it is missing."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.commands.track.mentions import Mention, MentionFinder
from context_hooks.dates import periods
from context_hooks.dates.periods import Clues
from context_hooks.edits import lines
from context_hooks.edits.write import Edit
from context_hooks.markdown import tables
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import Table
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import configured_trackers, tracker_words
from context_hooks.trackers.facts import GroupFacts
from context_hooks.trackers.reader import FileReader
from context_hooks.trackers.records import Form

_MARK, _COLUMN = "<!-- context-hooks: tracker -->", "Announcement"
_SUGGESTED_WAIT = timedelta(30)


class Tracking(NamedTuple):
    edit: Edit
    remarks: Sequence[str]


def declare_trackers(project: Project, edit: Edit, at_line: int | None) -> Tracking:
    """Declares the tables and lists that are or seem to be trackers, or else the one at a line."""
    document = Document(edit.after)
    reader = FileReader(
        edit.path,
        document,
        tracker_words(project),
        edit.path in configured_trackers(project),
    )
    mentions = list(MentionFinder(project).mentions(edit.path, document))
    chosen = _chosen(reader, edit.path, at_line, {mention.line for mention in mentions})
    found_tables = {table.header.line: table for table in tables.tables(document.prose)}
    added: dict[int, list[str]] = {}
    changed: dict[int, str] = {}
    remarks = []
    for group in chosen:
        start = group.group.line
        if start not in reader.declarations.trackers:
            added[start] = [re.split(r"[^\s>]", document.lines[start - 1], maxsplit=1)[0] + _MARK]
        has_dates = group.date_columns or any(row.announcements for row in group.rows)
        if start in found_tables and not has_dates and _COLUMN not in group.group.labels:
            changed |= _with_column(document, found_tables[start])
            remarks.append(
                f"{edit.path}:{start}: fill in {_COLUMN}. If another column holds that day, say"
                f" date=HEADER in the mark."
            )
    covered = {
        line
        for group in chosen
        for record in group.group.records
        for line in range(record.span[0], record.span[1] + 1)
    }
    remarks += _watch_marks(project, edit.path, reader, mentions, covered)
    return Tracking(edit._replace(after=lines.rewritten(document, (), added, changed)), remarks)


def _chosen(reader: FileReader, path: str, at_line: int | None, likely: set[int]) -> list[GroupFacts]:
    groups = [each for each in reader.groups if each.group.form != Form.FIELDS]
    if at_line:
        chosen = [
            each
            for each in groups
            if each.group.line
            <= at_line
            <= max([each.group.line, *(record.span[1] for record in each.group.records)])
        ]
        if not chosen:
            raise InputError(f"{path}:{at_line}: there is no table or list here")
        return chosen[:1]
    trackers = {group.group.line for group in reader.groups if reader.is_tracker(group)}
    all_tables = [each for each in groups if each.group.form == Form.TABLE]
    # A list may mix items with other bullets, and declaring it would make all of them wait.
    chosen = [
        each
        for each in all_tables
        if each.group.line in trackers or any(record.span[0] in likely for record in each.group.records)
    ]
    if chosen or likely or trackers or reader.declarations.watches or len(all_tables) < 2:
        return chosen or ([] if likely or trackers or reader.declarations.watches else all_tables)
    starts = ", ".join(str(each.group.line) for each in all_tables)
    raise InputError(f"{path}: has tables at lines {starts}; choose the tracker with --line")


def _with_column(document: Document, table: Table) -> dict[int, str]:
    """The table's lines with one more cell at the end.

    A short row is filled up, so that the cell lines up.
    """
    width = len(table.header.cells)
    is_aligned = (
        len({len(document.lines[row.line - 1].rstrip()) for row in [table.header, *table.rows[:1]]}) == 1
    )
    blank = " " * len(_COLUMN) + " " if is_aligned else ""
    divider = document.lines[table.header.line].strip("> ")
    dashes = (
        f" {'-' * len(_COLUMN)} "
        if " " in divider
        else "-" * (len(_COLUMN) + 2 if is_aligned or len(divider) > 6 * width else 3)
    )
    cells = {table.header.line: (f" {_COLUMN} ", 0), table.header.line + 1: (dashes, 0)}
    cells |= {
        row.line: (f" {blank}", width - len(row.cells)) for row in table.rows if len(row.cells) <= width
    }
    changed = {}
    for number, (cell, missing) in cells.items():
        text, comment = re.split(
            r"(?=(?:\s*<!--(?:(?!-->).)*-->)*\s*$)", document.lines[number - 1], maxsplit=1
        )
        closed = text if text.endswith("|") and not text.endswith("\\|") else f"{text} |"
        changed[number] = f"{closed}{' |' * missing}{cell}|{comment}"
    return changed


def _watch_marks(
    project: Project, path: str, reader: FileReader, mentions: Sequence[Mention], covered: set[int]
) -> Iterator[str]:
    """The mark to add for each line outside a table that is not watched, or is an item with no date."""
    announced = {mention.line: mention.announced for mention in mentions}
    for reading in reader.readings:
        if reading.submission:
            announced = {
                line: day for line, day in announced.items() if not reading.span[0] <= line <= reading.span[1]
            }
        if reading.submission and reading.waits and not reading.submission.dates:
            announced[reading.submission.line] = ""
    for line in sorted(announced.keys() - covered):
        day = periods.read(project.grammar, announced[line], Clues(project.today)).latest
        guess = "" if day else ", with the day on which you expect the result"
        mark = f"<!-- context-hooks: watch {day or project.today + _SUGGESTED_WAIT} -->"
        yield f"{path}:{line}: add to this line{guess}: {mark}"
