"""A project's rule files, with what is slow to work out remembered by content."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from context_hooks.base.cache import digest
from context_hooks.base.text import Span
from context_hooks.clauses.case import Case
from context_hooks.markdown.document import Document, parse
from context_hooks.project.context import Project

if TYPE_CHECKING:
    from context_hooks.clauses.cases import CaseDetector


class ClosestClause(NamedTuple):
    line: int
    text: str


class RuleFileReader:
    """Reads the clauses of rule files, and caches the slow results by content."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._cached = project.cache.file("clauses", str(project.own_languages))

    @cached_property
    def _detector(self) -> CaseDetector:
        from context_hooks.clauses.cases import CaseDetector

        return CaseDetector(self._project.phrases, self._project.grammar)

    @property
    def stop_words(self) -> list[str]:
        return self._project.phrases["rules"]["stop"]

    def document(self, path: str) -> Document:
        source = self._project.snapshot.read(path)
        return parse(source.checked() if source else "")

    def cases(self, path: str, text: str | None = None) -> list[Case]:
        """The dated cases of a file, or of another version of its text."""
        document = self.document(path) if text is None else parse(text)
        stored = self._cached.memo(
            digest("cases", path, document.text), lambda: self._detector.cases(path, document)
        )
        cases = (Case((first, last), *rest) for (first, last), *rest in stored)
        # A rule with a day still to come, and no story of what went wrong, is a deadline.
        today = self._project.today.isoformat()
        return [
            case for case in cases if case.tells_incident or not (case.day[4:5] == "-" and case.day > today)
        ]

    def alike(self, path: str, cases: Sequence[Case]) -> list[tuple[list[Case], list[str]]]:
        """The cases that resemble each other, each group with its shared words."""
        document, by_line = self.document(path), {case.span[0]: case for case in cases}

        def compute() -> object:
            from context_hooks.clauses.groups import alike

            return alike(document, [case.span for case in cases], self.stop_words)

        stored = self._cached.memo(digest("alike", str(list(by_line)), document.text), compute)
        return [([by_line[line] for line in lines], shared) for lines, shared in stored]

    def closest(self, path: str, cases: Sequence[Case], others: Sequence[Case]) -> list[ClosestClause | None]:
        """For each case, the clause most like it that is none of `others`."""
        from context_hooks.clauses.groups import closest

        found = closest(
            self.document(path),
            [case.span for case in cases],
            [case.span for case in others],
            self.stop_words,
        )
        return [ClosestClause(clause.span[0], clause.summary) if clause else None for clause in found]

    def restated(self, paths: Sequence[str]) -> list[list[tuple[str, Span]]]:
        # A whole copy, as of AGENTS.md in CLAUDE.md, is there for another agent.
        distinct = list({self.document(path).text: path for path in reversed(paths)}.values())[::-1]
        documents = [self.document(path) for path in distinct]

        def compute() -> object:
            from context_hooks.clauses.groups import restated

            return restated(documents)

        stored = self._cached.memo(digest("restated", *(document.text for document in documents)), compute)
        return [[(distinct[number], (first, last)) for number, (first, last) in group] for group in stored]


@cache
def rule_reader(project: Project) -> RuleFileReader:
    """The one reader of rule files that a run shares."""
    return RuleFileReader(project)
