"""Checks the ranges of a plan against a file's entries, and works out exactly which lines each step takes."""

import re
from collections.abc import Collection, Iterator, Sequence

from context_hooks.base.errors import InputError
from context_hooks.base.text import Span, format_span, line_numbers
from context_hooks.clauses.entries import Outline
from context_hooks.edits.plan import Step
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, Section


class LineSelector:
    def __init__(self, path: str, outline: Outline) -> None:
        self._path, self._outline, self._document = path, outline, outline.document
        self._entry_at = {line: entry for entry in outline.entries for line in line_numbers([entry.span])}
        self._headings = {section.first: section for section in self._document.sections[1:]}
        self._definitions = line_numbers((each.line, each.last) for each in self._document.definitions)
        contexts = line_numbers(span for entry in outline.entries for span in entry.context)
        self._table_headers = contexts - self._entry_at.keys()
        self._marks = line_numbers(outline.heading_marks.values())

    def select(self, steps: Sequence[Step]) -> list[set[int]]:
        """The lines of each step, with the headings and table headers that it leaves empty.

        Raises InputError for a range that overlaps another, divides an entry or takes a kept one.
        """
        named: set[int] = set()
        chosen = []
        for step in steps:
            lines: set[int] = set()
            for span in step.spans:
                self._check_bounds(span)
                own = {line for line in line_numbers([span]) if self._document.lines[line - 1].strip()}
                if twice := own & named:
                    raise self._refusal(min(twice), "two ranges of the plan overlap here")
                named |= own
                lines |= line_numbers([span]) - self._table_headers - self._marks
            self._check_whole(lines, step)
            chosen.append(lines)
        places = [
            self.place_of(step, lines) for step, lines in zip(steps, chosen, strict=True) if step.leaves_line
        ]
        self._add_emptied(chosen, places)
        self._check_what_stays(chosen, steps)
        return chosen

    def place_of(self, step: Step, lines: Collection[int]) -> int:
        """The first line of a step's first range that is a heading or belongs to an entry."""
        named = (line for first, last in step.spans for line in range(first, last + 1) if line in lines)
        return next(line for line in named if line in self._entry_at or line in self._headings)

    def _refusal(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._path}:{line}: {cause}; nothing was changed")

    def _check_bounds(self, span: Span) -> None:
        if span[1] > len(self._document.lines):
            raise self._refusal(span[1], f"the file ends at line {len(self._document.lines)}")
        if span[0] <= self._document.front:
            raise self._refusal(span[0], "front matter cannot be moved")

    def _check_whole(self, lines: set[int], step: Step) -> None:
        entries = {self._entry_at[line].span for line in lines if line in self._entry_at}
        if not entries and lines.isdisjoint(self._headings):
            raise self._refusal(step.spans[0][0], "this step names no entry")
        for span in sorted(entries):
            if span[0] in self._outline.kept:
                raise self._refusal(span[0], "a keep mark covers this entry; remove the mark to move it")
            if any(self._document.lines[line - 1].strip() for line in line_numbers([span]) - lines):
                raise self._refusal(span[0], f"the plan takes only part of the entry at {format_span(span)}")
            lines |= line_numbers([span])
        for opening, closing in _tag_pairs(self._document):
            if (opening in lines) != (closing in lines):
                raise self._refusal(
                    opening, f"the plan divides the HTML block at {format_span((opening, closing))}"
                )

    def _add_emptied(self, chosen: list[set[int]], places: Collection[int]) -> None:
        """Gives each heading and table header with nothing left under it to the step that emptied it.

        `places` are the lines at which steps leave a line of their own.
        """
        step_at = {line: number for number, lines in enumerate(chosen) for line in lines}

        def take(number: int, span: Span) -> None:
            for line in line_numbers([span]) - step_at.keys() - self._definitions:
                chosen[number].add(line)
                step_at[line] = number

        for table in (block for block in self._document.blocks if block.kind == "table" and block.children):
            if all(row.first in step_at for row in table.children):
                take(step_at[table.children[0].first], (table.first, table.last))
        for section in reversed(self._document.sections[1:]):
            span = (
                self._outline.heading_marks.get(section.first, (section.first,))[0],
                self._outline.end_of(section),
            )
            content = self._content_of(section)
            is_emptied = (
                content and all(line in step_at for line in content) and section is not self._document.title
            )
            if section.first in step_at or (is_emptied and set(places).isdisjoint(content)):
                if left := [line for line in content if line not in step_at]:
                    raise self._refusal(
                        left[0], f"the plan takes the heading at line {section.first} without this"
                    )
                if section.first in self._outline.kept:
                    raise self._refusal(
                        section.first, "a keep mark covers this section; remove the mark to move it"
                    )
                take(step_at.get(section.first, step_at[content[0]] if content else 0), span)

    def _content_of(self, section: Section) -> list[int]:
        """The lines under a heading that belong to an entry or are a subheading."""
        lines = range(self._document.heading(section)[1] + 1, self._outline.end_of(section) + 1)
        return [line for line in lines if line in self._entry_at or line in self._headings]

    def _check_what_stays(self, chosen: Sequence[set[int]], steps: Sequence[Step]) -> None:
        leaving = set().union(*chosen)
        for entry in self._outline.entries:
            parents = [first for first, _ in entry.context if first in leaving]
            if parents and entry.span[0] not in leaving:
                raise self._refusal(
                    entry.span[0], f"the plan takes the bullet at line {parents[0]} without this"
                )
        for line in (step.into for step in steps if step.into):
            if line not in self._entry_at or line in leaving:
                raise self._refusal(line, "`into` must be a line of an entry that stays")


def _tag_pairs(document: Document) -> Iterator[Span]:
    """The lines of each opening HTML tag and its closing tag, where those differ."""
    unclosed: dict[str, list[int]] = {}
    for number, line in enumerate(document.prose, 1):
        bare = inline.without(line, inline.code_spans(line)) if "<" in line else ""
        for closes, name in re.findall(r"<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?>", bare):
            opened = unclosed.setdefault(name.lower(), [])
            if not closes:
                opened.append(number)
            elif opened and (first := opened.pop()) < number:
                yield first, number
