"""What the words of a clause, and the headings above it, show it to be."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from context_hooks.languages import Groups
from context_hooks.languages.lexicon import Hit, Lexicon, is_cjk, normal
from context_hooks.markdown import inline


class Place(StrEnum):
    """What the headings above a clause call their entries."""

    LESSONS = "lessons"
    RULES = "rules"
    INCIDENTS = "incidents"
    LOG = "log"


LONGEST_CLAUSE = 6000

_LEAD_WORDS = 4
_SENTENCE_ENDS = {*".:;!?—–-→>|(\n。", "so", "and", "but", "then"}
_FILE_NAME = r"(?<![\w./-])[\w./-]+\.[a-z]{2,4}\b"
_DATED_NAME = r"(?<![\w.-])[a-z][a-z\d.]*(?:-[a-z\d.]+){1,6}[-@]20\d\d-?\d\d-?\d\d\b"  # Such as a model's id.
_WORDING = (
    "object story milestone contrast incident hint ending order ban opener modal rule violation label other"
)


class ClauseEvidence(NamedTuple):
    rule: bool
    """It says never or always, or opens with what must be done."""
    modal: bool
    """It has a must or a should, as a to-do and a plain fact have too."""
    orders: bool
    hints: bool
    incident: bool
    contrast: bool
    """It says "but" or "without", as the story of a slip does."""
    story: bool
    """It tells of the past."""
    first_person_past: bool
    """It tells what "I" or "we" did."""
    has_violation_label: bool
    """It opens with a word such as "violation"."""
    has_rule_label: bool
    """It has a field such as "Rule:"."""
    milestone: bool

    @property
    def advises(self) -> bool:
        return self.rule or self.has_rule_label or self.modal or self.orders

    @property
    def states_rule(self) -> bool:
        return self.rule or self.has_rule_label or (self.orders and self.hints)

    @property
    def has_incident_and_advice(self) -> bool:
        """It tells what went wrong, and what to do."""
        if self.incident:
            return self.advises
        return self.contrast and self.story and (self.states_rule or self.orders)

    @property
    def may_be_rule(self) -> bool:
        return self.states_rule or self.has_incident_and_advice or self.modal or self.has_violation_label


class EvidenceReader:
    def __init__(self, words: Groups) -> None:
        self._clause = Lexicon({kind: words[kind] for kind in _WORDING.split()})
        self._past, self._no_verb = tuple(words["past_suffix"]), tuple(words["no_verb_suffix"])
        self._common, self._conditions, self._actors = (
            set(words[key]) for key in ("stop", "condition", "actor")
        )
        telling = ("standing", "log", "incident", "violation", "lessons", "other")
        self._heading = Lexicon({kind: words[kind] for kind in telling})
        self.place = cache(self._place)

    def _place(self, headings: tuple[str, ...], parent: str = "") -> str:
        """What the nearest telling heading calls its entries. Only the nearest can call them rules."""
        above = [heading for heading in (*headings, parent) if heading]
        if parent and self.evidence(parent).rule:
            return Place.RULES if self._place((parent,)) != Place.LESSONS else Place.LESSONS
        nearest = ""
        for distance, heading in enumerate(reversed(above)):
            kinds = self._heading.kinds(heading[:200])
            if kinds & {"violation", "lessons"}:
                return Place.LESSONS
            if "standing" in kinds and not distance:
                nearest = Place.RULES
            elif "log" in kinds or re.match(r"\W*v?\d+\.\d+\.\d+(?![.\d])|\W*v\d", heading):
                return nearest or Place.LOG
            elif "incident" in kinds:
                return nearest or Place.INCIDENTS
        return nearest

    def evidence(self, source: str) -> ClauseEvidence:
        text = readable(source)
        hits = self._clause.scan(text)
        kinds = {hit.kind for hit in hits}
        words = [hit for hit in hits if hit.is_word]
        opening = set(self._openings(text, hits, words))
        fields = {hit.kind for hit in hits if re.match(r"\s*[:：\n]", text[hit.end : hit.end + 3])}
        lead = {hit.kind for hit in words[:_LEAD_WORDS]}
        story = any(map(self._is_past, words))
        return ClauseEvidence(
            rule="rule" in kinds or "opener" in opening or _leads_with_modal(text, words),
            modal="modal" in kinds,
            orders="order" in opening or ((story or "hint" in kinds) and _ends_in_order(text, words)),
            hints="hint" in kinds,
            incident=bool(kinds & {"incident", "violation"}),
            contrast="contrast" in kinds,
            story=story,
            first_person_past=any(
                who.text in self._actors and self._is_past(did) for who, did in pairwise(words)
            ),
            has_violation_label=self._is_marked(text, words[:_LEAD_WORDS]),
            has_rule_label="label" in fields,
            milestone="milestone" in lead or ("milestone" in kinds and not opening & {"opener", "order"}),
        )

    def _openings(self, text: str, hits: Sequence[Hit], words: Sequence[Hit]) -> Iterator[str]:
        """The kinds of phrase that start a sentence, where "never" is an order and no part of a story."""
        is_conditional = any(hit.text in self._conditions for hit in words[:1])
        for before, hit, after in zip([None, *hits], hits, [*hits[1:], None], strict=False):
            kind = "order" if after and after.kind == "object" and self._may_be_verb(hit) else hit.kind
            if kind == "ban" and (before is None or before.text != "."):
                kind = "order" if before else "opener"
            if kind not in ("opener", "order"):
                continue
            is_set_off = (
                before is None or before.text in _SENTENCE_ENDS or "\n" in text[before.end : hit.start]
            )
            after_comma = is_conditional or kind == "opener" or is_cjk(hit.text)
            if is_set_off or (before and not before.text.isalpha() and (before.text != "," or after_comma)):
                yield kind

    def _is_past(self, hit: Hit) -> bool:
        return hit.kind == "story" or (len(hit.text) > 4 and hit.text.endswith(self._past))

    def _may_be_verb(self, hit: Hit) -> bool:
        """Whether an unknown word could be a verb, as "Purge" is in "Purge the cache"."""
        word = hit.text
        is_plain = not word.endswith((*self._past, *self._no_verb)) or word.endswith("ss")
        return not hit.kind and hit.is_word and len(word) > 2 and word not in self._common and is_plain

    def _is_marked(self, text: str, lead: Sequence[Hit]) -> bool:
        tags = (hit for hit in lead if hit.kind == "violation")
        stamps = re.findall(r"\(([^()]*\d[^()]*)\)", text)[:4]
        return any(re.match(r"\W*(?:#?\d|$)|\s*[^\w\s]", text[tag.end : tag.end + 8]) for tag in tags) or any(
            "violation" in self._clause.kinds(stamp) for stamp in stamps
        )


def readable(source: str) -> str:
    """A clause's text folded, and without code, paths and addresses, where a date is part of a name."""
    text = re.sub(r"`(\d{4}-\d\d-\d\d)`", r"\1", source[:LONGEST_CLAUSE])
    text = inline.plain(inline.without(text, inline.code_spans(text), " code "))
    return normal(re.sub(f"{inline.URL}|{_FILE_NAME}|{_DATED_NAME}", " path ", text))


def _ends_in_order(text: str, words: Sequence[Hit]) -> bool:
    """Whether a sentence ends in an order, as Korean and Japanese ones do. A plan ends the same way."""
    return any(
        (hit.kind == "modal" and is_cjk(hit.text))
        or (hit.kind == "ending" and re.match(r" *(?:$|[.!。(|\n])", text[hit.end : hit.end + 3]))
        for hit in words
    )


def _leads_with_modal(text: str, words: Sequence[Hit]) -> bool:
    """Whether a must or a should stands in the first sentence, where it is the point and no aside."""
    modal = next((hit for hit in words if hit.kind == "modal"), None)
    if modal is None:
        return False
    breaks = r"[^\W\d][.;,。、]\s*\w" if is_cjk(modal.text) else r"[^\W\d]\)?[.;]\s"
    asks = re.match(r"[^.;\n]*\?", text[modal.end :])
    return not asks and not re.search(breaks, text[: modal.end])
