"""Token counts: exact when the vocabulary is on this machine, and estimated otherwise."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from context_hooks.base.cache import Cache, digest
from context_hooks.tokens import vocabulary
from context_hooks.tokens.estimate import estimate
from context_hooks.tokens.vocabulary import ENCODINGS

if TYPE_CHECKING:
    from tiktoken import Encoding

__all__ = ["ENCODINGS", "TokenCounter"]

_LONGEST_PIECE = 4096


class TokenCounter:
    def __init__(self, encoding: str, configured: str, download: bool, cache: Cache) -> None:
        self._name, self._cache = encoding, cache
        self._data = vocabulary.find(encoding, configured) or (download and vocabulary.download(encoding))
        self.exact = bool(self._data)

    @cached_property
    def _encoding(self) -> Encoding:
        return vocabulary.load(self._name, self._data or b"")

    def count(self, text: str) -> int:
        if not self.exact:
            return estimate(text)
        return int(self._cache.file("tokens", self._name).memo(digest(text), lambda: self._encode(text)))

    def _encode(self, text: str) -> int:
        import re

        # tiktoken is quadratic in one unbroken run. No real word comes near this length.
        runs = rf"(?<!\S)(\S{{{_LONGEST_PIECE},}})|(?<!\s)(\s{{{_LONGEST_PIECE},}})"
        total = 0
        for index, piece in enumerate(re.split(runs, text)):
            step = _LONGEST_PIECE if index % 3 else len(piece) + 1
            for start in range(0, len(piece or ""), step):
                total += len(self._encoding.encode_ordinary(piece[start : start + step]))
        return total
