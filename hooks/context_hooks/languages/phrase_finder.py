"""Finds the lines on which a phrase may stand, far faster than a lexicon reads them.

It ignores punctuation and emphasis, so it may name too many lines, but never too few.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from string import ascii_letters

from context_hooks.base.text import fold_case
from context_hooks.languages.lexicon import normal, tokens

_KEPT = f"\n{ascii_letters}".encode()
_LETTERS_ONLY = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256)).lower()
_GAPS = re.compile(r"[\s*_`\ufe0f]+")


class PhraseFinder:
    def __init__(self, *lists: Iterable[str]) -> None:
        self._latin: dict[bytes, list[bytes]] = defaultdict(list)
        """The phrases in plain Latin letters, by their longest word."""
        others = set()
        for phrase in {normal(phrase) for phrases in lists for phrase in phrases}:
            if phrase.isascii() and (words := _letters(phrase).split()):
                self._latin[max(words, key=len)].append(b" %b " % b" ".join(words))
            else:
                others.add("".join(tokens(phrase)))
        self._others = re.compile("|".join(map(re.escape, sorted(filter(None, others)))) or "(?!)")
        # Most lines that are not ASCII have only a dash or an emoji, and this rules them out quickly.
        clues = "".join(sorted({max(phrase) for phrase in others if phrase}))
        self._clue = re.compile(f"[{re.escape(clues)}]" if clues else "(?!)")
        self._has_symbols = any(map(str.isascii, others))

    def lines_in(self, lines: Sequence[str]) -> set[int]:
        """The numbers of the lines that may hold one of the phrases."""
        found, folded = set(), list(lines)
        for index, line in enumerate(lines):
            if self._has_symbols or not line.isascii():
                folded[index] = fold_case(line)
                if self._clue.search(folded[index]) and self._others.search(_GAPS.sub("", normal(line))):
                    found.add(index + 1)
        keys = self._latin.keys()
        for number, words in enumerate(map(bytes.split, _letters("\n".join(folded)).split(b"\n")), 1):
            if not keys.isdisjoint(words):
                joined = b" %b " % b" ".join(words)
                if any(phrase in joined for key in keys & words for phrase in self._latin[key]):
                    found.add(number)
        return found


def _letters(text: str) -> bytes:
    """The text in lower case, without emphasis marks, and with a space for all else but line ends."""
    return text.encode("utf-8", "replace").translate(_LETTERS_ONLY, b"*`")
