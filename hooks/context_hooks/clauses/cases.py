"""Which clauses record a dated incident as a rule. This decides a block, so doubt means no."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from context_hooks.clauses.case import Case
from context_hooks.clauses.evidence import ClauseEvidence, EvidenceReader, Place
from context_hooks.clauses.split import Clause, clauses, has_words
from context_hooks.clauses.stamps import Dated, IncidentDateFinder
from context_hooks.dates.days import Day
from context_hooks.dates.grammar import Grammar
from context_hooks.languages import Phrasebook
from context_hooks.languages.lexicon import is_cjk
from context_hooks.markdown.document import Document

_OPENING = 300
_NONE, _LIKELY, _CERTAIN = range(3)
"""A likely case counts only in a section that has two certain ones."""


class CaseDetector:
    def __init__(self, phrasebook: Phrasebook, grammar: Grammar) -> None:
        self._wording = EvidenceReader(phrasebook["rules"])
        self._stamps = IncidentDateFinder(phrasebook["rules"], grammar)

    def cases(self, path: str, document: Document) -> list[Case]:
        found: list[Case] = []
        name = path.rpartition("/")[2].rpartition(".")[0]
        for section, grouped in groupby(clauses(document), lambda clause: clause.section):
            headings = (name, *section.above, section.title)
            heading = self._stamps.of(section.title, in_heading=True)
            own, undated = [], []
            for clause in grouped:
                dated = None if clause.is_section and heading else self._stamps.of(clause.whole)
                if dated is None:
                    undated.append(clause)
                elif has_words(clause.text):
                    own.append(self._weigh(clause, dated, self._wording.place(headings, clause.around)))
            in_list = sum(weight == _CERTAIN for weight, _ in own) > 1
            found += (case for weight, case in own if weight == _CERTAIN or (in_list and weight == _LIKELY))
            if heading and undated:
                found += self._headed_case(undated, heading.day, self._wording.place(headings))
        return sorted(found)

    def _weigh(self, clause: Clause, dated: Dated, place: str) -> tuple[int, Case]:
        day = dated.day
        evidence = self._wording.evidence(clause.whole)
        if (
            clause.is_section
            and day.start > _OPENING
            and not (evidence.has_rule_label or evidence.has_violation_label)
        ):
            evidence = self._wording.evidence(dated.line)  # A long section has every sign somewhere.
        incident = evidence.incident or evidence.has_violation_label or place == Place.INCIDENTS
        if day.loose and not (
            dated.is_stamp
            and (incident or evidence.has_incident_and_advice or place in (Place.LESSONS, Place.RULES))
        ):
            weight = _NONE  # 1/2 may be a half.
        elif _is_case(clause, dated.is_stamp, evidence, place):
            weight = _CERTAIN
        else:
            is_told = dated.is_stamp and evidence.story and not evidence.milestone
            weight = _LIKELY if is_told and evidence.advises and place != Place.LOG else _NONE
        return weight, Case(clause.span, day.text, clause.summary, incident)

    def _headed_case(self, body: Sequence[Clause], day: Day, place: str) -> Iterator[Case]:
        """All that stands under one dated heading is one case, however many bullets it has."""
        section, text = body[0].section, "\n".join(clause.text for clause in body)
        if self._stamps.has_lineage(text):
            return
        title, evidence = self._wording.evidence(section.title), self._wording.evidence(text)
        titled = has_words(section.title)
        incident = evidence.incident or evidence.has_violation_label or title.incident
        if title.has_violation_label or place == Place.LESSONS:
            is_case = not title.milestone or evidence.rule or evidence.modal
        elif place == Place.LOG or title.milestone or not titled:
            is_case = (
                place != Place.LOG
                and len(body) <= 2
                and incident
                and (evidence.rule or evidence.has_rule_label)
            )
        else:
            tells = incident and (evidence.states_rule or evidence.modal)
            is_case = title.rule or evidence.has_rule_label or tells or (title.incident and evidence.advises)
        if is_case:
            summary = section.title if titled else f"{section.title} {body[0].summary}"
            yield Case(
                (section.first, body[-1].span[1]), day.text, summary, incident or title.has_violation_label
            )


def _is_case(clause: Clause, is_stamp: bool, evidence: ClauseEvidence, place: str) -> bool:
    if not is_stamp:
        tells = (evidence.incident and (evidence.states_rule or evidence.modal)) or (
            evidence.rule and evidence.first_person_past
        )
        return tells and place != Place.LOG
    if evidence.has_violation_label:
        return True
    if place == Place.LOG:  # Or rules about one, as under Calendar.
        return evidence.states_rule and (
            evidence.has_incident_and_advice or (evidence.rule and evidence.story and not evidence.milestone)
        )
    if evidence.milestone:
        return evidence.has_incident_and_advice or (
            evidence.advises and place in (Place.LESSONS, Place.INCIDENTS)
        )
    # Korean, Japanese and Chinese often give an order in the form of a plain statement.
    advises = evidence.advises or (evidence.hints and is_cjk(clause.text))
    incident = evidence.incident or place == Place.INCIDENTS
    if place == Place.RULES and not clause.is_section:
        return advises or incident or evidence.story
    return (
        evidence.states_rule
        or evidence.has_incident_and_advice
        or place == Place.LESSONS
        or (incident and advises)
    )
