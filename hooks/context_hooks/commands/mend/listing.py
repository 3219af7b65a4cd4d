"""The rows by which `plan` shows a file: every entry if there is room, and else fewer and coarser rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from context_hooks.base.sizes import format_size
from context_hooks.base.text import Span, clip, line_numbers, pluralize
from context_hooks.clauses.entries import Entry, Outline
from context_hooks.markdown import inline
from context_hooks.markdown.document import Section
from context_hooks.output.layout import columns

_QUOTED_CHARS = 60


class Row(NamedTuple):
    span: Span
    note: str
    text: str


class Listing(NamedTuple):
    """One way to show a file, or some sections of it."""

    lines: list[str]
    is_whole: bool
    """Whether every entry has a row of its own."""


def opening_words(outline: Outline, entry: Entry, most: int) -> str:
    return clip(inline.plain(outline.document.source(entry.span)[:600]), most)


def listings(
    outline: Outline, entries: Sequence[Entry], sections: Sequence[Section], hints: Mapping[Span, str]
) -> Iterator[Listing]:
    """The ways to show some entries and the sections that hold them, from the fullest to the shortest."""
    entry_rows = [
        Row(entry.span, hints.get(entry.span, ""), opening_words(outline, entry, _QUOTED_CHARS))
        for entry in entries
    ]
    in_entries = line_numbers(entry.span for entry in entries)
    headings = [_section_row(outline, section) for section in sections if section.first not in in_entries]
    yield Listing(_table(outline, sorted([*headings, *entry_rows])), is_whole=True)
    rows = entry_rows
    for depth in sorted({len(section.above) for section in sections}, reverse=True):
        shown = [section for section in sections if len(section.above) <= depth]
        if len(shown) > 1:
            yield Listing(_table(outline, _section_rows(outline, entries, shown)), is_whole=False)
            rows = _section_rows(outline, entries, [each for each in shown if len(each.above) == depth])
    for size in range(2, len(rows) + 1):
        yield Listing(_table(outline, _joined(rows, size)), is_whole=False)


def _section_row(outline: Outline, section: Section) -> Row:
    title = f"{'#' * section.level} {clip(section.title, _QUOTED_CHARS)}"
    return Row((section.first, outline.end_of(section)), "", title)


def _section_rows(outline: Outline, entries: Sequence[Entry], sections: Sequence[Section]) -> list[Row]:
    """A row for each section with its number of entries, after one for the entries before the first."""
    rows = [_section_row(outline, section) for section in sections]
    if before := [entry for entry in entries if entry.span[1] < sections[0].first]:
        span = before[0].span[0], before[-1].span[1]
        rows.insert(0, Row(span, "", opening_words(outline, before[0], _QUOTED_CHARS)))
    starts = [entry.span[0] for entry in entries]
    counts = (bisect_right(starts, last) - bisect_left(starts, first) for (first, last), _, _ in rows)
    return [
        row._replace(note=pluralize(count, "entry", "entries"))
        for row, count in zip(rows, counts, strict=True)
    ]


def _joined(rows: Sequence[Row], size: int) -> list[Row]:
    """One row for each run of `size` rows, which quotes the first of them."""
    runs = (rows[start : start + size] for start in range(0, len(rows), size))
    return [Row((run[0].span[0], run[-1].span[1]), f"first of {len(run)}", run[0].text) for run in runs]


def _table(outline: Outline, rows: Sequence[Row]) -> list[str]:
    cells = [
        [f"[{span[0]}, {span[1]}]", format_size(outline.document.size(span)), note, text]
        for span, note, text in rows
    ]
    return [f"#{line[1:]}" for line in columns(cells, "<><<")]
