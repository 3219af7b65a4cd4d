"""Finds the groups of clauses that `fold` lists as likely to be one rule."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from context_hooks.base.text import Span, line_numbers
from context_hooks.project.context import Project
from context_hooks.project.entries import read_outline
from context_hooks.project.rule_files import rule_reader

_MOST_GROUPS = 50
_MOST_BRIEFED = 3
_MOST_LEADING = 3
_FEW_CASES = 10


class FoldGroup(NamedTuple):
    """Clauses of one file that may be one rule."""

    path: str
    spans: Sequence[Span]
    texts: Sequence[str]
    """The source of each clause."""
    shared: Sequence[str]
    """The words that the clauses have in common."""
    size: int
    are_cases: bool


class Brief(NamedTuple):
    """A rewrite to hand to an agent, as plans that lack only their principles."""

    groups: Sequence[FoldGroup]
    """Each covers whole entries, as a plan's ranges must."""
    kept_terms: Sequence[str]
    apply_command: str


def fold_groups(project: Project, paths: Sequence[str]) -> list[FoldGroup]:
    """The groups, best first. A file's best groups of dated cases lead, since those are what can block."""
    reader = rule_reader(project)
    leading, likely = [], []
    for path in paths:
        of_cases = [
            _group(project, path, [case.span for case in each.cases], each.shared, are_cases=True)
            for each in reader.case_groups(path)
            if len(each.cases) > 2 or len(reader.cases(path)) <= _FEW_CASES
        ][:_MOST_LEADING]
        leading += of_cases
        taken = {span for group in of_cases for span in group.spans}
        found = (each for each in reader.index(path).groups() if taken.isdisjoint(each.spans))
        likely += [
            (each.score, _group(project, path, each.spans, each.shared, are_cases=False)) for each in found
        ]
    likely.sort(key=lambda pair: -pair[0])
    return [*leading, *(each for _, each in likely[:_MOST_GROUPS])]


def _group(
    project: Project, path: str, spans: Sequence[Span], shared: Sequence[str], are_cases: bool
) -> FoldGroup:
    document = rule_reader(project).document(path)
    return FoldGroup(
        path, spans, list(map(document.source, spans)), shared, sum(map(document.size, spans)), are_cases
    )


def _case_groups(project: Project, path: str) -> list[FoldGroup]:
    """Every dated case of a file: in its group, or else by itself."""
    reader = rule_reader(project)
    groups = [([case.span for case in each.cases], each.shared) for each in reader.case_groups(path)]
    grouped = {span for spans, _ in groups for span in spans}
    groups += [([case.span], []) for case in reader.cases(path) if case.span not in grouped]
    return [_group(project, path, spans, shared, are_cases=True) for spans, shared in groups]


def build_brief(project: Project, paths: Sequence[str]) -> Brief:
    """The task for an agent. Dated cases block a commit, so where there are any, they are all of it."""
    groups = []
    taken: set[tuple[str, Span]] = set()
    of_cases = [group for path in paths for group in _case_groups(project, path)]
    outline_of = cache(lambda path: read_outline(project, project.snapshot.text(path)))
    for group in of_cases or fold_groups(project, paths)[:_MOST_BRIEFED]:
        outline, lines = outline_of(group.path), line_numbers(group.spans)
        entries = (entry.span for entry in outline.entries if entry.span[0] not in outline.kept)
        spans = [span for span in entries if lines & line_numbers([span]) and (group.path, span) not in taken]
        taken.update((group.path, span) for span in spans)
        if spans:
            groups.append(group._replace(spans=spans, texts=list(map(outline.document.source, spans))))
    return Brief(
        groups, [term.text for term in project.config.keep], project.shell.command("apply", "-", "--write")
    )
