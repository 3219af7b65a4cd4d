"""Reads the clauses of a project's rule files, and caches the slow results by content."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from context_hooks.base.cache import digest
from context_hooks.base.text import Span
from context_hooks.clauses.case import Case
from context_hooks.markdown.document import Document, parse
from context_hooks.project.context import Project

if TYPE_CHECKING:
    from context_hooks.clauses.cases import CaseDetector
    from context_hooks.clauses.groups import ClauseIndex

Location = tuple[str, Span]


class CaseGroup(NamedTuple):
    cases: Sequence[Case]
    shared: Sequence[str]
    """The words that they have in common."""
    are_alike: bool
    """False for cases that only stand under one heading."""


class Repeat(NamedTuple):
    """A rule, or a block of them, that stands earlier in the same session too."""

    path: str
    span: Span
    earlier: Sequence[Location]


class RuleFileReader:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._cached = project.cache.file("clauses", str(project.own_languages))
        self.index = cache(self._index)

    @cached_property
    def detector(self) -> CaseDetector:
        from context_hooks.clauses.cases import CaseDetector

        return CaseDetector(self._project.phrases, self._project.grammar)

    def _index(self, path: str) -> ClauseIndex:
        return self.index_with(path, [case.span for case in self.cases(path)])

    def index_with(self, path: str, cases: Sequence[Span]) -> ClauseIndex:
        """The index of a file's clauses, in which the ones at these lines count as its cases."""
        from context_hooks.clauses.groups import ClauseIndex

        return ClauseIndex(self.document(path), cases, self._project.phrases["rules"], self._project.grammar)

    def _text(self, path: str) -> str:
        source = self._project.snapshot.read(path)
        return source.checked() if source else ""

    def document(self, path: str) -> Document:
        return parse(self._text(path))

    def cases(self, path: str, text: str | None = None) -> list[Case]:
        """The dated cases of a file, or of another version of its text."""
        content = self._text(path) if text is None else text
        if not any(digit in content for digit in "0123456789０１２"):
            return []
        stored = self._cached.memo(
            digest("cases", path, content), lambda: self.detector.cases(path, parse(content))
        )
        return [Case((first, last), *rest) for (first, last), *rest in stored]

    def case_groups(self, path: str) -> list[CaseGroup]:
        """The cases of a file that may be one rule."""
        by_line = {case.span[0]: case for case in self.cases(path)}
        if len(by_line) < 2:
            return []
        stored = self._cached.memo(
            digest("groups", path, self._text(path)), lambda: self.index(path).case_groups()
        )
        return [
            CaseGroup([by_line[first] for first, _ in spans], shared, score > 0)
            for spans, shared, score in stored
        ]

    def repeats(self, paths: Sequence[str]) -> list[Repeat]:
        """The rules that some session loads more than once.

        A file that no agent loads is a session of its own.
        """
        # A whole copy, as of AGENTS.md in CLAUDE.md, is there for another agent.
        distinct = list({self._text(path): path for path in reversed(paths)}.values())[::-1]
        sessions: dict[str, set[int]] = {path: {-1 - number} for number, path in enumerate(distinct)}
        for number, boot in enumerate(self._project.boot_sets):
            for path in sessions.keys() & boot.paths:
                sessions[path].add(number)
        found = []
        for places in self._repeated(distinct):
            for index, (path, span) in enumerate(places):
                earlier = [place for place in places[: min(index, 50)] if sessions[place[0]] & sessions[path]]
                is_last = not any(
                    sessions[path] <= sessions[other] or other == path
                    for other, _ in places[index + 1 : index + 50]
                )
                found += [Repeat(path, span, earlier)] if earlier and is_last else []
        return list(self._as_blocks(sorted(found)))

    def _repeated(self, paths: Sequence[str]) -> list[list[Location]]:
        def compute() -> object:
            from context_hooks.clauses.repeats import repeats, statements

            def of_file(path: str) -> list[Any]:
                return list(
                    self._cached.memo(
                        digest("statements", self._text(path)), lambda: list(statements(self.document(path)))
                    )
                )

            found = [(number, statement) for number, path in enumerate(paths) for statement in of_file(path)]
            groups = repeats([statement for _, statement in found])
            return [[(found[member][0], found[member][1][0]) for member in group] for group in groups]

        stored = self._cached.memo(digest("repeats", *map(self._text, paths)), compute)
        return [[(paths[number], (first, last)) for number, (first, last) in group] for group in stored]

    def _as_blocks(self, repeats: Sequence[Repeat]) -> Iterator[Repeat]:
        """Joins the repeats that follow each other, as their originals do."""
        block, previous = None, None
        for repeat in repeats:
            if (
                block
                and previous
                and _follows((repeat.path, repeat.span), (block.path, block.span))
                and _follows(repeat.earlier[0], previous.earlier[0])
            ):
                block = block._replace(span=(block.span[0], repeat.span[1]))
            else:
                yield from [block] if block else ()
                block = repeat
            previous = repeat
        yield from [block] if block else ()


def _follows(later: Location, earlier: Location) -> bool:
    """Whether at most a heading or a few short lines stand between two places."""
    return later[0] == earlier[0] and 0 < later[1][0] - earlier[1][1] <= 5


@cache
def rule_reader(project: Project) -> RuleFileReader:
    """The one reader of rule files that a run shares."""
    return RuleFileReader(project)
