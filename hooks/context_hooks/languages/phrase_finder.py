"""Finds the lines on which a phrase may stand, far faster than a lexicon reads them.

It ignores punctuation and emphasis, so it may name too many lines, but never too few.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from string import ascii_letters
from typing import AnyStr

from context_hooks.languages.lexicon import normal

_KEPT = f"\n{ascii_letters}".encode()
_LETTERS_ONLY = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()
_LETTERS_AND_GAPS = f"{ascii_letters} \t\r*_`".encode()


class SearchText:
    """Lines that are folded and taken apart once, for any number of finders."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n ".join([line if line.isascii() else normal(line) for line in lines])
        data = f" {text}\n".encode("utf-8", "replace")
        self.letters = data.translate(_LETTERS_ONLY, b"*`")
        """The words in Latin letters, with spaces for all else. Each line opens with a space."""
        self.words = set(self.letters.split())
        self.rest = data.translate(None, _LETTERS_AND_GAPS).decode().replace("\ufe0f", "")
        """All the other characters, with nothing between them."""
        self.characters = set(self.rest)


class PhraseFinder:
    def __init__(self, *lists: Iterable[str]) -> None:
        text = SearchText(" ".join(phrase.split()) for phrases in lists for phrase in phrases)
        self._latin: dict[bytes, set[bytes]] = defaultdict(set)
        """The phrases that have Latin letters, by their longest word."""
        self._others: dict[str, set[str]] = defaultdict(set)
        """The other phrases, by one of their characters."""
        for letters, rest in zip(text.letters.split(b"\n"), text.rest.split("\n"), strict=True):
            if words := letters.split():
                self._latin[max(words, key=len)].add(_spaced(letters))
            elif rest:
                self._others[max(rest)].add(rest)

    def lines_in(self, text: SearchText) -> set[int]:
        """The numbers of the lines that may hold one of the phrases."""
        numbers = set()
        for word in self._latin.keys() & text.words:
            for number, letters in _lines_with(b" " + word, text.letters, b"\n"):
                line = _spaced(letters)
                if any(phrase in line for phrase in self._latin[word]):
                    numbers.add(number)
        for character in self._others.keys() & text.characters:
            for phrase in self._others[character]:
                numbers.update(number for number, _ in _lines_with(phrase, text.rest, "\n"))
        return numbers


def _spaced(letters: bytes) -> bytes:
    """The words with one space between them, and one on either side."""
    return b" %b " % b" ".join(letters.split())


def _lines_with(part: AnyStr, text: AnyStr, line_end: AnyStr) -> Iterator[tuple[int, AnyStr]]:
    """The number and the text of each line that holds a part."""
    number, end = 1, 0
    while (found := text.find(part, end)) >= 0:
        number += text.count(line_end, end, found)
        end = text.find(line_end, found)
        yield number, text[text.rfind(line_end, 0, found) + 1 : end]
