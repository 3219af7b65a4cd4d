"""Finds the rules that stand almost word for word in several places."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from context_hooks.base.text import Span, fold_case
from context_hooks.clauses.similarity import highest, word_pieces
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document

Statement = tuple[Span, str, str]
"""A bullet or a paragraph: its lines, the stems of its words, and the commands and values that must be
equal.
"""

_RESTATED = 0.75
_FEWEST_PAIRS = 6
_MOST_TRIED = 12
_LONGEST_POSTING = 30
_LONGEST_TEXT = 6000


def statements(document: Document) -> Iterator[Statement]:
    """Bullets and paragraphs, also those inside a section that is one entry. Table rows are data."""
    blocks = (block for section in document.sections for block in section.blocks)
    for part in (
        part for block in blocks for part in (block.children if block.kind in ("list", "quote") else [block])
    ):
        text = "\n".join(document.prose[part.first - 1 : part.last])[:_LONGEST_TEXT]
        if part.kind in ("item", "paragraph") and not text.startswith("@"):
            text = re.sub(rf"(?m)^\s*{inline.LIST_MARKER}", "", text)
            folded = fold_case(inline.plain(text))
            pieces = [piece for word in re.findall(r"\w+", folded) for piece in word_pieces(word)]
            values = [text[start:end].strip("` ") for start, end in inline.code_spans(text)] + re.findall(
                r"\d+", folded
            )
            values += (address.rstrip(".,") for address in re.findall(inline.URL, folded))
            if len(pieces) > _FEWEST_PAIRS:
                yield (part.first, part.last), " ".join(pieces), " ".join(sorted(set(values)))


def repeats(found: Sequence[Statement]) -> Iterator[list[int]]:
    """Groups of statements, by index, that are almost word for word the same, by the overlap of their
    word pairs.
    """
    alike = Counter(values for _, _, values in found)
    shingles = [set(pairwise(stems.split() if alike[values] > 1 else ())) for _, stems, values in found]
    spread = Counter(chain.from_iterable(shingles))
    shared = {pair for pair, times in spread.items() if times > 1}
    index: dict[tuple[str, str], list[int]] = defaultdict(list)
    groups: dict[int, list[int]] = {}
    for number, pairs in enumerate(shingles):
        if len(pairs) < _FEWEST_PAIRS or len(pairs & shared) < _RESTATED * len(pairs):
            continue
        # Two sets that overlap this much must share one of their rarest members.
        rarest = sorted(sorted(pairs), key=spread.__getitem__)[: int(len(pairs) * (1 - _RESTATED)) + 1]
        rarest = [pair for pair in rarest if pair in shared]
        sharing = Counter(chain.from_iterable(index[pair][:_LONGEST_POSTING] for pair in rarest))
        for earlier in highest(sharing, _MOST_TRIED):
            common = len(pairs & shingles[earlier])
            if found[earlier][2] == found[number][2] and common >= _RESTATED * (
                len(pairs) + len(shingles[earlier]) - common
            ):
                groups.setdefault(earlier, [earlier]).append(number)
                break
        else:
            for pair in rarest:
                index[pair].append(number)
    return iter(groups.values())
