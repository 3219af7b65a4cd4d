"""Finds a project's trackers and judges what waits in them. A commit pays only for the files it changed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.text import fold_case, split_lines
from context_hooks.dates.periods import Period, Precision
from context_hooks.project.context import Project
from context_hooks.snapshot.origins import RowKey, first_committed, words_of
from context_hooks.snapshot.paths import MARKDOWN, is_outside
from context_hooks.trackers.records import FileScan, Problem, Submission
from context_hooks.trackers.verdicts import Item, Verdict, judge, leans_on_today, timing_of

if TYPE_CHECKING:
    from context_hooks.trackers.words import TrackerWords

_DECLARES = re.compile(r"context-hooks\s*:\s*(?:tracker|watch)")


class TrackerScan(NamedTuple):
    items: list[Item]
    """By urgency, and the BLIND ones oldest first."""
    files: dict[str, FileScan]
    skipped: dict[str, str]
    """Markdown that could not be read, with the cause."""

    @property
    def tracker_files(self) -> list[str]:
        return [path for path, scan in self.files.items() if scan.trackers]


@cache
def tracker_words(project: Project) -> TrackerWords:
    from context_hooks.trackers.words import TrackerWords

    return TrackerWords(project.phrases, project.grammar, project.config.columns, project.config.words)


@cache
def configured_trackers(project: Project) -> set[str]:
    return set(project.selector.matching(project.config.announcements.terms))


@cache
def scan_trackers(project: Project) -> TrackerScan:
    snapshot, configured = project.snapshot, configured_trackers(project)
    files = project.paths
    if not files:
        markdown = project.selector.included(snapshot.ending(*MARKDOWN))
        files = snapshot.real_files([*markdown, *sorted(configured)])
    scans, skipped = {}, dict[str, str]()
    # Where the config lists the files, any other counts only by its marks.
    only_marks = project.config.announcements.files is not None and not project.paths
    for path, known in _read(project, files, only_marks).items():
        if isinstance(known, str) and known and (path in configured or project.paths):
            raise InputError(f"{path}: {known}")
        if isinstance(known, str):
            skipped |= {path: known} if known else {}
        else:
            trackers, rows, waiting, unread, problems = known
            scans[path] = FileScan(
                trackers,
                rows,
                [Submission(*fields) for fields in waiting],
                [Submission(*fields) for fields in unread],
                [Problem(*fields) for fields in problems],
            )
    items = sorted(_judge(project, scans), key=_urgency)
    return TrackerScan(items, scans, skipped)


def watched_items(project: Project, path: str) -> list[Submission]:
    """The waiting items of one file, or none if a commit's monitor would not read that file."""
    git = project.snapshot.git
    is_read = path in configured_trackers(project) or (
        not is_outside(path) and project.selector.included([path]) and not (git and git.ignores(path))
    )
    scan = _read(project, [path], only_marks=project.config.announcements.files is not None)[path]
    if not is_read or isinstance(scan, str):
        return []
    return [Submission(*fields) for fields in scan[2]]


def _urgency(item: Item) -> tuple[int, date]:
    day = item.sent if item.verdict == Verdict.BLIND else item.period.latest
    return list(Verdict).index(item.verdict), day or date.max


def _read(project: Project, files: Sequence[str], only_marks: bool) -> dict[str, Any]:
    """For each file its scan, or why it is unreadable, or "" when it holds nothing for the monitor."""
    snapshot, config, configured = project.snapshot, project.config, configured_trackers(project)
    cached = project.cache.file(
        "trackers", f"{project.own_languages} {config.columns} {config.words} {only_marks}"
    )
    keys = {
        path: f"{blob[:20]}{path in configured:d}{path}" for path in files if (blob := snapshot.blob_id(path))
    }
    known: dict[str, Any] = {path: cached.get(keys[path]) if path in keys else None for path in files}
    if unknown := [path for path in files if known[path] is None]:
        from context_hooks.trackers.scan import scan_file

        for source in snapshot.read_all(unknown):
            path = source.path
            if only_marks and path not in configured and not _DECLARES.search(source.text):
                known[path] = ""
            else:
                known[path] = (
                    source.problem
                    or scan_file(path, source.text, tracker_words(project), path in configured)
                    or ""
                )
            # Content that is missing or behind an LFS pointer may be here on the next run.
            if path in keys and not source.problem:
                cached.put(keys[path], known[path])
    return known


def _judge(project: Project, scans: Mapping[str, FileScan]) -> Iterator[Item]:
    config, today = project.config, project.today
    rows = [
        (
            path,
            each._replace(max_wait=each.max_wait or config.max_wait),
            timing_of(each, project.grammar, today, "today"),
        )
        for path, scan in scans.items()
        for each in scan.waiting
    ]
    lines = cache(lambda path: split_lines(project.snapshot.text(path)))
    keys = {
        (path, each.line): _row_key(lines(path)[each.line - 1], each)
        for path, each, timing in rows
        if leans_on_today(timing, each, project.grammar, today)
    }
    written = first_committed(project.snapshot, set(keys.values())) if keys else {}
    for path, each, timing in rows:
        day = written.get(keys.get((path, each.line), RowKey()), today)
        if day and day < today:
            timing = timing_of(each, project.grammar, day, f"its commit on {day}")
        item = judge(path, each, timing, today, config.soon_days)
        if day is None and item.verdict in (Verdict.SOON, Verdict.WAITING):
            cause = f'"{timing.text}" has no year, and this shallow clone does not show when it was written'
            item = item._replace(verdict=Verdict.BLIND, period=Period(Precision.NONE), cause=cause)
        yield item


def _row_key(line: str, item: Submission) -> RowKey:
    """The words of an item's name, status and dates, or all those of its line where the name is on
    another.
    """
    words = words_of(line)
    if not words_of(item.name) & words:
        return words
    folded = words_of(fold_case(" ".join([item.name, item.status, *item.dates, item.sent])))
    return frozenset(word for word in words if fold_case(word) in folded)
