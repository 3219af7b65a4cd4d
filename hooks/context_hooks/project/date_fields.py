"""Finds the fields whose values are dates, and ranks them by how likely they are to be worth watching."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.text import Source, clip, fold_case, pluralize
from context_hooks.dates import periods
from context_hooks.dates.days import days_in
from context_hooks.dates.periods import Clues
from context_hooks.languages.lexicon import Lexicon
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document
from context_hooks.markdown.tables import tables
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import items_if_watched, scan_trackers, tracker_words, watched_fields
from context_hooks.snapshot.paths import MARKDOWN, child, is_dependency, is_glob, name_of, parent
from context_hooks.trackers.records import DATE_ROLES, SENT_ROLES, SHEETS, Role, field_key
from context_hooks.trackers.tables import spaced
from context_hooks.trackers.watched import sheet

_LABELLED = re.compile(
    r"(?:^[\s>]*(?:[-*+]\s+)?|[\[(])[*_]*([^\W\d][^:：|\[\]()`]{0,29}?)[*_]*(?:::?|：)[*_\s]*(.{0,20}\d.*)|📅\s*(.+)"
)


class Offer(NamedTuple):
    """A field that could be watched, in one file or in the files of a glob."""

    files: str
    field: str
    paths: Sequence[str]
    score: int
    """Above zero where something shows that its dates are awaited, and below where they record the past."""


class _Value(NamedTuple):
    label: str
    text: str
    record: int
    """The line of its row, or of the heading above its label."""


def labels_in(source: Source) -> list[str]:
    """The names of a file's columns, and those of its labels that have a number."""
    return list(dict.fromkeys(value.label for value in _values(source)))


def own_files(project: Project, *endings: str) -> list[str]:
    """The files that are worth looking through for something to watch."""
    paths = project.selector.included(project.snapshot.ending(*endings))
    return project.snapshot.real_files([path for path in paths if not is_dependency(path)])


def offers(project: Project, paths: Sequence[str] | None = None) -> list[Offer]:
    """The date fields that are not watched yet, in these files or in all, best first."""
    if paths is None:
        paths = own_files(project, *MARKDOWN, *SHEETS)
    ranker, found = _Ranker(project), []
    for source in project.snapshot.read_all(paths):
        watched = set(map(field_key, watched_fields(project).get(source.path, ())))
        for label, score in ranker.date_fields(source).items():
            if field_key(label) not in watched:
                found.append(Offer(source.path, label, [source.path], score))
    return sorted(_by_folder(found), key=lambda offer: (-offer.score, -len(offer.paths)))


def described(project: Project, found: Sequence[Offer], most: int | None) -> Iterator[str]:
    """Two lines for each of the first offers that would watch anything new: its dates, and its command."""
    shell, shown = project.shell, 0
    known = {(item.path, item.submission.line, item.period) for item in scan_trackers(project).items}
    for offer in found:
        if shown == most:
            return
        items = items_if_watched(project, offer.paths, offer.field)
        days = [
            item.period.latest
            for item in items
            if (item.path, item.submission.line, item.period) not in known
        ]
        passed = sum(day <= project.today for day in days if day)
        coming = sum(day > project.today for day in days if day)
        if passed or coming:
            shown += 1
            counts = f"{pluralize(passed, 'date')} passed, {coming:,} coming"
            yield f"  {clip(offer.field, 40)} in {offer.files}: {counts}"
            yield f"    {shell.file_command('track', offer.files, '--field', offer.field)}"


def _values(source: Source) -> Iterator[_Value]:
    """The labelled values of a file. Code is not ruled out, since that takes the parser."""
    if source.path.lower().endswith(SHEETS):
        try:
            found = [sheet(source.path, source.text)]
        except InputError:
            return
    else:
        lines = Document(source.text).lines
        found = list(tables(lines))
        heading = 0
        for number, line in enumerate(lines, 1):
            if line.startswith("#"):
                heading = number
            elif (":" in line or not line.isascii()) and not line.startswith("|"):
                for label, value, task_date in _LABELLED.findall(line[:300]):
                    yield _Value(label.strip() or "due", value or task_date, heading)
    for header, rows in found:
        for number, cells in rows:
            yield from (
                _Value(inline.plain(label), cell, number)
                for label, cell in zip(header.cells, cells, strict=False)
            )
            if len(header.cells) == 2 == len(cells):  # It may be one item, with a label in each row.
                yield _Value(inline.plain(cells[0]).rstrip(":："), cells[1], header.line)


class _Ranker:
    def __init__(self, project: Project) -> None:
        self._project, self._words = project, tracker_words(project)
        self._names = Lexicon(
            {kind: project.phrases["trackers"][kind] for kind in ("future_fields", "past_fields")}
        )

    def date_fields(self, source: Source) -> dict[str, int]:
        """The score of each field of a file that has dates as its values."""
        days: dict[str, list[tuple[date, int]]] = defaultdict(list)
        earliest: dict[int, date] = {}
        coming = set()
        for label, text, record in _values(source):
            if re.search(r"[^\W\d]", label) and (day := self._day_of(text)):
                days[label].append((day, record))
                earliest[record] = min(day, earliest.get(record, day))
                if day > self._project.today and str(day.year) in text:  # With no year, it may be past.
                    coming.add(label)
        scores = {}
        for label, own in days.items():
            score = self._score_of_name(label)
            if label in coming:
                score += 2
            later = sum(day > earliest[record] for day, record in own)
            if later > 1 and 2 * later > len(own):
                score += 1
            scores[label] = score
        return scores

    def _day_of(self, text: str) -> date | None:
        """The day that a value opens with."""
        if not re.search(r"\d", text[:40]):
            return None
        text = re.sub(r"^\W+", "", fold_case(inline.plain(text[:60])))
        days = days_in(self._project.grammar, text)
        if not days or days[0].start or (days[0].loose and len(days[0].text) < 5):
            return None
        return periods.read(self._project.grammar, days[0].text, Clues(self._project.today)).latest

    def _score_of_name(self, label: str) -> int:
        label = spaced(label)
        role, kinds = self._words.column(label).role, self._names.kinds(label)
        if "future_fields" in kinds or role in (Role.DEADLINE, *DATE_ROLES):
            return 3
        return -4 if "past_fields" in kinds or role in SENT_ROLES else 0


def _by_folder(found: Sequence[Offer]) -> Iterator[Offer]:
    """The offers, with one glob for the notes of a folder, or for a note of one name in sibling folders."""
    for glob_of in (_siblings, _cousins):
        groups = defaultdict(list)
        for offer in found:
            groups[glob_of(offer.files), field_key(offer.field)].append(offer)
        found = []
        for (glob, _), group in groups.items():
            if len(group) == 1 or not glob:
                found += group
            else:
                paths = [offer.files for offer in group]
                scores = sorted(offer.score for offer in group)
                yield Offer(glob, group[0].field, paths, scores[len(group) // 2])
    yield from found


def _siblings(path: str) -> str:
    folder = parent(path)
    return "" if not folder or is_glob(folder) else f"{folder}/*.{path.rpartition('.')[2]}"


def _cousins(path: str) -> str:
    above = parent(parent(path))
    return "" if not above or is_glob(path) else child(above, f"*/{name_of(path)}")
