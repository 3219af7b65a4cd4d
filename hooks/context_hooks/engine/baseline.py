"""Ceilings for what was already over a limit when a project adopted the hooks."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.findings import Finding
from context_hooks.base.rules import SIZE_RULES, Severity
from context_hooks.base.sizes import format_size
from context_hooks.config.files import read_tool_file
from context_hooks.project.context import Project
from context_hooks.snapshot.sources import at_commit
from context_hooks.snapshot.view import Snapshot

FILE_NAME = ".context-hooks-baseline.json"
VERSION = 1
COUNTING = 2
"""Goes up when the hooks learn to count more, so that a figure from before is not held against today's."""

Ceilings = dict[tuple[str, str, str], int]
"""By rule, subject and unit."""
Measure = Callable[[Project], Iterable[Finding]]


class Baseline(NamedTuple):
    commit: str | None
    """HEAD when it was recorded."""
    ceilings: Ceilings
    counting: int = COUNTING


def figures(findings: Iterable[Finding]) -> Ceilings:
    ceilings: Ceilings = {}
    for finding in findings:
        for subject, unit, value in finding.figures:
            key = finding.rule, subject, unit
            ceilings[key] = max(value, ceilings.get(key, 0))
    return ceilings


def dump(baseline: Baseline) -> str:
    keys = ("rule", "subject", "unit", "value")
    entries = [
        dict(zip(keys, (*key, value), strict=True)) for key, value in sorted(baseline.ceilings.items())
    ]
    stored = {
        "version": VERSION,
        "counting": baseline.counting,
        "commit": baseline.commit,
        "ceilings": entries,
    }
    return json.dumps(stored, indent=2) + "\n"


def read(project: Project) -> Baseline | None:
    snapshot = project.snapshot
    source = snapshot.read(FILE_NAME) if snapshot.commit else read_tool_file(snapshot, FILE_NAME)
    if source is None:
        return None
    try:
        stored = json.loads(source.checked().removeprefix("\ufeff"))
        if stored["version"] != VERSION:
            raise InputError(f"{FILE_NAME}: has format version {stored['version']}; upgrade context-hooks")
        ceilings = {
            (each["rule"], each["subject"], each["unit"]): int(each["value"]) for each in stored["ceilings"]
        }
        return Baseline(stored.get("commit"), ceilings, int(stored.get("counting", 1)))
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise InputError(
            f"{FILE_NAME}: is not a baseline; restore it, or delete it and record a new one"
        ) from None


def apply_baseline(project: Project, findings: list[Finding], measure: Measure) -> Iterator[Finding]:
    """Makes a warning of each finding whose figures have not grown. `measure` gives HEAD's findings."""
    baseline = read(project)
    if baseline and baseline.counting < COUNTING:
        baseline = _recounted(project, baseline, measure)
    ceilings = baseline.ceilings if baseline else {}
    if baseline and not ceilings.keys().isdisjoint(figures(findings)):
        ceilings = _tightened(project, baseline, measure)
    for finding in findings:
        if not baseline and finding.figures and finding.severity == Severity.ERROR:
            finding = finding.noting(
                f"to adopt the hooks now and shrink later: {project.shell.command('baseline')}"
            )
        held = [(figure, ceilings.get((finding.rule, *figure[:2]))) for figure in finding.figures]
        grown = [(figure, ceiling) for figure, ceiling in held if ceiling is None or figure.value > ceiling]
        if held and not grown:
            limits = ", ".join(format_size(ceiling or 0, figure.unit) for figure, ceiling in held)
            finding = finding._replace(level=Severity.WARNING).noting(
                f"the baseline allows this while it stays within {limits}"
            )
        for figure, ceiling in grown:
            if ceiling is not None:
                finding = finding.noting(
                    f"{format_size(figure.value - ceiling, figure.unit)} above the baseline's ceiling"
                )
        yield finding


def _figures_of(project: Project, files: Snapshot, measure: Measure) -> Ceilings:
    earlier = project.with_snapshot(files)
    earlier.change = None
    return figures(measure(earlier))


def _recounted(project: Project, baseline: Baseline, measure: Measure) -> Baseline:
    """An older record, raised to today's count of the commit that brought it.

    A total that it does not hold was within its budget by the older count, and is held to the base's figure.
    """
    snapshot, git, change = project.snapshot, project.snapshot.git, project.change
    if not git or not change:
        return baseline
    ceilings = dict(baseline.ceilings)
    with suppress(InputError):
        at_base = _figures_of(project, change.before, measure)
        ceilings = {key: value for key, value in at_base.items() if key[0] == "over-budget"} | ceilings
        files = at_commit(
            snapshot.names, git, git.last_change([FILE_NAME], change.base) or str(baseline.commit)
        )
        files.local = snapshot.local
        for key, value in _figures_of(project, files, measure).items():
            if key[0] in SIZE_RULES:
                ceilings[key] = max(value, ceilings.get(key, 0))
    return baseline._replace(ceilings=ceilings)


def _tightened(project: Project, baseline: Baseline, measure: Measure) -> Ceilings:
    """The ceilings in force: the smaller of the record and HEAD, once a commit has followed the record."""
    git, change = project.snapshot.git, project.change
    head = git.commit(change.base if project.request.base else "HEAD") if git and change else None
    if not change or not head or head.id == baseline.commit or FILE_NAME in change.paths:
        return baseline.ceilings
    try:
        at_head = _figures_of(project, change.before, measure)
    except InputError:
        return baseline.ceilings
    return {key: min(value, at_head[key]) for key, value in baseline.ceilings.items() if key in at_head}
