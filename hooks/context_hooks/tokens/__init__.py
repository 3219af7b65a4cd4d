"""Token counts: exact when tiktoken and the vocabulary are on this machine, and estimated otherwise."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from context_hooks.base.cache import Cache, digest
from context_hooks.snapshot.recorder import Recorder
from context_hooks.tokens import vocabulary

if TYPE_CHECKING:
    from tiktoken import Encoding

_LONGEST_PIECE = 4096


class TokenCounter:
    def __init__(
        self, encoding: str, configured: str, download: bool, cache: Cache, recorder: Recorder
    ) -> None:
        self._name, self._cache = encoding, cache
        self._data = vocabulary.find(recorder, encoding, configured)
        if (download or self._data) and not find_spec("tiktoken"):
            self._data = None
            recorder.uncacheable = True  # It may be installed before the next run.
        elif download and not self._data:
            self._data = vocabulary.download(recorder, encoding)
        self.exact = bool(self._data)

    @cached_property
    def _encoding(self) -> Encoding:
        return vocabulary.load(self._name, self._data or b"")

    def count(self, text: str) -> int:
        if not self.exact:
            return estimate(text)
        return int(self._cache.file("tokens", self._name).memo(digest(text), lambda: self._encode(text)))

    def _encode(self, text: str) -> int:
        # tiktoken is quadratic in one unbroken run. No real word comes near this length.
        runs = rf"(?<!\S)(\S{{{_LONGEST_PIECE},}})|(?<!\s)(\s{{{_LONGEST_PIECE},}})"
        total = 0
        for index, piece in enumerate(re.split(runs, text)):
            is_long_run = index % 3 != 0  # Each ordinary piece is followed by the pattern's two groups.
            step = _LONGEST_PIECE if is_long_run else len(piece) + 1
            for start in range(0, len(piece or ""), step):
                total += len(self._encoding.encode_ordinary(piece[start : start + step]))
        return total


# Classes by the first byte of a character in UTF-8. All other ASCII is punctuation, ".".
_FIRST_BYTES = {
    "a": range(97, 123),
    "A": range(65, 91),
    "0": range(48, 58),
    " ": b" \t",
    "n": b"\r\n",
    "e": range(0xC2, 0xCE),  # Accented Latin
    "c": range(0xCE, 0xE0),  # Greek, Cyrillic, Hebrew, Arabic
    "i": range(0xE0, 0xE2),  # Indic, Thai
    "s": b"\xe2\xee\xef",  # Symbols, full-width forms
    "k": b"\xe3",  # Kana, CJK punctuation
    "h": range(0xE4, 0xEA),  # Han
    "g": range(0xEA, 0xEE),  # Hangul
    "m": range(0xF0, 0x100),  # Emoji
}
_CLASS_OF = {byte: ord(name) for name, members in _FIRST_BYTES.items() for byte in members}
_CLASSES = bytes(_CLASS_OF.get(byte, ord(".")) for byte in range(256))
_LATER_BYTES = bytes(range(0x80, 0xC0))

# A non-negative least-squares fit of the relative error. docs/figures.md names the texts.
_WEIGHTS = {
    b"a": 0.14,
    b" a": 0.39,
    b".a": 0.81,
    b"A": 0.33,
    b" A": 0.34,
    b".A": 1.46,
    b"0": 0.87,
    b" 0": 1.91,
    b"0a": 0.77,
    b".": 0.13,
    b" .": 1.15,
    b"n": 0.88,
    b"n ": 1.31,
    b"e": 0.81,
    b"c": 0.31,
    b"i": 0.41,
    b"s": 0.46,
    b"k": 0.69,
    b"h": 0.85,
    b"g": 0.76,
    b"m": 1.53,
}


@lru_cache(maxsize=256)
def estimate(text: str) -> int:
    data = text.encode("utf-8", "replace").replace(b"\r\n", b"\n")
    classes = data.translate(_CLASSES, _LATER_BYTES)
    return round(sum(weight * classes.count(pattern) for pattern, weight in _WEIGHTS.items()))
