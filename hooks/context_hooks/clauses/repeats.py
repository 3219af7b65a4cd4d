"""Reduces bullets and paragraphs to their wording, so that a rule that stands twice can be found."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import filterfalse

from context_hooks.base.text import Span, fold_case
from context_hooks.clauses.similarity import word_pieces
from context_hooks.clauses.split import parts_of
from context_hooks.dates.days import days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document

_FEWEST_WORDS = 7
_NO_STATEMENT = r"^@|[:：]\** ?$"
"""An import, or a line that only introduces a list or a command."""


def statements(document: Document, grammar: Grammar) -> Iterator[tuple[Span, str]]:
    """The lines and wording of each bullet and paragraph. One that names a day is a record, and no rule."""
    for block in parts_of(document.blocks):
        for part in block.children if block.kind == "quote" else [block]:
            text = document.prose_of(part.first, part.last)
            if part.kind not in ("item", "paragraph") or re.search(_NO_STATEMENT, text):
                continue
            folded = fold_case(re.sub(rf"(?m)^[ \t>]*(?:{inline.LIST_MARKER})?", "", text))
            words = list(filterfalse(_is_punctuation, re.findall(r"[^\W_]+|[^\s`]", folded)))
            is_long = sum(len(word_pieces(word)) for word in words[:_FEWEST_WORDS]) >= _FEWEST_WORDS
            if is_long and all(day.loose for day in days_in(grammar, folded)):
                code = [text[start:end].strip("` ") for start, end in inline.code_spans(text)]
                yield (part.first, part.last), " ".join([*words, *code])


def _is_punctuation(word: str) -> bool:
    return len(word) == 1 and unicodedata.category(word).startswith("P")
