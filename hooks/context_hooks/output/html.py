"""The report as one page that needs no network and runs no script."""

import os
from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Finding
from context_hooks.base.sizes import Gauge, show, show_limit, show_tokens
from context_hooks.base.text import Span, clip, count
from context_hooks.markdown.document import parse
from context_hooks.output import chart, fold
from context_hooks.output.markup import Markup, tag
from context_hooks.output.report import client
from context_hooks.output.text import window_share
from context_hooks.project import guarded_files, next_steps
from context_hooks.project.budgets import Weighed, largest
from context_hooks.project.context import Project
from context_hooks.project.rule_files import Review
from context_hooks.reports import history
from context_hooks.reports.report import Survey

_MOST_LINES, _MOST_SAVINGS, _MOST_GROUPS = 300, 12, 5
_HEAD = (
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
)


def render(seen: Survey) -> str:
    project = seen.project
    name = os.path.basename(project.snapshot.names.root)
    with open(os.path.join(os.path.dirname(__file__), "page.css"), encoding="utf-8") as file:
        style = Markup(file.read())
    parts = {
        "The context window": _window(project, seen.sets),
        "Growth": _growth(project),
        "What loads": _files(project, seen.sets),
        "What is cut": _cuts(seen),
        "Announcements": _announcements(seen),
        "Which lines could go": _savings(seen),
        "Rules to fold": _folds(project),
    }
    filled = {title: list(body) for title, body in parts.items()}
    sections = [tag("section", tag("h2", title), body) for title, body in filled.items() if body]
    empty = "; ".join(title.lower() for title, body in filled.items() if not body)
    footer = tag("p.quiet", f"Nothing to show for: {empty}.") if empty else None
    header = tag(
        "header",
        tag("h1", name),
        tag("p.quiet", f"What its agents load before any work starts, on {project.today}"),
    )
    body = tag(
        "body", header, (tag("p.over", problem) for problem in seen.problems), tag("main", sections), footer
    )
    head = tag("head", Markup(_HEAD), tag("title", f"{name}: context-hooks report"), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _state(project: Project, gauge: Gauge) -> str:
    return "over" if gauge.over else "near" if gauge.reaches(project.config.warn_at) else "fine"


def _details(name: str, summary: object, *body: object, opened: bool = False) -> Markup:
    return tag(name, tag("summary", summary), body, **({"open": ""} if opened else {}))


def _meter(label: object, figure: str, *fills: tuple[str, float]) -> Markup:
    bars = (tag(f"i.{kind}", style=f"width:{min(share, 1):.1%}") for kind, share in fills)
    return tag("div.meter", tag("span", label), tag("span.figure", figure), tag("div.track", bars))


def _window(project: Project, sets: Sequence[Weighed]) -> Iterator[Markup]:
    if not sets:
        return
    top = largest(sets)
    window = top.window

    def taken(tokens: int) -> str:
        left = show_tokens(max(window.limit - tokens, 0), window.exact)
        return f"{window_share(window._replace(used=tokens))}; {left} tokens left"

    yield tag(
        "p.lead",
        tag(f"b.{_state(project, top.budget)}", show(top.boot.size)),
        f" loads at start: {show_tokens(window.used, window.exact)} tokens",
    )
    yield _meter(f"Boot set of {top.boot.label}", taken(window.used), ("fine", window.share))
    for load in top.scenarios:
        yield _meter(
            f"With scenario {load.name}",
            taken(load.tokens),
            ("fine", window.share),
            ("extra", (load.tokens - window.used) / window.limit),
        )
    yield tag("h3", "Budgets")
    for each in sets:
        budgets = [
            (each.boot.label, each.budget),
            *((f"{each.boot.label}, {load.name}", load.budget) for load in each.scenarios if each is top),
        ]
        yield from (
            _meter(label, gauge.against(), (_state(project, gauge), gauge.share)) for label, gauge in budgets
        )


def _growth(project: Project) -> Iterator[Markup]:
    git = project.snapshot.git
    points = history.points(project, None) if git else []
    if not git or not points:
        return
    budget = history.budget_bytes(project)
    top = 1.15 * max(budget or 1, *(point.size for point in points))
    heights = [100 - 100 * point.size / top for point in points]
    steps = " ".join(
        f"H{96 * place:.2f}V{height:.2f}"
        for place, height in zip(chart.positions(points), heights, strict=True)
    )
    shapes = [
        tag("path.area", d=f"M0 100{steps}H100V100Z"),
        tag("path.curve", d=f"M0 {heights[0]:.2f}{steps}H100"),
    ]
    drawing = tag(
        "svg",
        shapes,
        viewBox="0 0 100 100",
        preserveAspectRatio="none",
        role="img",
        aria_label="The boot total over time",
    )
    line = (
        tag("span.budget", f"budget {show_limit(budget)}", style=f"bottom:{budget / top:.1%}")
        if budget
        else None
    )
    yield tag("div.chart", drawing, line)
    yield tag(
        "p.ends",
        (tag("span", f"{point.commit.day}: {show(point.size)}") for point in (points[0], points[-1])),
    )
    yield tag("h3", "Added most")
    for point in chart.added_most(points)[:3]:
        yield _row(
            f"+{show(point.added)}", clip(point.commit.subject), tag("span.quiet", f" {point.commit.day}")
        )
    if git.shallow:
        yield tag("p.near", chart.SHALLOW)


def _row(lead: object, *rest: object) -> Markup:
    return tag("div.row", tag("span.figure", lead), tag("div", rest))


def _files(project: Project, sets: Sequence[Weighed]) -> Iterator[Markup]:
    for weighed in sorted(sets, key=lambda each: -each.boot.size):
        boot = weighed.boot
        most = max([1, *(file.size for file in boot.files)])
        rows: list[Markup] = []
        for file, cap in sorted(
            zip(boot.files, weighed.soft_caps, strict=True), key=lambda pair: -pair[0].size
        ):
            label = [file.path, tag("span.quiet", f" {project.declared(file.path).description}")]
            meter = _meter(label, show(file.size), ("near" if cap.over else "fine", file.size / most))
            inner = [
                _meter(part.section.title, show(part.size), ("extra", part.size / most))
                for part in next_steps.parts(project, [file.path])
            ]
            rows.append(_details("details", meter, inner or tag("p.quiet", "No sections."), opened=not rows))
        if boot.listed:
            size = boot.listed_size
            rows.append(_meter(count(len(boot.listed), "description"), show(size), ("fine", size / most)))
        rows += [tag("p.quiet", f"Not loaded: {path}: {reason}") for path, reason in boot.idle]
        title = [tag("b", f"{boot.label}, {show(boot.size)}"), tag("span.quiet", f" {client(boot)}")]
        yield _details("details.set", title, rows, opened=weighed is largest(sets))


def _quoted(project: Project, path: str, spans: Sequence[Span]) -> Markup:
    lines = parse(project.snapshot.text(path)).lines
    numbers = [
        n for first, last in spans for n in range(first, min(last, len(lines)) + 1) if lines[n - 1].strip()
    ]
    rows = [_row(number, clip(lines[number - 1], 400)) for number in numbers[:_MOST_LINES]]
    return tag(
        "div.quote",
        rows,
        tag("p", f"and {len(numbers) - _MOST_LINES:,} more") if numbers[_MOST_LINES:] else None,
    )


def _findings(seen: Survey, *rules: str) -> list[Finding]:
    return [finding for result in seen.results for finding in result.findings if finding.rule in rules]


def _cuts(seen: Survey) -> Iterator[Markup]:
    for finding in _findings(seen, "truncated", "over-limit", "near-limit"):
        yield tag(
            "p",
            tag(f"b.{'near' if finding.rule == 'near-limit' else 'over'}", finding.path),
            f": {finding.message}",
        )
        if finding.lines:
            yield _quoted(seen.project, finding.path, finding.lines)


def _announcements(seen: Survey) -> Iterator[Markup]:
    states = {"due": "over", "soon": "near", "blind": "quiet"}
    for finding in _findings(seen, *states):
        badge = tag(f"b.{states[finding.rule]}", finding.rule.upper())
        yield _row(badge, finding.message, tag("span.quiet", f" {finding.path}:{finding.line}"))


def _savings(seen: Survey) -> Iterator[Markup]:
    for saving in seen.savings[:_MOST_SAVINGS]:
        summary = [saving.evidence, tag("span.quiet", f" {saving.path}:{saving.spans[0][0]}")]
        command = tag("code", saving.command) if saving.command else None
        quoted = _quoted(seen.project, saving.path, saving.spans)
        yield _row(show(saving.size), _details("details", summary, command, quoted))


def _folds(project: Project) -> Iterator[Markup]:
    readable = [
        path
        for path in guarded_files.rule_files(project)
        if (source := project.snapshot.read(path)) and not source.problem
    ]
    for candidate in Review(project).candidates(readable)[:_MOST_GROUPS]:
        quoted = _quoted(project, candidate.path, candidate.spans)
        yield _details("details", fold.heading(candidate), quoted, opened=candidate.are_cases)
