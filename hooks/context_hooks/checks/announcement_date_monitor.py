"""announcement-date-monitor: no announcement date passes without its result being recorded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from context_hooks.base.findings import Finding, waiver_template
from context_hooks.base.text import clip, join_truncated, pluralize
from context_hooks.checks.check import Check, Summary
from context_hooks.checks.missing_files import missing_files
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import watch
from context_hooks.trackers.verdicts import Item, Verdict

_ORDER = ("missing-file", "no-tracker", *Verdict)


def find(project: Project) -> Iterator[Finding]:
    scan = watch(project)
    yield from _setup(project, scan.trackers)
    yield from (_finding(project, item) for item in scan.items if item.verdict != Verdict.WAITING)


def merge(project: Project, findings: Sequence[Finding]) -> list[Finding]:
    """The findings by urgency, with one for each table that has no announcement column."""
    rows, tables = _by_table(findings, watch(project).items)
    return sorted([*rows, *tables], key=lambda finding: _ORDER.index(finding.rule))


def summarize(project: Project, findings: Sequence[Finding]) -> Summary:
    items, unsure, trackers, skipped = watch(project)
    counts = Counter(finding.rule for finding in findings for _ in finding.lines)
    summary = (
        f"{counts[Verdict.DUE]} DUE, {counts[Verdict.BLIND]} BLIND, {counts[Verdict.SOON]} SOON"
        if trackers
        else "no tracker found"
    )
    notes = []
    if unsure:
        places = join_truncated(
            f'{item.path}:{item.submission.line} "{clip(item.submission.odd_status, 30)}"' for item in unsure
        )
        notes.append(f"not watched, since the status is not known: {places}; add it to announcements.words")
    if skipped:
        summary += f"; {pluralize(len(skipped), 'file')} skipped"
        notes.append(f"skipped {join_truncated(f'{path} ({cause})' for path, cause in skipped.items())}")
    return Summary(summary, notes, items=items)


def _setup(project: Project, trackers: Sequence[str]) -> Iterator[Finding]:
    terms = () if project.paths else project.config.announcements.terms
    yield from missing_files(project, terms)
    for term in terms:
        files = project.selector.matching([term])
        if files and set(files).isdisjoint(trackers):
            message = f"no tracker found in {term.text}, although {project.config.path}:{term.line} names it"
            advice = "name its date column in announcements.columns, or its statuses in announcements.words"
            yield Finding("no-tracker", files[0], 1, message, advice)


def _finding(project: Project, item: Item) -> Finding:
    submission, period = item.submission, item.period
    days = (period.latest - project.today).days if period.latest else 0
    if item.verdict == Verdict.DUE:
        state = f"{pluralize(-days, 'day')} overdue" if days else "due today"
        state += f" ({period.latest}), and no result is recorded"
        until = project.today + timedelta(min(14, (project.today.max - project.today).days))
        advice = (
            f"record the result, move the date, or waive it in the row: {waiver_template(Verdict.DUE, until)}"
        )
    elif item.verdict == Verdict.SOON:
        state, advice = f"{pluralize(days, 'day')} left ({period.latest})", ""
    else:
        state = item.cause + (f"; DUE once {period.latest} has passed" if period.latest else "")
        advice = "write the announcement day as YYYY-MM-DD; a best guess can be moved later"
    details = filter(None, [item.cause if item.verdict == Verdict.DUE else "", period.assumed])
    message = f"{clip(submission.name, 60)}: {state}"
    span = submission.span[0], submission.span[1]
    return Finding(item.verdict, item.path, submission.line, message, advice, tuple(details), (span,))


def _by_table(findings: Sequence[Finding], items: Sequence[Item]) -> tuple[list[Finding], list[Finding]]:
    """The findings of single rows, and one for each table that has no announcement column."""
    tables = {
        (item.path, item.submission.line): item.submission.table
        for item in items
        if item.submission.lacks_column
    }
    kept: list[Finding] = []
    blind: dict[tuple[str, int], list[Finding]] = {}
    for finding in findings:
        if finding.rule == Verdict.BLIND and (table := tables.get((finding.path, finding.line))):
            blind.setdefault((finding.path, table), []).append(finding)
        else:
            kept.append(finding)
    merged = []
    for (_, table), rows in blind.items():
        waiting = pluralize(len(rows), "waiting row")
        message = f"this table has no announcement column, so {waiting} can never come due"
        advice = "add a column named Announcement, with each day as YYYY-MM-DD"
        lines = tuple(span for row in rows for span in row.lines)
        merged.append(rows[0]._replace(line=table, message=message, help=advice, details=(), lines=lines))
    return kept, merged


CHECK = Check(
    "announcement-date-monitor",
    "Check that no announcement date passes without its result being recorded.",
    find,
    summarize,
    merge,
)
