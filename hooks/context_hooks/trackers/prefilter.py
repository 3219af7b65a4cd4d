"""Finds the few lines of a file that could say that something is out, at about the speed of one scan.

Most markdown holds no tracker, and must be ruled out before it is parsed. The scan runs on a sketch of the
text: its folded bytes without emphasis, with `0` for a digit, `|` for the end of a cell or a label, and `,`
for any other mark but `#`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate, compress, groupby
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


_LETTERS = bytes(byte if byte in b"\nabcdefghijklmnopqrstuvwxyz" else 32 for byte in range(256))


class Sketch:
    """A text's sketch, with the lines on which a phrase could stand. One pass finds those for all finders."""

    def __init__(self, text: str, keys: frozenset[bytes], initials: re.Pattern[str]) -> None:
        text = _folded(text if "\n" in text else text.replace("\r", "\n"))
        self.data = b"\n" + _sketch(text)
        lines = self.data.translate(_LETTERS).split(b"\n")
        self.starts = [0, *accumulate(map((1).__add__, map(len, lines)))]
        present = list(map(keys.intersection, map(bytes.split, lines)))
        self.keyed = list(compress(enumerate(present), present))
        """The lines with some of the key words, and which."""
        written = () if text.isascii() else enumerate(text.split("\n"), 1)
        self.foreign = [number for number, line in written if not line.isascii() and initials.search(line)]
        """The lines with a character that is telling of some phrase outside ASCII."""


class PhraseFinder:
    """Finds phrases in a sketch. Each pattern is compiled when a text first needs it."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = phrases

    @cached_property
    def _sketches(self) -> set[bytes]:
        return {b" ".join(_sketch(_folded(phrase)).split()) for phrase in self._phrases} - {b""}

    @cached_property
    def _latin(self) -> re.Pattern[bytes]:
        return re.compile(rb"[^a-z](%b)(?![a-z])" % _any_of(filter(bytes.isascii, self._sketches)))

    @cached_property
    def _other(self) -> re.Pattern[bytes]:
        return re.compile(b"(%b)" % _any_of(each for each in self._sketches if not each.isascii()))

    @cached_property
    def keys(self) -> frozenset[bytes]:
        """The longest word of each phrase in Latin letters."""
        spelled = (each.translate(_LETTERS).split() for each in self._sketches if each.isascii())
        return frozenset(max(words, key=len) for words in spelled if words)

    @cached_property
    def initials(self) -> set[str]:
        """One character of each other phrase."""
        return {max(each.decode("utf-8", "replace")) for each in self._sketches if not each.isascii()}

    def is_in(self, text: str) -> bool:
        return self.is_on(b"\n" + _sketch(_folded(text)))

    def is_on(self, line: bytes) -> bool:
        """For a line of a sketch, after a line end."""
        return bool(self._latin.search(line) or (not line.isascii() and self._other.search(line)))

    def find(self, sketch: Sketch) -> Iterator[tuple[int, int, int]]:
        """The line, start and end of each phrase."""
        data, starts, keys = sketch.data, sketch.starts, self.keys
        for number, present in sketch.keyed:
            if not keys.isdisjoint(present):
                for found in self._latin.finditer(data, starts[number] - 1, starts[number + 1]):
                    yield number, *found.span(1)
        for number in sketch.foreign:
            for found in self._other.finditer(data, starts[number], starts[number + 1]):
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
        whole = Sketch(text, *_all_keys(self))
        sketch = whole.data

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
            for number, start, end in self.sent.find(whole)
            if _is_status(sketch, start, end) or (b"0" in (line := line_at(start)) and self.cues.is_on(line))
        }
        telling.update(
            number for number, start, _ in self.announcements.find(whole) if b"0" in line_at(start)
        )
        weak = {number for number, start, end in self.weak.find(whole) if _is_status(sketch, start, end)}
        return Candidates(telling, telling.union(self._near_signs(path, whole, weak - telling)))

    def _near_signs(self, path: str, whole: Sketch, numbers: set[int]) -> Iterator[int]:
        """Those of the lines that have a noun in the path or a heading above, or a noun or label nearby."""
        if not numbers or self.nouns.is_in(path):
            yield from numbers
            return
        sketch = whole.data
        nouns = [number for number, _, _ in self.nouns.find(whole)]
        labels = (
            number
            for number, _, end in self.labels.find(whole)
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


@cache
def _all_keys(prefilter: Prefilter) -> tuple[frozenset[bytes], re.Pattern[str]]:
    finders = [finder for finder in prefilter if finder is not prefilter.cues]
    initials = "".join(sorted({char for finder in finders for char in finder.initials}))
    return frozenset(key for finder in finders for key in finder.keys), re.compile(f"[{initials}]")


def _folded(text: str) -> str:
    """Only the lines outside ASCII need it, since the sketch's table lowers the rest."""
    if text.isascii():
        return text
    return "\n".join([line if line.isascii() else fold_case(line) for line in text.split("\n")]).replace(
        "’", ""
    )


def _sketch(folded: str) -> bytes:
    return folded.encode("utf-8", "replace").translate(_SKETCH, b"*'`")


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
