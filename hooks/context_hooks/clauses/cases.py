"""Finds the dated cases of a file: each clause with its evidence, and the decision that `reasons` makes
on it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from context_hooks.base.reasons import Decision, decide
from context_hooks.clauses.case import Case
from context_hooks.clauses.evidence import EvidenceReader, Place, readable
from context_hooks.clauses.reasons import CASE_REASONS, CaseEvidence, Outcome
from context_hooks.clauses.split import Clause, clauses, has_words
from context_hooks.clauses.stamps import DateEvidence, IncidentDateFinder
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Phrasebook
from context_hooks.markdown.document import Document

_OPENING = 300


class Ruling(NamedTuple):
    clause: Clause
    day: str
    decision: Decision

    @property
    def is_case(self) -> bool:
        return self.decision.outcome != Outcome.NONE


class CaseDetector:
    def __init__(self, phrasebook: Phrasebook, grammar: Grammar) -> None:
        self._grammar = grammar
        self._reader = EvidenceReader(phrasebook["rules"])
        self._wording = lru_cache(maxsize=1024)(self._reader.evidence)
        self._dates = IncidentDateFinder(phrasebook["rules"], grammar)

    def cases(self, path: str, document: Document) -> list[Case]:
        return [
            Case(clause.span, day, clause.summary, decision.outcome == Outcome.VIOLATION)
            for clause, day, decision in self.rulings(path, document, skim=True)
            if decision.outcome != Outcome.NONE
        ]

    def rulings(self, path: str, document: Document, skim: bool = False) -> Iterator[Ruling]:
        """The decision on each clause. No two of them overlap. `skim` leaves out table rows of mere data."""
        name = path.rpartition("/")[2].rpartition(".")[0]
        for section, grouped in groupby(clauses(document, self._grammar), lambda clause: clause.section):
            own, headings = list(grouped), (name, *section.above, section.title)
            heading = self._dates.find(section.title, in_heading=True)
            if heading.day and own[0].is_section and not own[1:]:
                yield self._under_dated_heading(own, heading, headings)
                continue
            read = (
                clause for clause in own if not (skim and clause.is_row and self._is_data(clause, headings))
            )
            rulings = [self._rule_on(clause, self._dates.find(clause.whole), headings) for clause in read]
            # All that stands under a dated heading is one case, unless it holds cases of other days.
            if heading.day and not any(each.is_case and each.day != heading.day.text for each in rulings):
                whole = self._under_dated_heading(own, heading, headings)
                rulings = [whole] if whole.is_case or not any(each.is_case for each in rulings) else rulings
            yield from rulings

    def may_hold_rule(self, document: Document, lines: Sequence[int]) -> bool:
        """Whether some lines are worded as a rule, or stand among rules or lessons."""
        sections = (document.section_at(line) for line in lines)
        places = {self._reader.place((*each.above, each.title)) for each in sections}
        texts = (document.lines[line - 1].lstrip("-*+ ") for line in lines)
        return bool(places & {Place.RULES, Place.LESSONS}) or any(
            self._reader.evidence(each).may_be_rule for each in texts
        )

    def _is_data(self, row: Clause, headings: tuple[str, ...]) -> bool:
        """Whether it lacks what every case has: advice, a label, or a place among rules or lessons."""
        if self._reader.place(headings, row.around) in (Place.LESSONS, Place.RULES):
            return False
        words = self._wording(re.sub(r"\d", "0", row.text))
        return not (words.advice or words.hint or words.violation_label)

    def _under_dated_heading(
        self, body: Sequence[Clause], date: DateEvidence, headings: tuple[str, ...]
    ) -> Ruling:
        section, text = body[0].section, "\n".join(clause.text for clause in body)
        whole = Clause((section.first, body[-1].span[1]), text, section, is_section=True)
        lineage = self._dates.find(text).lineage
        return self._rule_on(whole, DateEvidence(lineage=lineage) if lineage.isalpha() else date, headings)

    def _rule_on(self, clause: Clause, date: DateEvidence, headings: tuple[str, ...]) -> Ruling:
        text = clause.whole if date.day and (clause.is_row or has_words(self._grammar, clause.whole)) else ""
        words = self._reader.evidence(text)
        if (
            clause.is_section
            and date.day
            and date.day.start > _OPENING
            and not (words.rule_label or words.violation_label)
        ):
            lines = readable(text)  # A long section has every sign somewhere, so only the date's line counts.
            words = self._reader.evidence(
                lines[: date.day.end].rpartition("\n")[2] + lines[date.day.end :].partition("\n")[0]
            )
        place, heading = self._reader.telling_heading(headings, clause.around) if text else (None, "")
        evidence = CaseEvidence(date, words, place, heading)
        return Ruling(clause, evidence.day, decide(CASE_REASONS, evidence))
