"""Measures how much texts resemble each other, by TF-IDF and without comparing all pairs."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from context_hooks.base.text import fold_case
from context_hooks.markdown import inline

Vector = dict[str, float]
_Key = TypeVar("_Key")

_LONGEST_TEXT = 6000
_LONGEST_POSTING = 30
_KEY_TERMS = 24
_UNSEEN_TEXTS = 10  # Added to the count, or a word that all of a tiny file shares would weigh nothing.
_WORD = r"[^\W\d_]+"
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ies", "ied", "ed", "es", "ly", "s", "y", "e")


@lru_cache(maxsize=50_000)
def word_pieces(word: str) -> tuple[str, ...]:
    """A stem for a spelled word; character pairs where words are not spaced, or carry particles."""
    if word.isascii():
        ending = next(
            (ending for ending in _ENDINGS if word.endswith(ending) and len(word) - len(ending) > 2), ""
        )
        return (word.removesuffix(ending)[:7],)
    runs = re.findall(r"[\x00-\u1fff]+|[^\x00-\u1fff]+", word)
    pairs = ([run] if run[0] < "\u2000" or len(run) == 1 else map("".join, pairwise(run)) for run in runs)
    return tuple(piece for each in pairs for piece in each)


def words(text: str) -> list[str]:
    text = re.sub(inline.URL, " ", inline.plain(text[:_LONGEST_TEXT]))
    return re.findall(_WORD, fold_case(text))


def _terms_with_spellings(text: str, stop_words: Collection[str]) -> Iterator[tuple[str, str]]:
    for word in words(text):
        for piece in () if word in stop_words else word_pieces(word):
            if len(piece) > 1 and piece not in stop_words:
                yield piece, word if word.isascii() else piece


def terms(text: str, stop_words: Collection[str]) -> list[str]:
    """The stems and character pairs by which texts are compared."""
    return [term for term, _ in _terms_with_spellings(text, stop_words)]


class TfIdfIndex:
    """TF-IDF vectors of some texts, with an index from each term to the texts that it matters to."""

    def __init__(self, texts: Sequence[tuple[str, str]], stop_words: Collection[str]) -> None:
        """Takes each text as its title and its body. The title states the rule, and so counts more."""
        self._stop = set(stop_words)
        self.spelling: dict[str, str] = {}
        counts = [Counter(self._terms(body) + 2 * self._terms(title)) for title, body in texts]
        spread = Counter(term for count in counts for term in count)
        self.vectors: list[Vector] = []
        self._index: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, count in enumerate(counts):
            vector = {
                t: (1 + math.log(n)) * math.log((len(texts) + _UNSEEN_TEXTS) / spread[t])
                for t, n in count.items()
            }
            length = math.hypot(*vector.values()) or 1
            self.vectors.append(
                {term: weight / length for term, weight in vector.items() if spread[term] > 1}
            )
            for term, weight in self.vectors[-1].items():
                self._index[term].append((number, weight))
        for term, posting in self._index.items():
            self._index[term] = sorted(posting, key=lambda entry: -entry[1])[:_LONGEST_POSTING]

    def _terms(self, text: str) -> list[str]:
        found = list(_terms_with_spellings(text, self._stop))
        for term, spelling in found:
            self.spelling.setdefault(term, spelling)
        return [term for term, _ in found]

    def likeness(self, one: int, other: int) -> float:
        first, second = self.vectors[one], self.vectors[other]
        return math.fsum(first[term] * second[term] for term in first.keys() & second.keys())

    def neighbours(self, one: int, most: int, among: Collection[int]) -> list[tuple[float, int]]:
        """The texts most like one, best first, among those that share one of its key terms."""
        vector = self.vectors[one]
        scores: dict[int, float] = defaultdict(float)
        for term in highest(vector, _KEY_TERMS):
            own = vector[term]
            for other, weight in self._index[term]:
                scores[other] += own * weight
        scores = {other: score for other, score in scores.items() if other != one and other in among}
        likely = highest(scores, most + 2)
        return sorted(((self.likeness(one, other), other) for other in likely), reverse=True)[:most]

    def shared(self, members: Sequence[int], most: int = 6) -> list[str]:
        """The words that hold a group together."""
        weights: dict[str, list[float]] = defaultdict(list)
        for member in members:
            for term, weight in self.vectors[member].items():
                weights[term].append(weight)
        common = [term for term, found in weights.items() if len(found) > 1]
        common.sort(key=lambda term: -len(weights[term]) * sum(weights[term]))
        return [self.spelling[term] for term in common[:most]]


def highest(scores: Mapping[_Key, float], most: int) -> list[_Key]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:most]
