"""Finds the rules of an old version of a file of which no trace is left in the new one."""

import re
from collections.abc import Iterator, Sequence

from context_hooks.clauses.evidence import EvidenceReader, readable
from context_hooks.clauses.similarity import terms
from context_hooks.clauses.split import Clause, clauses
from context_hooks.dates.days import days_in
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Groups
from context_hooks.markdown.document import Document

_CLOSE = 0.4
"""The share of a rule's terms that one clause must still have."""


def lost_rules(old: Document, new: Sequence[Document], words: Groups, grammar: Grammar) -> Iterator[Clause]:
    """The old rules that are in none of the new documents: not their text, their date or a close clause."""
    reader, stop_words = EvidenceReader(words), set(words["stop"])
    now = [clause.whole for document in new for clause in clauses(document, grammar)]
    unchanged = set(now).intersection(clause.whole for clause in clauses(old, grammar))
    term_sets = [_terms(text, stop_words) for text in now]
    days = {day.text for text in now if text not in unchanged for day in days_in(grammar, readable(text))}
    for clause in (clause for clause in clauses(old, grammar) if clause.whole not in unchanged):
        if not reader.may_be_rule(clause.whole, (*clause.section.above, clause.section.title)):
            continue
        own_days = {day.text for day in days_in(grammar, readable(f"{clause.section.title}\n{clause.text}"))}
        own = _terms(clause.whole, stop_words)
        if days.isdisjoint(own_days) and not any(
            len(own & other) >= _CLOSE * len(own) for other in term_sets
        ):
            yield clause


def _terms(text: str, stop_words: set[str]) -> set[str]:
    return {*terms(text, stop_words), *re.findall(r"\d+", text.replace(",", ""))}
