"""The `case-list` finding for a change that adds a dated clause to a file under `format: principles`.

It rests on the declaration and on where the date stands, so it holds in any words and any language.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from context_hooks.base.findings import Finding
from context_hooks.base.text import Span, clip, pluralize
from context_hooks.clauses.split import clauses, has_words, leading_day
from context_hooks.dates.grammar import Grammar
from context_hooks.markdown.document import parse
from context_hooks.markdown.parser import Block
from context_hooks.project.context import Project
from context_hooks.project.rule_files import rule_reader
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.sources import Change

_MOST_LISTED = 8


class _DatedClause(NamedTuple):
    span: Span
    day: str
    opening: str
    """Its first line."""


def added_dated_clauses(project: Project, change: Change, path: str) -> Iterator[Finding]:
    """One finding for the new clauses that open with a date, apart from those reported as dated cases."""
    cases = rule_reader(project).cases(path)
    reported = {(line, case.day) for case in cases for line in range(case.span[0], case.span[1] + 1)}
    added = [
        clause for clause in _added(project, change, path) if (clause.span[0], clause.day) not in reported
    ]
    if not added:
        return
    details = [f"{clause.span[0]}: {clip(clause.opening, 90)}" for clause in added[:_MOST_LISTED]]
    if len(added) > _MOST_LISTED:
        details.append(f"and {len(added) - _MOST_LISTED:,} more")
    yield Finding(
        "case-list",
        path,
        added[0].span[0],
        f"this change adds {pluralize(len(added), 'clause')} with a date at the head;"
        " this file holds principles only",
        f"put the date at the end of a principle, as (lineage: {added[0].day}), or move the clause to a log",
        tuple(details),
        tuple(clause.span for clause in added),
        is_urgent=True,
    )


def _added(project: Project, change: Change, path: str) -> list[_DatedClause]:
    """The dated clauses that the base lacks. One that was only reworded keeps its day, and is not new."""
    now = _dated_clauses(project.snapshot.text(path), project.grammar)
    old = [
        clause
        for earlier in _earlier_names(project, change, path)
        for clause in _dated_clauses(change.before.text(earlier), project.grammar)
    ]
    new_days = Counter(clause.day for clause in now) - Counter(clause.day for clause in old)
    known = {clause.opening for clause in old}
    return [clause for clause in now if clause.day in new_days and clause.opening not in known]


def _earlier_names(project: Project, change: Change, path: str) -> list[str]:
    """The file itself, or if the base lacks it, the removed files from which it may have been renamed."""
    if change.before.file(path):
        return [path]
    return [other for other in change.paths if other.endswith(MARKDOWN) and not project.snapshot.file(other)]


def _dated_clauses(text: str, grammar: Grammar) -> list[_DatedClause]:
    """The headings, paragraphs, rows and bullets that open with a day. A bullet of bare dates is lineage."""
    document = parse(text)
    ends = {clause.span[0]: clause.span[1] for clause in clauses(document, grammar)}
    bullets = set()
    for block in _with_descendants(document.blocks):
        if block.kind in ("heading", "paragraph", "row", "item"):
            ends.setdefault(block.first, block.last)
        if block.kind == "item":
            bullets.add(block.first)
    found = []
    for first, last in sorted(ends.items()):
        opening = document.prose[first - 1].strip()
        day = leading_day(grammar, opening)
        if day and (first not in bullets or has_words(grammar, "\n".join(document.prose[first - 1 : last]))):
            found.append(_DatedClause((first, last), day, opening))
    return found


def _with_descendants(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _with_descendants(block.children)
