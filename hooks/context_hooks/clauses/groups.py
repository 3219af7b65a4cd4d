"""The likeliest groups of clauses that are one rule, and a clause's closest relative."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from context_hooks.base.text import Span
from context_hooks.clauses.similarity import TfIdfIndex, repeats
from context_hooks.clauses.split import Clause, clauses
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document

_NEIGHBOURS = 6
_LARGEST = 5
_ALIKE = 0.07
_JOINS = 0.5
_FEWEST_TERMS = 10


class SimilarClauses(NamedTuple):
    spans: list[Span]
    shared: list[str]
    size: int
    score: float


def space_of(found: Sequence[Clause], stop_words: Collection[str]) -> TfIdfIndex:
    return TfIdfIndex([(_lead(clause), clause.text) for clause in found], stop_words)


def _lead(clause: Clause) -> str:
    bold = re.match(r"\*\*([^*]+)\*\*", clause.text)
    return clause.section.title if clause.is_section else bold[1] if bold else ""


def groups(document: Document, stop_words: Collection[str]) -> list[SimilarClauses]:
    """Best first, with no clause in two of them."""
    found = clauses(document)
    space = space_of(found, stop_words)
    result = []
    for score, members in _clusters(space):
        spans = sorted(found[member].span for member in members)
        result.append(SimilarClauses(spans, space.shared(members), sum(map(document.size, spans)), score))
    return result


def alike(
    document: Document, spans: Sequence[Span], stop_words: Collection[str]
) -> list[tuple[list[int], list[str]]]:
    """The groups among some stretches of a file, each as their first lines and their shared words."""
    space = TfIdfIndex([("", document.source(span)) for span in spans], stop_words)
    return [
        (sorted(spans[member][0] for member in members), space.shared(members, 4))
        for _, members in _clusters(space)
    ]


def shared_words(document: Document, spans: Sequence[Span], stop_words: Collection[str]) -> list[str]:
    return TfIdfIndex([("", document.source(span)) for span in spans], stop_words).shared(range(len(spans)))


def closest(
    document: Document, spans: Sequence[Span], others: Sequence[Span], stop_words: Collection[str]
) -> list[Clause | None]:
    """For each of some stretches of a file, the most similar clause outside `others`."""
    barred = {line for first, last in others for line in range(first, last + 1)}
    found = [clause for clause in clauses(document) if clause.span[0] not in barred]
    texts = [
        *((_lead(clause), clause.text) for clause in found),
        *(("", document.source(span)) for span in spans),
    ]
    space = TfIdfIndex(texts, stop_words)
    ranked = (
        space.neighbours(len(found) + number, _NEIGHBOURS + min(len(spans), 20))
        for number in range(len(spans))
    )
    return [next((found[other] for _, other in near if other < len(found)), None) for near in ranked]


def _clusters(space: TfIdfIndex) -> Iterator[tuple[float, list[int]]]:
    taken: set[int] = set()
    for score, members in sorted(
        (_grow(space, seed) for seed in range(len(space.vectors))), key=lambda pair: -pair[0]
    ):
        if len(members) > 1 and taken.isdisjoint(members):
            taken.update(members)
            yield score, members


def _grow(space: TfIdfIndex, seed: int) -> tuple[float, list[int]]:
    """A group around one clause, and how likely it is to be one rule."""
    near = space.neighbours(seed, _NEIGHBOURS)
    pull = {other: [likeness] for likeness, other in near if likeness >= _ALIKE}
    members = [seed]
    links: list[float] = []
    while pull and len(members) < _LARGEST:
        best = max(pull, key=lambda other: sum(pull[other]))
        strength = sum(pull[best]) / len(members)
        if strength < _ALIKE or (len(members) > 2 and strength < _JOINS * sum(links) / len(links)):
            break
        links += pull.pop(best)
        members.append(best)
        for other, found in pull.items():
            found.append(space.likeness(best, other))
    if not links:
        return 0, members
    # Likeness between a few words is chance, and a pair is more often a repeat than a pattern.
    substance = min(1, sum(len(space.vectors[member]) for member in members) / len(members) / _FEWEST_TERMS)
    breadth = 0.3 if len(members) == 2 else math.sqrt(len(members) - 1)
    return sorted(links)[len(links) // 2] * substance * breadth, members


def restated(documents: Sequence[Document]) -> list[list[tuple[int, Span]]]:
    """Each rule that stands in several places, as the number of the document and the lines there."""
    places = [
        (number, span, text)
        for number, document in enumerate(documents)
        for span, text in _statements(document)
    ]
    return [[places[member][:2] for member in group] for group in repeats([text for _, _, text in places])]


def _statements(document: Document) -> list[tuple[Span, str]]:
    """Bullets and paragraphs, also those inside a section that is one entry. Table rows are data."""
    blocks = (block for section in document.sections for block in section.blocks)
    parts = (
        part for block in blocks for part in (block.children if block.kind in ("list", "quote") else [block])
    )
    texts = (
        ((part.first, part.last), "\n".join(document.prose[part.first - 1 : part.last]))
        for part in parts
        if part.kind in ("item", "paragraph")
    )
    return [
        (span, inline.plain(re.sub(rf"^\s*{inline.LIST_MARKER}", "", text)))
        for span, text in texts
        if not text.startswith("@")
    ]
