"""announcement-date-monitor: no announcement date passes without its result being recorded."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from context_hooks.base.findings import Finding, waiver_template
from context_hooks.base.text import clip, join_truncated, nearest, pluralize
from context_hooks.checks.check import Check, Summary, missing_files
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import scan_trackers, scan_with_field
from context_hooks.trackers.records import Submission, field_key
from context_hooks.trackers.verdicts import Item, Verdict, timing_of

_ORDER = ("missing-file", "no-tracker", *Verdict, "bad-mark", "unwatched")
_MOST_NAMED = 3


def find(project: Project) -> Iterator[Finding]:
    scan = scan_trackers(project)
    if not project.paths:
        yield from _missing_trackers(project, scan.tracker_files)
        yield from _missing_fields(project)
    yield from (_verdict(project, item) for item in scan.items if item.verdict != Verdict.WAITING)
    for path, file in scan.files.items():
        for rule, line, message in file.problems:
            yield Finding(rule, path, line, message, "correct the mark, or remove it")
        if file.unread:
            yield _unwatched(project, path, file.unread)


def merge(project: Project, findings: Sequence[Finding]) -> list[Finding]:
    """The findings by urgency, with one for all the rows of a table that has no announcement column."""
    items = {(item.path, item.submission.line): item for item in scan_trackers(project).items}
    kept: list[Finding] = []
    tables: dict[tuple[str, int], tuple[int, list[Item]]] = {}
    for finding in findings:
        item = items.get((finding.path, finding.line)) if finding.rule == Verdict.BLIND else None
        if item and item.submission.lacks_column and item.submission.is_understood:
            if (item.path, item.submission.table) not in tables:
                tables[item.path, item.submission.table] = len(kept), []
                kept.append(finding)
            tables[item.path, item.submission.table][1].append(item)
        else:
            kept.append(finding)
    for index, rows in tables.values():
        kept[index] = _missing_column(project, kept[index], rows)
    return sorted(kept, key=lambda finding: _ORDER.index(finding.rule))


def summarize(project: Project, findings: Sequence[Finding]) -> Summary:
    items, files, skipped = scan_trackers(project)
    counts = Counter(finding.rule for finding in findings for _ in finding.lines)
    line, notes = "no tracker found", []
    if trackers := sum(file.trackers for file in files.values()):
        line = ", ".join(
            f"{counts[verdict]} {verdict.upper()}" for verdict in (Verdict.DUE, Verdict.BLIND, Verdict.SOON)
        )
        rows = sum(file.rows for file in files.values())
        unclear = sum(not item.submission.is_understood for item in items)
        unclear += sum(len(file.unread) for file in files.values())
        line += f"; read {pluralize(trackers, 'tracker')}, {pluralize(rows, 'row')}, {unclear} not understood"
    if skipped:
        line += f"; {pluralize(len(skipped), 'file')} skipped"
        notes.append(f"skipped {join_truncated(f'{path} ({cause})' for path, cause in skipped.items())}")
    return Summary(line, notes, items=items, files=files)


def _missing_trackers(project: Project, trackers: Sequence[str]) -> Iterator[Finding]:
    terms = project.config.announcements.terms
    yield from missing_files(project, terms)
    for term in terms:
        files = project.selector.matching([term])
        if files and set(files).isdisjoint(trackers):
            message = f"no tracker found in {term.text}, although {project.config.path}:{term.line} names it"
            yield Finding("no-tracker", files[0], 1, message, _track(project, files[0]))


def _missing_fields(project: Project) -> Iterator[Finding]:
    scans = scan_trackers(project).files
    for files, field in project.config.watch:
        yield from missing_files(project, files)
        paths = project.selector.matching(files)
        if paths and not any(field_key(field) in scans[path].fields for path in paths):
            message = f"{files[0].text}: {absent_field(project, paths, field)}"
            advice = "correct the name here, or remove this entry"
            yield Finding("no-tracker", project.config.path, files[0].line, message, advice)


def absent_field(project: Project, paths: Sequence[str], field: str) -> str:
    """What to say if none of some files has a field, or else ""."""
    from context_hooks.project.date_fields import labels_in

    if any(field_key(field) in scan.fields for scan in scan_with_field(project, paths, field).values()):
        return ""
    labels = dict.fromkeys(
        label for source in project.snapshot.read_all(paths) for label in labels_in(source)
    )
    return f"there is no field {field!r}" + (f"; {nearest(field, labels, cutoff=0)}" if labels else "")


def _track(project: Project, path: str) -> str:
    return project.shell.file_command("track", path)


def _age(project: Project, item: Item) -> str:
    days = (project.today - item.sent).days if item.sent else -1
    return f"sent {pluralize(days, 'day')} ago" if days >= 0 else ""


def _verdict(project: Project, item: Item) -> Finding:
    submission, period = item.submission, item.period
    days = (period.latest - project.today).days if period.latest else 0
    if item.verdict == Verdict.DUE:
        state = f"{pluralize(-days, 'day')} overdue" if days else "due today"
        state += f" ({period.latest})" if item.field else f" ({period.latest}), and no result is recorded"
    elif item.verdict == Verdict.SOON:
        state = f"{pluralize(days, 'day')} left ({period.latest})"
    else:
        ending = f"DUE once {period.latest} has passed" if period.latest else ""
        state = "; ".join(filter(None, [item.cause, _age(project, item), ending]))
    details = filter(None, [item.cause if item.verdict != Verdict.BLIND else "", period.assumed])
    message = ": ".join(filter(None, [clip(submission.name, 60), clip(item.field, 40), state]))
    span = submission.span[0], submission.span[1]
    return Finding(
        item.verdict, item.path, submission.line, message, _advice(project, item), tuple(details), (span,)
    )


def _advice(project: Project, item: Item) -> str:
    if item.verdict == Verdict.SOON:
        return ""
    if not item.submission.is_understood:
        return _how_to_teach(project, item.submission.status)
    if item.verdict == Verdict.BLIND:
        day = "day" if item.field else "announcement day"
        return f"write the {day} as YYYY-MM-DD; a best guess can be moved later"
    if item.field:
        return "deal with it, and then clear the date, move it or strike it out"
    if item.submission.is_watched:
        return "record the result and remove the watch mark, or move its date"
    until = project.today + timedelta(min(14, (project.today.max - project.today).days))
    return f"record the result, move the date, or waive it in the row: {waiver_template(Verdict.DUE, until)}"


def _missing_column(project: Project, first: Finding, rows: Sequence[Item]) -> Finding:
    waiting = pluralize(len(rows), "waiting row")
    aged = [(item.submission, age) for item in rows if (age := _age(project, item))]
    return first._replace(
        line=rows[0].submission.table,
        message=f"this table has no announcement column, so {waiting} can never come due",
        help=_track(project, first.path),
        amount=len(rows),
        details=tuple(f"{row.line}: {clip(row.name, 60)}: {age}" for row, age in aged[:_MOST_NAMED]),
        lines=tuple(sorted((item.submission.span[0], item.submission.span[1]) for item in rows)),
    )


def _how_to_teach(project: Project, status: str) -> str:
    setting = f"announcements: {{words: {{sent: [{json.dumps(status, ensure_ascii=False)}]}}}}"
    return f"list this status as sent, unsent or decided in {project.config.path}: {setting}"


def _unwatched(project: Project, path: str, unread: Sequence[Submission]) -> Finding:
    """The file's one note about the rows with an unknown status, at the one whose date is earliest."""
    days = {row.line: timing_of(row, project.grammar, project.today, "today").period.latest for row in unread}
    first = min(unread, key=lambda row: days[row.line] or date.max)
    message = (
        f'{clip(first.name, 60)} is not watched: its status is an unknown word ("{clip(first.status, 40)}")'
    )
    if (day := days[first.line]) and day < project.today:
        message += f"; {day} passed {pluralize((project.today - day).days, 'day')} ago"
    finding = Finding("unwatched", path, first.line, message, _how_to_teach(project, first.status))
    if others := [row.line for row in unread if row is not first]:
        return finding.noting(
            f"the same holds at {'lines' if len(others) > 1 else 'line'} {join_truncated(others, 8)}"
        )
    return finding


CHECK = Check(
    "announcement-date-monitor",
    "Check that no announcement date passes without its result being recorded.",
    find,
    summarize,
    merge,
)
