"""Guesses what kind of text an entry is. A hint is shown to the committer, and never moves anything."""

import re
from enum import StrEnum

from context_hooks.clauses.entries import Entry, Outline
from context_hooks.clauses.evidence import EvidenceReader
from context_hooks.languages import Phrasebook
from context_hooks.languages.lexicon import Lexicon
from context_hooks.markdown import inline

_LONGEST_TEXT = 2000


class Hint(StrEnum):
    KEEP = "keep"
    FINISHED = "finished"
    CASE = "case"
    IDENTITY = "identity?"
    RULE = "rule?"
    OPEN = "open?"
    DONE = "done?"
    NONE = ""


SHOULD_LOAD = (Hint.IDENTITY, Hint.RULE, Hint.OPEN, Hint.CASE)


class HintReader:
    def __init__(self, phrasebook: Phrasebook) -> None:
        words = phrasebook["entries"]
        self._evidence = EvidenceReader(phrasebook["rules"])
        self._text = Lexicon({kind: words[kind] for kind in ("done", "pending")})
        self._heading = Lexicon({kind: words[kind] for kind in ("identity", "pending")})

    def guess(self, outline: Outline, entry: Entry) -> Hint:
        text = "\n".join(outline.document.prose[entry.span[0] - 1 : entry.span[1]])[:_LONGEST_TEXT]
        text = re.sub(rf"^\s*{inline.LIST_MARKER}", "", text)
        titles = [section.title for section in outline.document.headings_over(entry.span[0])]
        in_heading = set().union(*map(self._heading.kinds, titles))
        in_text = self._text.kinds(inline.plain(text))
        if "[ ]" in text:
            return Hint.OPEN
        if self._evidence.may_be_rule(text, tuple(titles)):
            return Hint.RULE
        if "identity" in in_heading:
            return Hint.IDENTITY
        if "pending" in in_text | in_heading:
            return Hint.OPEN
        return Hint.DONE if "done" in in_text else Hint.NONE
