"""Renders the report as one page that needs no network and runs no script."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from context_hooks.base.findings import Finding
from context_hooks.base.sizes import Gauge, format_limit, format_size, format_tokens
from context_hooks.base.text import Span, clip, pluralize, printable
from context_hooks.output import chart
from context_hooks.output.report import client, recent_changes
from context_hooks.output.text import window_share
from context_hooks.project.budgets import largest
from context_hooks.reports.page import Page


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
        loader=PackageLoader("context_hooks.output", "templates"),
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
    environment.globals.update({helper.__name__: helper for helper in helpers}, chart=chart)
    return environment.get_template("report.html.j2").render(page=page, report=page.report)
