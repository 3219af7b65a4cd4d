"""Pipe tables as people mean them.

CommonMark ends a table at a blank line or a comment and splits `[[a|b]]` in two. Either would hide a
row or shift its cells, so rows are read here, from the lines that the parser says are prose.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CELL_PIECE = r"\\.|\[\[[^\[\]]*\]\]|\||[^\\\[|]+|."


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    header: Row
    rows: list[Row]


def cells(line: str) -> list[str]:
    line = line.lstrip("> \t").rstrip()
    if "[[" in line or "\\" in line:
        pieces: list[list[str]] = [[]]
        for piece in re.findall(_CELL_PIECE, line):
            if piece == "|":
                pieces.append([])
            else:
                pieces[-1].append("|" if piece == "\\|" else piece.replace("\\|", "|"))
        found = ["".join(cell) for cell in pieces]
    else:
        found = line.split("|")
    found = found[line.startswith("|") : -1 if line.endswith("|") and not found[-1] else None]
    return [cell.strip() for cell in found]


def _is_divider(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-: \t>")


def tables(lines: list[str]) -> Iterator[Table]:
    table: Table | None = None
    interrupted = False
    for number, line in enumerate(lines, 1):
        if table is None and "|" not in line:
            continue
        bare = line.lstrip("> \t")
        following = lines[number] if number < len(lines) else ""
        # Among rows, `| - | - |` is an empty row and not the start of another table.
        starts = _is_divider(following) and (table is None or interrupted or "--" in following)
        if not bare:
            interrupted = True
        elif "|" in bare and starts and not _is_divider(line):
            if table:
                yield table
            table, interrupted = Table(Row(number, cells(line)), []), False
        elif table and "|" in bare and _continues(table, bare, interrupted):
            interrupted = False
            if not _is_divider(line):
                table.rows.append(Row(number, cells(line)))
        elif table and (interrupted or bare.startswith("#")):
            yield table
            table = None
    if table:
        yield table


def _continues(table: Table, line: str, interrupted: bool) -> bool:
    if line.startswith("|"):
        return True
    is_block = re.match(r"#{1,6} |[-*+] (?!\|)", line)
    return not is_block and (not interrupted or len(cells(line)) >= max(2, len(table.header.cells) - 1))
