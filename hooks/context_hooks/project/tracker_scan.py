"""Finds a project's trackers and judges what waits in them. A commit pays only for the files it changed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.text import split_lines
from context_hooks.project.context import Project
from context_hooks.snapshot.changes import line_days
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.trackers.records import Submission
from context_hooks.trackers.verdicts import Item, Verdict, judge, leans_on_today, period_of


class Watched(NamedTuple):
    items: list[Item]
    """By urgency."""
    unsure: list[Item]
    """Those that would be DUE, if their status meant sent."""
    trackers: list[str]
    """The files that hold one."""
    skipped: dict[str, str]
    """Markdown that could not be read, with the cause."""


@cache
def watch(project: Project) -> Watched:
    snapshot, selection = project.snapshot, project.config.announcements
    configured = set(project.selector.matching(selection.terms))
    if project.paths:
        files = project.paths
    else:
        detected = project.selector.included(snapshot.ending(*MARKDOWN)) if selection.files is None else []
        files = snapshot.real_files([*detected, *sorted(configured)])
    waiting: dict[str, list[Submission]] = {}
    skipped = {}
    for path, known in _read(project, files, configured).items():
        if isinstance(known, list):
            waiting[path] = [Submission(*fields) for fields in known]
        elif known and (path in configured or project.paths):
            raise InputError(f"{path}: {known}")
        elif known:
            skipped[path] = known
    judged = _judge(project, waiting)
    items = [item for item in judged if not item.submission.odd_status]
    unsure = [item for item in judged if item.submission.odd_status and item.verdict == Verdict.DUE]
    items.sort(
        key=lambda item: (
            list(Verdict).index(item.verdict),
            item.verdict != Verdict.BLIND and item.period.latest,
        )
    )
    return Watched(items, unsure, list(waiting), skipped)


def _read(project: Project, files: Sequence[str], configured: set[str]) -> dict[str, list[Submission] | str]:
    """For each file its waiting submissions, or why it is unreadable, or "" when it holds no tracker."""
    snapshot, config = project.snapshot, project.config
    cached = project.cache.file("trackers", f"{project.own_languages} {config.columns} {config.words}")
    keys = {
        path: f"{blob[:20]}{'!' * (path in configured)}{path}"
        for path in files
        if (blob := snapshot.blob_id(path))
    }
    known: dict[str, Any] = {path: cached.get(keys[path]) if path in keys else None for path in files}
    if unknown := [path for path in files if known[path] is None]:
        from context_hooks.trackers.submissions import find
        from context_hooks.trackers.words import TrackerWords

        words = TrackerWords(project.phrases, project.grammar, config.columns, config.words)
        for source in snapshot.read_all(unknown):
            path = source.path
            found = None if source.problem else find(path, source.text, words, path in configured)
            known[path] = found.waiting if found and found.trackers else source.problem
            # Content that is missing or behind an LFS pointer may be here on the next run.
            if path in keys and (source.text or not source.problem):
                cached.put(keys[path], known[path])
    return known


def _judge(project: Project, waiting: Mapping[str, Sequence[Submission]]) -> list[Item]:
    if not any(waiting.values()):
        return []
    grammar, today = project.grammar, project.today
    rows = [
        (path, each, *period_of(each, grammar, today, "today")) for path in waiting for each in waiting[path]
    ]
    unsure = [
        index
        for index, (_, each, period, _) in enumerate(rows)
        if leans_on_today(period, each, grammar, today)
    ]
    lines = {path: split_lines(project.snapshot.text(path)) for path in {rows[index][0] for index in unsure}}
    texts = {index: lines[rows[index][0]][rows[index][1].line - 1].strip() for index in unsure}
    wanted = {path: {texts[index] for index in unsure if rows[index][0] == path} for path in lines}
    days = line_days(project.snapshot, wanted) if wanted else {}
    for index in unsure:
        path, each, *_ = rows[index]
        if (written := days.get(texts[index], today)) < today:
            rows[index] = (path, each, *period_of(each, grammar, written, f"its commit on {written}"))
    return [judge(*row, today, project.config.soon_days) for row in rows]
