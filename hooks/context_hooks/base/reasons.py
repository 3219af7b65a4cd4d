"""Decides by an ordered table of named reasons, so that every decision can say why."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

_Evidence = TypeVar("_Evidence")


class Reason(NamedTuple, Generic[_Evidence]):
    name: str
    outcome: str
    meaning: str
    rests_on: Callable[[_Evidence], Sequence[str]]
    """Gives the words that the reason needs. It holds when none of them is empty."""


class Decision(NamedTuple):
    reason: str
    outcome: str
    meaning: str
    words: Sequence[str]


def decide(reasons: Iterable[Reason[_Evidence]], evidence: _Evidence) -> Decision:
    """The first reason that holds. The last of a table needs no words, and so always does."""
    tried = ((reason, reason.rests_on(evidence)) for reason in reasons)
    reason, words = next((reason, words) for reason, words in tried if all(words))
    return Decision(reason.name, reason.outcome, reason.meaning, list(dict.fromkeys(words)))
