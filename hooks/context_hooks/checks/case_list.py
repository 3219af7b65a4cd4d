"""The `case-list` finding: a file's dated cases, and the form that each group of them takes once folded."""

from collections.abc import Iterator, Sequence

from context_hooks.base.findings import Figure, Finding
from context_hooks.base.rules import Severity
from context_hooks.base.sizes import format_size
from context_hooks.base.text import clip, join_truncated, pluralize
from context_hooks.clauses.case import Case
from context_hooks.project.context import Project
from context_hooks.project.rule_files import CaseGroup, rule_reader

_MOST_LISTED = 8
_MOST_GROUPS = 3


def case_list(project: Project, path: str) -> Iterator[Finding]:
    """The finding, if the file has enough cases. It blocks only on a label, a declaration or shared words."""
    reader, least = rule_reader(project), project.config.min_cases
    cases = reader.cases(path)
    principles_only = bool(cases) and project.declared(path).format == "principles"
    if len(cases) < least and not principles_only:
        return
    groups = reader.case_groups(path)
    marked = sum(case.is_violation for case in cases)
    alike = max((len(group.cases) for group in groups if group.are_alike), default=1)
    level = None
    if principles_only:
        cause = "this file holds principles only"
    elif marked >= least:
        cause = f"{marked} are marked as violations, and {least} block"
    elif alike >= least:
        cause = f"{alike} are alike, and {least} block"
    else:
        cause, level = f"{least} that are alike would block", Severity.WARNING
    spans = tuple(case.span for case in cases)
    size = format_size(sum(map(reader.document(path).size, spans)))
    verb = "each record" if cases[1:] else "records"
    details = [f"{case.span[0]}: {clip(case.text, 90)}" for case in cases[:_MOST_LISTED]]
    if cases[_MOST_LISTED:]:
        details.append(f"and {len(cases) - _MOST_LISTED:,} more")
    details += _principles_to_join(project, path, cases) if principles_only else ()
    details += _folded_forms(groups)
    yield Finding(
        "case-list",
        path,
        spans[0][0],
        f"{pluralize(len(cases), 'clause')} ({size}) {verb} a dated incident as a rule; {cause}",
        project.shell.command("fold", project.shell.path(path), "--brief"),
        tuple(details),
        spans,
        level,
        (Figure(path, "cases", len(cases)),),
        amount=len(cases),
    )


def _principles_to_join(project: Project, path: str, cases: Sequence[Case]) -> Iterator[str]:
    index = rule_reader(project).index(path)
    for number, case in enumerate(cases[:_MOST_LISTED]):
        for _, clause in index.nearest(number, range(len(cases), len(index.clauses)), 1):
            yield (
                f"line {case.span[0]}: add this date to the principle at line {clause.span[0]}"
                f" ({case.day}), and delete the case"
            )


def _folded_forms(groups: Sequence[CaseGroup]) -> Iterator[str]:
    for cases, shared, are_alike in groups[:_MOST_GROUPS]:
        lines = join_truncated((case.span[0] for case in cases), 10)
        yield f"lines {lines} " + (
            f"look alike ({', '.join(shared[:4])}); as one:" if are_alike else "share a heading; as one:"
        )
        yield (
            f"  - <the principle, stated once> (lineage:"
            f" {join_truncated(sorted({case.day for case in cases}), 10)})"
        )
