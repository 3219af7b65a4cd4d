"""The report as one page that needs no network and runs no script."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from context_hooks.base.findings import Finding
from context_hooks.base.sizes import Gauge, format_limit, format_size, format_tokens
from context_hooks.base.text import Span, clip, pluralize, printable
from context_hooks.commands.overview import history
from context_hooks.commands.overview.history import History, build_history
from context_hooks.engine.report import Report
from context_hooks.markdown.document import parse
from context_hooks.output.report import client, recent_changes
from context_hooks.output.text import window_share
from context_hooks.project import guarded_files, next_steps
from context_hooks.project.budgets import largest
from context_hooks.project.context import Project
from context_hooks.project.fold_groups import FoldGroup, fold_groups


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


def render(page: Page) -> str:
    def state(gauge: Gauge) -> str:
        return "over" if gauge.over else "near" if gauge.reaches(page.warn_at) else "fine"

    def findings(*rules: str) -> list[Finding]:
        return [each for result in page.report.results for each in result.findings if each.rule in rules]

    def numbered_lines(path: str, spans: Sequence[Span]) -> list[tuple[int, str]]:
        numbered = (
            pair for first, last in spans for pair in enumerate(page.lines[path][first - 1 : last], first)
        )
        return [(number, line) for number, line in numbered if line.strip()]

    environment = Environment(
        loader=PackageLoader("context_hooks.commands.overview", "templates"),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        size=format_size,
        limit=format_limit,
        tokens=format_tokens,
        clip=clip,
        counted=pluralize,
        percent="{:.1%}".format,
    )
    helpers = (
        state,
        findings,
        numbered_lines,
        client,
        recent_changes,
        largest,
        window_share,
        zip,
    )
    environment.globals.update({helper.__name__: helper for helper in helpers}, chart=history)
    return environment.get_template("report.html.j2").render(page=page, report=page.report)
