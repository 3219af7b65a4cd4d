"""Finds the lines on which a phrase may stand, far faster than a lexicon reads them.

It ignores punctuation, digits and emphasis, so it may name too many lines, but never too few.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from string import ascii_letters
from typing import AnyStr

from context_hooks.base.text import fold_case

_LINE_END = b"\0"  # Unlike a line feed, it stays when a text is split into words.
_KEPT = _LINE_END + ascii_letters.encode()
_LETTERS_ONLY = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()
_ASCII_BUT_LINE_END = bytes(range(1, 128))


class SearchText:
    """Lines that are folded and taken apart once, for any number of finders."""

    def __init__(self, lines: Iterable[str]) -> None:
        folded = [line if line.isascii() else fold_case(line) for line in lines]
        data = " \0 ".join([*folded, ""]).encode("utf-8", "replace")
        self._words_in_order = data.translate(_LETTERS_ONLY, b"*`").split()
        self.words = set(self._words_in_order)
        """The words in Latin letters."""
        others = data.translate(None, _ASCII_BUT_LINE_END).decode()
        self.others = others.replace("\ufe0f", "").replace("’", "")
        """The characters outside ASCII, with nothing between them."""

    @cached_property
    def latin(self) -> bytes:
        """The words in Latin letters, with one space on either side of each."""
        return b" %b " % b" ".join(self._words_in_order)


class PhraseFinder:
    def __init__(self, *lists: Iterable[str]) -> None:
        text = SearchText(phrase for phrases in lists for phrase in phrases)
        self._latin: dict[bytes, set[bytes]] = defaultdict(set)
        """The phrases that have Latin letters, by their longest word."""
        self._others: dict[str, set[str]] = defaultdict(set)
        """The other phrases, by one of their characters. One such as "1" has none, and fits any line."""
        forms = zip(text.latin.split(_LINE_END), text.others.split("\0"), strict=True)
        for latin, others in list(forms)[:-1]:
            if words := latin.split():
                self._latin[max(words, key=len)].add(latin)
            else:
                self._others[max(others, default="")].add(others)

    def lines_in(self, text: SearchText) -> set[int]:
        """The numbers of the lines that may hold one of the phrases."""
        numbers: set[int] = set()
        for word in self._latin.keys() & text.words:
            for latin in self._latin[word]:
                if text.words.issuperset(latin.split()):
                    numbers.update(_lines_with(latin, text.latin, _LINE_END))
        for character in filter(text.others.__contains__, self._others):
            for others in self._others[character]:
                numbers.update(_lines_with(others, text.others, "\0"))
        return numbers


def _lines_with(part: AnyStr, text: AnyStr, line_end: AnyStr) -> Iterator[int]:
    """The number of each line that holds a part."""
    number, start = 0, 0
    while start < len(text) and (found := text.find(part, start)) >= 0:
        number += 1 + text.count(line_end, start, found)
        start = text.index(line_end, found) + 1
        yield number
