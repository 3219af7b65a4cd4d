"""`track FILE`: offers a file's date fields, or else declares its trackers and adds the column they lack."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from context_hooks.base.errors import InputError
from context_hooks.base.text import line_numbers
from context_hooks.commands.track.mentions import Mention, MentionFinder
from context_hooks.dates import periods
from context_hooks.dates.periods import Clues
from context_hooks.edits import lines
from context_hooks.edits.write import Edit
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import Table, tables
from context_hooks.project import date_fields
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import configured_trackers, scan_trackers, tracker_words
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.trackers.facts import GroupFacts
from context_hooks.trackers.reader import FileReader
from context_hooks.trackers.records import Form, Role, Submission, field_key

_MARK, _COLUMN = "<!-- context-hooks: tracker -->", "Announcement"
_SUGGESTED_WAIT = timedelta(30)
_MOST_OFFERS, _MOST_MARKS = 4, 10


def declare_trackers(project: Project, edit: Edit, at_line: int | None) -> tuple[Edit, list[str]]:
    """The edit that declares a file's trackers, or else the one at a line, and what to tell its owner."""
    path, document = edit.path, Document(edit.after)
    fields = [offer for offer in date_fields.offers(project, [path]) if offer.score >= 0]
    remarks = list(date_fields.described(project, fields, _MOST_OFFERS))
    if remarks:
        remarks.insert(0, f"{path}: these date fields can be watched as they are:")
    if not path.endswith(MARKDOWN):
        advice = f"{path}: no column has dates to come due; add one, and name it with --field"
        return edit, remarks or [advice]
    reader = FileReader(path, document, tracker_words(project), path in configured_trackers(project))
    mentions = list(MentionFinder(project).mentions(path, document))
    scan = scan_trackers(project.with_paths([path])).files.get(path)
    waiting = scan.waiting if scan else ()
    if at_line:
        chosen = [_group_at(reader, path, at_line)]
    else:
        keys = {field_key(offer.field) for offer in fields}.union(scan.fields if scan else ())
        chosen = [group for group in _tracker_tables(reader, mentions) if not _has_other_date(group, keys)]
    edit, said = _with_marks(edit, reader, chosen)
    remarks += [*said, *_max_wait_advice(project, path, waiting)]
    remarks += _mark_advice(project, path, document, waiting, mentions)
    if not remarks and not edit.changes:
        remarks = [
            f"{path}: nothing more was found to watch; --line N declares a table or list, --field NAME a date"
        ]
    return edit, remarks


def _group_at(reader: FileReader, path: str, line: int) -> GroupFacts:
    for facts in reader.groups:
        form, first, _, _, records = facts.group
        if form != Form.FIELDS and first <= line <= (records[-1].span[1] if records else first + 1):
            return facts
    raise InputError(f"{path}:{line}: there is no table or list here")


def _tracker_tables(reader: FileReader, mentions: Sequence[Mention]) -> Iterator[GroupFacts]:
    """The tables that are trackers, or have a row that says plainly that it was submitted.

    A list is left out, since it may mix items with other bullets, and a mark would make all of them wait.
    """
    submitted = {mention.line for mention in mentions if mention.is_plain}
    for group in reader.groups:
        if group.group.form != Form.TABLE:
            continue
        has_submitted_row = any(row.record.span[0] in submitted and not row.placeholder for row in group.rows)
        is_ruled_out = group.legend or group.other_subject
        if reader.is_tracker(group) or (has_submitted_row and not is_ruled_out):
            yield group


def _has_other_date(group: GroupFacts, keys: set[str]) -> bool:
    """Whether a date field can serve in place of an announcement column. The deadline for entries cannot."""
    others = (column for column in group.group.columns if column.role != Role.DEADLINE or column.is_guess)
    return not group.date_columns and any(field_key(column.label) in keys for column in others)


def _with_marks(edit: Edit, reader: FileReader, chosen: Sequence[GroupFacts]) -> tuple[Edit, list[str]]:
    document = Document(edit.after)
    table_at = {table.header.line: table for table in tables(document.prose)}
    added: dict[int, list[str]] = {}
    changed: dict[int, str] = {}
    remarks = []
    for group in chosen:
        start = group.group.line
        if start not in reader.declarations.trackers:
            added[start] = [re.split(r"[^\s>]", document.lines[start - 1], maxsplit=1)[0] + _MARK]
        is_dated = group.date_columns or _has_dates_elsewhere(group)
        if start in table_at and not is_dated and _COLUMN not in group.group.labels:
            changed |= _with_column(document, table_at[start])
            remarks.append(
                f"{edit.path}:{start}: fill in {_COLUMN}, or name another column in the mark: date=HEADER"
            )
    return edit._replace(after=lines.rewritten(document, (), added, changed)), remarks


def _has_dates_elsewhere(group: GroupFacts) -> bool:
    """Whether every row that waits gives its date in another cell, such as its note."""
    waiting = [row for row in group.rows if not (row.result or row.unsent)]
    return bool(waiting) and all(row.announcements for row in waiting)


def _with_column(document: Document, table: Table) -> dict[int, str]:
    """The table's lines with one more cell at the end. A short row is filled up to that cell."""
    width = len(table.header.cells)
    lengths = {len(document.lines[row.line - 1].rstrip()) for row in [table.header, *table.rows[:1]]}
    is_aligned = len(lengths) == 1
    blank = " " * len(_COLUMN) + " " if is_aligned else ""
    divider = document.lines[table.header.line].strip("> ")
    if " " in divider:
        dashes = f" {'-' * len(_COLUMN)} "
    elif is_aligned or len(divider) > 6 * width:
        dashes = "-" * (len(_COLUMN) + 2)
    else:
        dashes = "---"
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


def _max_wait_advice(project: Project, path: str, waiting: Sequence[Submission]) -> Iterator[str]:
    if any(item.sent and not item.dates for item in waiting) and not project.config.max_wait:
        setting = f"announcements: {{max_wait: {_SUGGESTED_WAIT.days}}}"
        yield f"{path}: to make an item with no date DUE some days after it was sent, configure {setting}"


def _mark_advice(
    project: Project,
    path: str,
    document: Document,
    waiting: Sequence[Submission],
    mentions: Sequence[Mention],
) -> Iterator[str]:
    """What to do about the items that have no date, and the lines outside tables that may be items."""
    in_items = line_numbers(item.span for item in waiting)
    announced = {mention.line: mention.announced for mention in mentions if mention.line not in in_items}
    announced |= {item.line: "" for item in waiting if not item.dates}
    if any(line <= document.front for line in announced):  # A comment there would break the YAML.
        command = project.shell.file_command("track", path, "--field", "next_check")
        yield f"{path}: add a key such as `next_check: {project.today + _SUGGESTED_WAIT}`, and run: {command}"
    in_tables = {row.line for table in tables(document.prose) for row in (table.header, *table.rows)}
    markable = [line for line in sorted(announced.keys() - in_tables) if line > document.front]
    for line in markable[:_MOST_MARKS]:
        day = periods.read(project.grammar, announced[line], Clues(project.today)).latest
        guess = "" if day else ", with the day on which you expect the result"
        mark = f"<!-- context-hooks: watch {day or project.today + _SUGGESTED_WAIT} -->"
        yield f"{path}:{line}: add to this line{guess}: {mark}"
