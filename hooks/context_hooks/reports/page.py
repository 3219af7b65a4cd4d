"""Gathers what the HTML page shows beyond the report: history, sections, fold groups and quoted lines."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from context_hooks.markdown.document import parse
from context_hooks.project import guarded_files, next_steps
from context_hooks.project.context import Project
from context_hooks.project.fold_groups import FoldGroup, fold_groups
from context_hooks.reports.history import History, build_history
from context_hooks.reports.report import Report


class Page(NamedTuple):
    name: str
    today: date
    warn_at: float
    report: Report
    history: History | None
    sections: Mapping[str, Sequence[tuple[str, int]]]
    """The title and size of each boot file's sections, heaviest first."""
    groups: Sequence[FoldGroup]
    lines: Mapping[str, Sequence[str]]
    """The text of each file that the page may quote."""


def build_page(project: Project, report: Report) -> Page:
    snapshot = project.snapshot
    sources = map(snapshot.read, guarded_files.rule_files(project))
    groups = fold_groups(project, [source.path for source in sources if source and not source.problem])
    sections = {
        path: [(part.section.title, part.size) for part in next_steps.heaviest_sections(project, [path])]
        for path in report.descriptions
    }
    quoted = {finding.path for result in report.results for finding in result.findings if finding.lines}
    quoted |= {saving.path for saving in report.savings} | {group.path for group in groups}
    return Page(
        name=os.path.basename(snapshot.names.root),
        today=project.today,
        warn_at=project.config.warn_at,
        report=report,
        history=build_history(project) if snapshot.git else None,
        sections=sections,
        groups=groups,
        lines={path: parse(snapshot.text(path)).lines for path in quoted},
    )
