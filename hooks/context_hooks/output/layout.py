"""Columns and bars for a terminal, in which Hangul and Han take two cells."""

from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width, normalize

from context_hooks.base.text import printable


def width(text: str) -> int:
    cells = (1 + (east_asian_width(char) in "WF") for char in normalize("NFC", text) if not combining(char))
    return len(text) if text.isascii() else sum(cells)


def columns(rows: Sequence[Sequence[str]], align: str) -> Iterator[str]:
    """Rows as indented, aligned lines. `align` has a `<` or a `>` for each column."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(width(cell) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = (" " * (most - width(cell)) for cell, most in zip(row, widths, strict=True))
        cells = (
            cell + gap if side == "<" else gap + cell
            for cell, gap, side in zip(row, gaps, align, strict=True)
        )
        yield f"  {'  '.join(cells)}".rstrip()


def bar(share: float, cells: int = 10, track: str = " ") -> str:
    return ("█" * min(cells, max(round(share * cells), share > 0))).ljust(cells, track)
