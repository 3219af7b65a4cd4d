"""Sums up one file: its trackers, and the items that wait in them."""

from collections import defaultdict
from collections.abc import Sequence

from context_hooks.base.text import line_numbers
from context_hooks.languages.lexicon import normal
from context_hooks.markdown.document import Document
from context_hooks.markdown.marks import read_marks
from context_hooks.trackers.classify import Outcome
from context_hooks.trackers.prefilter import sign_lines
from context_hooks.trackers.reader import FileReader, Reading
from context_hooks.trackers.records import FileScan, Form, Submission
from context_hooks.trackers.words import TrackerWords


def scan_file(path: str, text: str, words: TrackerWords, configured: bool) -> FileScan | None:
    """What a file holds, or None when it has nothing for the monitor. The config names a `configured` one."""
    document = Document(text)
    if configured or read_marks(document):
        return summarize(FileReader(path, document, words, configured))
    signs = sign_lines(document, words)
    if not signs:
        return None
    reader = FileReader(path, document, words, configured)
    near = [reader.note] if reader.note else []
    holding = {document.section_at(line).first for line in signs}
    for section in document.sections:
        # A heading's status may hold for its subsections too.
        is_under_sign = any(above.first in signs for above in document.headings_over(section.first))
        if section.first in holding or is_under_sign:
            near += reader.groups_in(section)
    # The other sections hold no tracker, and matter only for the result that they may give an item.
    return summarize(reader) if any(map(reader.is_tracker, near)) else None


def scan_watched(
    path: str, text: str, words: TrackerWords, names: Sequence[str], detected: FileScan | None
) -> FileScan:
    """What was detected in a file, with its watched fields. Where both give a date, the watched one wins."""
    from context_hooks.trackers.watched import WatchedFields

    watched = WatchedFields(path, Document(text), words, names)
    trackers, rows, waiting, unread, problems, _ = detected or FileScan(0, 0, (), (), ())
    marked = {item.line for item in waiting if item.is_watched}
    readings = [reading for reading in watched.readings if marked.isdisjoint(line_numbers([reading.span]))]
    dated = {reading.span[0] for reading in readings if reading.submission}
    with_field = {reading.span[0] for reading in readings}
    kept = [item for item in waiting if item.span[0] not in (dated if item.dates else with_field)]
    kept += [reading.submission for reading in readings if reading.submission and reading.waits]
    return FileScan(
        max(trackers, len({reading.group for reading in readings})),
        max(rows, len(readings)),
        sorted(kept, key=lambda item: item.line),
        [item for item in unread if item.span[0] not in with_field],
        problems,
        sorted(watched.found),
    )


def summarize(reader: FileReader) -> FileScan | None:
    """The scan of a file, with all of it read."""
    trackers = set(filter(reader.is_tracker, reader.groups))
    readings = reader.readings
    rows = [
        reading
        for reading in readings
        if reading.group is None or (reading.group in trackers and reading.decision.outcome != Outcome.NONE)
    ]
    unread = [
        reading.submission
        for reading in readings
        if reading.submission and reading.decision.outcome == Outcome.NOT_UNDERSTOOD and not reading.waits
    ]
    count = len(trackers) + len(reader.declarations.watches)
    scan = FileScan(count, len(rows), _deduplicated(readings), unread, list(reader.problems))
    return scan if any(scan) else None


def _deduplicated(readings: Sequence[Reading]) -> list[Submission]:
    """The items that wait. One that stands in two tables counts once, and its result counts in either."""
    notes = [reading for reading in readings if reading.submission and reading.form == Form.FIELDS]
    # A note's front matter and the one run of fields in its text are the same item, whatever their names.
    is_one_note = len(notes) == 2 and notes[0].span[0] == 1 and notes[0].span[1] >= notes[1].span[1]
    by_name = defaultdict(list)
    for reading in readings:
        if reading.submission:
            name = "" if is_one_note and reading in notes else normal(reading.submission.name)
            by_name[name].append(reading)
    return sorted((item for same in by_name.values() for item in _distinct(same)), key=lambda item: item.line)


def _distinct(same: Sequence[Reading]) -> list[Submission]:
    """The waiting items among some of one name, without those that another table repeats or has decided."""
    waiting, decided_in = [], {}
    for reading in same:
        if reading.submission and reading.waits:
            waiting.append(reading.submission)
        elif reading.submission and reading.submission.dates and reading.decision.outcome == Outcome.DECIDED:
            decided_in[tuple(reading.submission.dates)] = reading.submission.table
    waiting.sort(key=lambda item: (not item.dates, item.line))
    return [
        item
        for item in waiting
        if item.table == waiting[0].table or (item.dates and item.dates != waiting[0].dates)
        if decided_in.get(tuple(item.dates), item.table) == item.table
    ]
