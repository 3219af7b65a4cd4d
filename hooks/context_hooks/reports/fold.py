"""Finds the groups of clauses that `fold` lists as likely to be one rule."""

from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.base.text import Span, line_numbers
from context_hooks.clauses.groups import groups, shared_words
from context_hooks.project.context import Project
from context_hooks.project.entries import read_outline
from context_hooks.project.rule_files import rule_reader

_MOST_GROUPS = 50
_MOST_CASES_OF_ONE_RULE = 12
_MOST_BRIEFED = 3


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
    """The groups, best first. A few dated cases lead, since one rule's incidents seldom share words."""
    reader = rule_reader(project)

    def group(path: str, spans: Sequence[Span], shared: Sequence[str], are_cases: bool) -> FoldGroup:
        document = reader.document(path)
        texts = [document.source(span) for span in spans]
        return FoldGroup(path, spans, texts, shared, sum(map(document.size, spans)), are_cases)

    certain, likely = [], []
    for path in paths:
        document, spans = reader.document(path), [case.span for case in reader.cases(path)]
        if len(spans) > 1 or (spans and project.declared(path).format):
            certain.append(group(path, spans, shared_words(document, spans, reader.stop_words), True))
        found = (each for each in groups(document, reader.stop_words) if each.spans != spans)
        likely += [(each.score, group(path, each.spans, each.shared, False)) for each in found]
    likely.sort(key=lambda pair: -pair[0])
    few = [each for each in certain if len(each.spans) <= _MOST_CASES_OF_ONE_RULE]
    many = [each for each in certain if each not in few]
    return [*few, *(each for _, each in likely[:_MOST_GROUPS]), *many]


def build_brief(project: Project, found: Sequence[FoldGroup]) -> Brief:
    """The task for an agent. Dated cases block a commit, so where there are any, they are all of it."""
    groups = []
    taken: set[tuple[str, Span]] = set()
    for group in [each for each in found if each.are_cases] or found[:_MOST_BRIEFED]:
        outline, lines = read_outline(project, project.snapshot.text(group.path)), line_numbers(group.spans)
        entries = (entry.span for entry in outline.entries if entry.span[0] not in outline.kept)
        spans = [span for span in entries if lines & line_numbers([span]) and (group.path, span) not in taken]
        taken.update((group.path, span) for span in spans)
        if spans:
            groups.append(group._replace(spans=spans, texts=list(map(outline.document.source, spans))))
    return Brief(
        groups, [term.text for term in project.config.keep], project.shell.command("apply", "-", "--write")
    )
