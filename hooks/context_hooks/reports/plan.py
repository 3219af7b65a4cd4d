"""Gathers what `plan` prints: a file's goal, and its entries with their sizes and hints."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.base.sizes import Size
from context_hooks.base.text import Span, clip, utf8_size
from context_hooks.markdown import inline
from context_hooks.project.budgets import gauge
from context_hooks.project.context import Project
from context_hooks.project.entries import entry_hints, read_outline
from context_hooks.project.goals import Goal, all_goals
from context_hooks.project.next_steps import home_for_identity
from context_hooks.snapshot.paths import is_outside


class PlanEntry(NamedTuple):
    span: Span
    size: int
    section: str
    start: str
    hint: str


class Listing(NamedTuple):
    file: str
    """As a plan names it: from the root, or absolute."""
    sha256: str
    size: int
    lines: int
    goals: Sequence[Goal]
    goal_size: int
    goal_lines: int
    entries: Sequence[PlanEntry]
    headings: Sequence[tuple[Span, int, str]]
    """The lines, size and heading of each section that is not itself an entry."""
    is_private: bool
    identity_home: str
    apply_command: str
    prune_command: str


def build_listing(project: Project, path: str, text: str, sha256: str) -> Listing:
    outline = read_outline(project, text)
    document, shell = outline.document, project.shell
    entries = [
        PlanEntry(
            entry.span,
            document.size(entry.span),
            entry.section.title,
            clip(inline.plain(document.source(entry.span)[:600]), 100),
            hint.value,
        )
        for entry, hint in zip(outline.entries, entry_hints(project, path, outline), strict=True)
    ]
    inside = {line for entry in outline.entries for line in range(entry.span[0], entry.span[1] + 1)}
    headings = [
        (
            span := (section.first, outline.end_of(section)),
            document.size(span),
            f"{'#' * section.level} {clip(section.title)}",
        )
        for section in document.sections[1:]
        if section.first not in inside
    ]
    goals, size, lines = all_goals(project, path), utf8_size(text), len(document.lines)
    return Listing(
        file=project.snapshot.names.absolute(path) if is_outside(path) else path,
        sha256=sha256,
        size=size,
        lines=lines,
        goals=goals,
        goal_size=min(
            (_target(project, each, text, size) for each in goals if each.gauge.unit != "lines"), default=size
        ),
        goal_lines=min(
            (_target(project, each, text, lines) for each in goals if each.gauge.unit == "lines"),
            default=lines,
        ),
        entries=entries,
        headings=headings,
        is_private=is_outside(path),
        identity_home=home_for_identity(project, path),
        apply_command=shell.command("apply", "-"),
        prune_command=shell.command("prune", shell.path(path), "--all"),
    )


def _target(project: Project, goal: Goal, text: str, size: int) -> int:
    """The size at which this text meets a goal, in the unit of `size`. The goal may count other files too."""
    own = gauge(project, Size(1, goal.gauge.unit), [text]).used
    return max(size - math.ceil((goal.gauge.used - goal.target) * size / max(own, 1)), 0)
