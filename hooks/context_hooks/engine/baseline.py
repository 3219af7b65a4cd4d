"""Ceilings for what was already over a limit when a project adopted the hooks."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from context_hooks.base.errors import InputError
from context_hooks.base.findings import Finding
from context_hooks.base.rules import Severity
from context_hooks.base.sizes import format_size
from context_hooks.config.files import read_tool_file
from context_hooks.project.context import Project

FILE_NAME = ".context-hooks-baseline.json"
VERSION = 1

Ceilings = dict[tuple[str, str, str], int]
"""By rule, subject and unit."""


class Baseline(NamedTuple):
    commit: str | None
    """HEAD when it was recorded."""
    ceilings: Ceilings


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
    return json.dumps({"version": VERSION, "commit": baseline.commit, "ceilings": entries}, indent=2) + "\n"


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
        return Baseline(stored.get("commit"), ceilings)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise InputError(
            f"{FILE_NAME}: is not a baseline; restore it, or delete it and record a new one"
        ) from None


def apply_baseline(
    project: Project, findings: list[Finding], measure: Callable[[Project], Iterable[Finding]]
) -> Iterator[Finding]:
    """Makes a warning of each finding whose figures have not grown. `measure` gives HEAD's findings."""
    baseline = read(project)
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


def _tightened(
    project: Project, baseline: Baseline, measure: Callable[[Project], Iterable[Finding]]
) -> Ceilings:
    """The ceilings in force: the smaller of the record and HEAD, once a commit has followed the record."""
    git, change = project.snapshot.git, project.change
    head = git.commit(change.base if project.request.base else "HEAD") if git and change else None
    if not change or not head or head.id == baseline.commit or FILE_NAME in change.paths:
        return baseline.ceilings
    try:
        earlier = project.with_snapshot(change.before)
        earlier.change = None
        at_head = figures(measure(earlier))
    except InputError:
        return baseline.ceilings
    return {key: min(value, at_head[key]) for key, value in baseline.ceilings.items() if key in at_head}
