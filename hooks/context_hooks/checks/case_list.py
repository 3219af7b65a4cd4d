"""The `case-list` finding: the cases, and the form that they take once folded."""

from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Figure, Finding
from context_hooks.base.sizes import format_size
from context_hooks.base.text import clip, join_truncated, pluralize
from context_hooks.clauses.case import Case
from context_hooks.project.context import Project
from context_hooks.project.rule_files import RuleFileReader

_MOST_LISTED = 12
_MOST_GROUPS = 3


def case_list(
    project: Project, reader: RuleFileReader, path: str, cases: Sequence[Case], strict: bool
) -> Finding:
    """`strict` is for a file of principles, in which each case has a principle to join."""
    spans, listed = tuple(case.span for case in cases), cases[:_MOST_LISTED]
    size = format_size(sum(map(reader.document(path).size, spans)))
    verb = "each record" if cases[1:] else "records"
    limit = "this file holds principles only" if strict else f"{project.config.min_cases} or more block"
    message = f"{pluralize(len(cases), 'clause')} ({size}) {verb} a dated incident as a rule; {limit}"

    details = [f"{case.span[0]}: {clip(case.text, 90)}" for case in listed]
    if len(listed) < len(cases):
        details.append(f"and {len(cases) - len(listed):,} more")
    loose = list(cases)
    for case, home in zip(listed, reader.closest(path, listed, cases), strict=True) if strict else ():
        if home:
            advice = f"add this date to the principle at line {home.line} ({case.day}), and delete the case"
            details.append(f"line {case.span[0]}: {advice}")
            loose.remove(case)
    details += _folded_forms(reader, path, loose)

    command = project.shell.command("fold", project.shell.path(path), "--brief")
    figures = (Figure(path, "cases", len(cases)),)
    return Finding("case-list", path, spans[0][0], message, command, tuple(details), spans, figures=figures)


def _folded_forms(reader: RuleFileReader, path: str, cases: Sequence[Case]) -> Iterator[str]:
    groups = reader.alike(path, cases) if cases[1:] else []
    for members, shared in groups[:_MOST_GROUPS]:
        lines = join_truncated((case.span[0] for case in members), 8)
        yield f"lines {lines} look alike ({', '.join(shared)}); as one:"
        yield _principle(members)
    if cases[1:] and not (groups and len(groups[0][0]) == len(cases)):
        yield "if they are all one rule in different words:"
        yield _principle(cases)
    grouped = {case for members, _ in groups for case in members}
    if alone := next((case for case in cases if case not in grouped), None):
        example = f"a clause like no other, such as line {alone.span[0]}"
        yield f"{example}, moves to a file that loads on demand, or becomes:"
        yield _principle([alone])


def _principle(cases: Sequence[Case]) -> str:
    days = join_truncated(sorted({case.day for case in cases}), _MOST_LISTED)
    return f"  - <the principle, stated once> (lineage: {days})"
