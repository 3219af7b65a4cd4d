"""Finds the lines on which a phrase may stand, far faster than a lexicon reads them.

It ignores punctuation and emphasis, so it may name too many lines, but never too few.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from string import ascii_letters
from typing import AnyStr

from context_hooks.base.text import fold_case

_KEPT = f"\n{ascii_letters}".encode()
_LETTERS_ONLY = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()
_LETTERS_AND_GAPS = f"{ascii_letters} \t\r*_`".encode()


class SearchText:
    """Lines that are folded and taken apart once, for any number of finders. Their line ends stay."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join([line if line.isascii() else fold_case(line) for line in lines])
        data = text.encode("utf-8", "replace")
        self.letters = data.translate(_LETTERS_ONLY, b"*`")
        """The words in Latin letters, with spaces for all else."""
        self.words = set(self.letters.split())
        self.rest = data.translate(None, _LETTERS_AND_GAPS).decode().replace("\ufe0f", "")
        """All the other characters, with nothing between them."""
        self.characters = set(self.rest)


class PhraseFinder:
    def __init__(self, *lists: Iterable[str]) -> None:
        text = SearchText(" ".join(phrase.split()) for phrases in lists for phrase in phrases)
        self._latin: dict[bytes, set[tuple[bytes, ...]]] = defaultdict(set)
        """The phrases that have Latin letters, by their longest word."""
        self._others: dict[str, set[str]] = defaultdict(set)
        """The other phrases, by one of their characters."""
        for letters, rest in zip(text.letters.split(b"\n"), text.rest.split("\n"), strict=True):
            if words := tuple(letters.split()):
                # "Result" alone finds every line that "result date" would.
                if not any((word,) in self._latin.get(word, ()) for word in words):
                    self._latin[max(words, key=len)].add(words)
            elif rest:
                self._others[max(rest)].add(rest)

    def lines_in(self, text: SearchText) -> set[int]:
        """The numbers of the lines that may hold one of the phrases."""
        numbers: set[int] = set()
        for word in self._latin.keys() & text.words:
            for first, *others in filter(text.words.issuperset, self._latin[word]):
                # A pattern that starts with letters is found much faster than one that starts with \b.
                start = rb"%b(?<!\w%b)" % (first, first)
                numbers.update(_lines_of(b" +".join([start, *others]) + rb"\b", text.letters, b"\n"))
        for character in self._others.keys() & text.characters:
            for phrase in self._others[character]:
                if phrase in text.rest:
                    numbers.update(_lines_of(re.escape(phrase), text.rest, "\n"))
        return numbers


def _lines_of(pattern: AnyStr, text: AnyStr, line_end: AnyStr) -> Iterator[int]:
    number, position = 1, 0
    for found in re.finditer(pattern, text):
        number += text.count(line_end, position, found.start())
        position = found.start()
        yield number
