"""Finds the lines on which a phrase may stand, far faster than a lexicon reads them.

It ignores punctuation and emphasis, so it may name too many lines, but never too few.
"""

import re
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


class PhraseFinder:
    def __init__(self, *lists: Iterable[str]) -> None:
        text = SearchText(" ".join(phrase.split()) for phrases in lists for phrase in phrases)
        phrases = list(zip(map(bytes.split, text.letters.split(b"\n")), text.rest.split("\n"), strict=True))
        single_words = {words[0] for words, _ in phrases if len(words) == 1}
        # "Result" alone finds every line that "result date" would.
        self._latin = {
            tuple(words)
            for words, _ in phrases
            if len(words) == 1 or (words and single_words.isdisjoint(words))
        }
        others = {re.escape(rest) for words, rest in phrases if rest and not words}
        self._others = "|".join(sorted(others)) or "(?!)"

    def lines_in(self, text: SearchText) -> Iterator[int]:
        """The numbers of the lines that may hold one of the phrases, in no order and with repeats."""
        for first, *others in filter(text.words.issuperset, self._latin):
            # A pattern that starts with letters is found much faster than one that starts with \b.
            start = rb"%b(?<!\w%b)" % (first, first)
            yield from _lines_of(b" +".join([start, *others]) + rb"\b", text.letters, b"\n")
        yield from _lines_of(self._others, text.rest, "\n")


def _lines_of(pattern: AnyStr, text: AnyStr, line_end: AnyStr) -> Iterator[int]:
    number, position = 1, 0
    for found in re.finditer(pattern, text):
        number += text.count(line_end, position, found.start())
        position = found.start()
        yield number
