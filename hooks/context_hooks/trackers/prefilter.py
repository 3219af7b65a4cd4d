"""Finds the few lines of a file that could say that something is out, at about the speed of one scan.

Most markdown holds no tracker, and must be ruled out before it is parsed. The scan runs on a sketch of the
text: its folded bytes without emphasis, with `0` for a digit, `|` for the end of a cell or a label, and `,`
for any other mark but `#`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from string import digits, punctuation
from typing import NamedTuple

from context_hooks.base.text import fold_case

_SKETCH = bytes.maketrans(
    (punctuation + digits + "\t\r#|:-_").encode(), b"," * len(punctuation) + b"0" * len(digits) + b"  #||  "
).lower()
_ENDS_PART = re.compile(rb" *(?:[^a-z ]|$)")
NEARBY_LINES = 8


class Candidates(NamedTuple):
    telling: set[int]
    """The lines with a status such as "submitted", or a phrase such as "decision expected"."""
    all: set[int] | None
    """Those, and the lines with a status such as "pending" near a sign of submissions. None is every line."""


class PhraseFinder:
    """Finds phrases in a sketch. Each pattern is compiled when a text first needs it."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = phrases

    @cached_property
    def _sketches(self) -> set[bytes]:
        return {b" ".join(_sketch(phrase).split()) for phrase in self._phrases} - {b""}

    @cached_property
    def _latin(self) -> re.Pattern[bytes]:
        return re.compile(rb"[^a-z](%b)(?![a-z])" % _any_of(filter(bytes.isascii, self._sketches)))

    @cached_property
    def _other(self) -> re.Pattern[bytes]:
        return re.compile(b"(%b)" % _any_of(each for each in self._sketches if not each.isascii()))

    def is_in(self, text: str) -> bool:
        return any(self.find(b"\n" + _sketch(text)))

    def find(self, sketch: bytes) -> Iterator[tuple[int, int, int]]:
        """The line, start and end of each phrase. The sketch opens with a line end."""
        for pattern in [self._latin] if sketch.isascii() else [self._latin, self._other]:
            number = position = 0
            for found in pattern.finditer(sketch):
                number, position = number + sketch.count(b"\n", position, found.end()), found.end()
                yield number, *found.span(1)


class Prefilter(NamedTuple):
    sent: PhraseFinder
    """Statuses such as "submitted", and the user's own words."""
    cues: PhraseFinder
    """Words such as "results", which may lead to the day of an announcement."""
    announcements: PhraseFinder
    """Phrases such as "decision expected"."""
    weak: PhraseFinder
    """Statuses such as "pending", which count only near one of the next two."""
    nouns: PhraseFinder
    labels: PhraseFinder
    """Words such as "company", which count only at the end of a label, a cell or a line."""

    def candidates(self, path: str, text: str) -> Candidates:
        sketch = b"\n" + _sketch(text if "\n" in text else text.replace("\r", "\n"))

        def line_at(start: int) -> bytes:
            return (
                b"\n"
                + sketch[
                    sketch.rfind(b"\n", max(start - 1000, 0), start) + 1 or max(start - 1000, 0) : start
                    + 1000
                ].partition(b"\n")[0]
            )

        telling = {
            number
            for number, start, end in self.sent.find(sketch)
            if _is_status(sketch, start, end)
            or (b"0" in (line := line_at(start)) and any(self.cues.find(line)))
        }
        telling.update(
            number for number, start, _ in self.announcements.find(sketch) if b"0" in line_at(start)
        )
        weak = {number for number, start, end in self.weak.find(sketch) if _is_status(sketch, start, end)}
        return Candidates(telling, telling.union(self._near_signs(path, sketch, weak - telling)))

    def _near_signs(self, path: str, sketch: bytes, numbers: set[int]) -> Iterator[int]:
        """Those of the lines that have a noun in the path or a heading above, or a noun or label nearby."""
        if not numbers or self.nouns.is_in(path):
            yield from numbers
            return
        nouns = [number for number, _, _ in self.nouns.find(sketch)]
        labels = (
            number
            for number, _, end in self.labels.find(sketch)
            if re.match(rb"[^\n|,]{0,24}\|| *\n", sketch[end : end + 25])
        )
        signs = sorted([*nouns, *labels])
        lines = sketch.split(b"\n") if signs else []
        first_heading = min(
            (number for number in nouns if lines[number].startswith(b"#")), default=len(lines)
        )
        top = previous = 0
        for number in sorted(numbers) if signs else ():
            # A row's signs stand in its table's header, however far up that is.
            above = number
            while above > previous + 1 and (b"|" in lines[above - 1] or not lines[above - 1].strip()):
                above -= 1
            top, previous = top if above == previous + 1 and previous else above, number
            if number > first_heading or bisect_left(signs, top - NEARBY_LINES // 2) < bisect_right(
                signs, number + NEARBY_LINES
            ):
                yield number


def _sketch(text: str) -> bytes:
    data = text.encode() if text.isascii() else fold_case(text).replace("’", "").encode("utf-8", "replace")
    return data.translate(_SKETCH, b"*'`")


def _is_status(sketch: bytes, start: int, end: int) -> bool:
    """Whether a phrase opens or ends a part of its line, as a status does and a word in a sentence does
    not.
    """
    return not sketch[max(start - 8, 0) : start].rstrip(b" ")[-1:].isalpha() or bool(
        _ENDS_PART.match(sketch, end)
    )


def _any_of(phrases: Iterable[bytes]) -> bytes:
    """A pattern in the shape of a trie, which the engine walks without trying each phrase in turn."""
    ordered = sorted(phrases)
    branches = [
        (b" *" if first == b" " else re.escape(first)) + _any_of(each[1:] for each in group)
        for first, group in groupby(filter(None, ordered), lambda each: each[:1])
    ]
    if not branches:
        return b"" if ordered else b"(?!)"
    is_optional = not ordered[0]
    return (
        b"(?:%b)%b" % (b"|".join(branches), b"?" if is_optional else b"")
        if is_optional or branches[1:]
        else branches[0]
    )
