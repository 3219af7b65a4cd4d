"""Finds the groups of clauses that `fold` lists as likely to be one rule."""

from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.base.sizes import format_size
from context_hooks.base.text import Span, pluralize
from context_hooks.project.context import Project
from context_hooks.project.rule_files import rule_reader

_MOST_GROUPS = 50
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

    @property
    def heading(self) -> str:
        what = pluralize(len(self.spans), "dated case" if self.are_cases else "clause")
        shared = f", sharing {', '.join(self.shared)}" if self.shared else ""
        return f"{self.path}: {what}, {format_size(self.size)}{shared}"


def fold_groups(project: Project, paths: Sequence[str]) -> list[FoldGroup]:
    """The groups, best first. A file's best groups of dated cases lead, since those are what can block."""
    reader = rule_reader(project)
    leading, likely = [], []
    for path in paths:
        has_few_cases = len(reader.cases(path)) <= _FEW_CASES
        of_cases = [group for group in reader.case_groups(path) if len(group.cases) > 2 or has_few_cases]
        taken: set[Span] = set()
        for group in of_cases[:_MOST_LEADING]:
            spans = [case.span for case in group.cases]
            leading.append(group_of(project, path, spans, group.shared, are_cases=True))
            taken.update(spans)
        for spans, shared, score in reader.index(path).groups():
            if taken.isdisjoint(spans):
                likely.append((score, group_of(project, path, spans, shared, are_cases=False)))
    likely.sort(key=lambda pair: -pair[0])
    return [*leading, *(group for _, group in likely[:_MOST_GROUPS])]


def group_of(
    project: Project, path: str, spans: Sequence[Span], shared: Sequence[str], are_cases: bool
) -> FoldGroup:
    document = rule_reader(project).document(path)
    texts = list(map(document.source, spans))
    return FoldGroup(path, spans, texts, shared, sum(map(document.size, spans)), are_cases)
