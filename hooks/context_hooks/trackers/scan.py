"""Sums up the readings of one file: its trackers, the items that wait, and the lines that seem to."""

from collections import defaultdict
from collections.abc import Sequence

from context_hooks.base.text import clip
from context_hooks.languages.lexicon import normal
from context_hooks.markdown.document import Document
from context_hooks.trackers.readings import FileReader, Reading
from context_hooks.trackers.reasons import Outcome
from context_hooks.trackers.records import FileScan, Form, Likely, Submission
from context_hooks.trackers.words import TrackerWords

_WAITING = (Outcome.ITEM, Outcome.NOT_UNDERSTOOD)
_MOST_LIKELY = 20


def scan_file(path: str, text: str, words: TrackerWords, configured: bool) -> FileScan | None:
    """What a file holds, or None when it has nothing for the monitor."""
    candidates = words.prefilter.candidates(path, text)
    if not (configured or candidates.all or "context-hooks" in text):
        return None
    document = Document(text)
    reader = FileReader(path, document, words, configured, candidates)
    if configured or any(each.decision.outcome in _WAITING for each in reader.readings):
        # Any other table or list may hold an item's result.
        reader = reader.widened(candidates.telling)
    waiting = _once(reader.readings)
    trackers = tracker_lines(reader)
    rows = sum(
        each.group.group.line in trackers
        for each in reader.readings
        if each.group and each.decision.outcome != Outcome.NONE
    )
    lone = sum(item.table not in trackers for item in waiting)
    likely = sorted(
        _likely(reading) for reading in reader.readings if reading.decision.outcome == Outcome.LIKELY
    )
    scan = FileScan(len(trackers) + lone, rows + lone, waiting, likely[:_MOST_LIKELY], reader.problems)
    return scan if any(scan) else None


def tracker_lines(reader: FileReader) -> set[int]:
    """The first line of each table or list that is a tracker. One with nothing waiting is one too."""
    lines = {each.group.line for each in reader.groups if each.declared_by}
    for _, decision, _, group in reader.readings:
        is_settled = group and decision.outcome == Outcome.DECIDED and group.noun and group.roles
        if group and (is_settled or decision.outcome in _WAITING):
            lines.add(group.group.line)
    return lines


def _likely(reading: Reading) -> Likely:
    item = reading.submission
    assert item
    words = ", ".join(f'"{clip(each, 30)}"' for each in reading.decision.words)
    return Likely(item.line, f"{reading.decision.meaning} ({words})", next(iter(item.dates), item.sent))


def _once(readings: Sequence[Reading]) -> list[Submission]:
    """The items that wait.

    One that stands in two tables of a file counts once, and its result counts in either.
    """
    twins = defaultdict(list)
    notes = [
        each for each in readings if each.submission and each.group and each.group.group.form == Form.FIELDS
    ]
    is_one_note = len(notes) == 2 and notes[0].span[0] == 1 and notes[0].span[1] >= notes[1].span[1]
    for reading in readings:
        if item := reading.submission:
            name = "" if is_one_note and reading in notes else normal(item.name)
            twins[name].append((reading.decision.outcome, item))
    waiting = []
    for same in twins.values():
        same.sort(key=lambda pair: (not pair[1].dates, pair[1].line))
        settled = {tuple(item.dates): item.table for outcome, item in same if outcome == Outcome.DECIDED}
        open_items = [item for outcome, item in same if outcome in _WAITING]
        for item in open_items:
            first = open_items[0]
            repeats = item.table != first.table and (not item.dates or item.dates == first.dates)
            if not repeats and not (item.dates and settled.get(tuple(item.dates), item.table) != item.table):
                waiting.append(item)
    return sorted(waiting, key=lambda item: item.line)
