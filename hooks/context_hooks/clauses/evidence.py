"""What the words of a clause, and the headings above it, show it to be."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache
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
_SENTENCE_ENDS = {*".:;!?—–-→>|(\n。"}
_FILE_NAME = r"(?<![\w./-])[\w./-]+\.[a-z]{2,4}\b"
_DATED_NAME = r"(?<![\w.-])[a-z][a-z\d.]*(?:-[a-z\d.]+){1,6}[-@]20\d\d-?\d\d-?\d\d\b"  # Such as a model's id.
_WORDING = (
    "object story milestone contrast incident trouble hint ending order ban opener modal rule violation "
    "label other"
)


class ClauseEvidence(NamedTuple):
    """The first phrase of each kind in a clause, with its place in the readable text.

    None where it has none.
    """

    rule: Hit | None
    """Never or always, or an opening that says what must be done."""
    modal: Hit | None
    """A must or a should, as a to-do and a plain fact have too."""
    order: Hit | None
    hint: Hit | None
    """A word such as "before", which makes a rule of an order."""
    incident: Hit | None
    trouble: Hit | None
    """A word such as "failure", which rules use too."""
    contrast: Hit | None
    """A word such as "but" or "without", as the story of a slip has."""
    story: Hit | None
    """A verb in the past."""
    first_person_past: Hit | None
    violation_label: Hit | None
    rule_label: Hit | None
    """A field such as "Rule:"."""
    milestone: Hit | None

    @property
    def advice(self) -> Hit | None:
        return self.rule or self.rule_label or self.modal or self.order

    @property
    def stated_rule(self) -> Hit | None:
        return self.rule or self.rule_label or (self.hint and self.order)

    @property
    def may_be_rule(self) -> bool:
        return bool(self.stated_rule or self.modal or self.violation_label or (self.incident and self.advice))


class EvidenceReader:
    def __init__(self, words: Groups) -> None:
        self._clause = Lexicon({kind: words[kind] for kind in _WORDING.split()})
        self._past, self._no_verb = tuple(words["past_suffix"]), tuple(words["no_verb_suffix"])
        self._common, self._conditions, self._actors = (
            set(words[key]) for key in ("stop", "condition", "actor")
        )
        self._verb, self._sentence_ends = tuple(words["verb_suffix"]), {*_SENTENCE_ENDS, *words["joiner"]}
        telling = ("standing", "log", "incident", "trouble", "violation", "lessons", "other")
        self._heading = Lexicon({kind: words[kind] for kind in telling})
        self.telling_heading = cache(self._telling_heading)

    def place(self, headings: tuple[str, ...], parent: str = "") -> Place | None:
        return self.telling_heading(headings, parent)[0]

    def _telling_heading(self, headings: tuple[str, ...], parent: str) -> tuple[Place | None, str]:
        """The nearest heading that says what its entries are. Only the very nearest can call them rules."""
        if parent and self.evidence(parent).rule:
            return Place.LESSONS if self.place((parent,)) == Place.LESSONS else Place.RULES, parent
        nearest = None
        for distance, heading in enumerate(heading for heading in reversed((*headings, parent)) if heading):
            kinds = self._heading.kinds(heading[:200])
            if kinds & {"violation", "lessons"}:
                return Place.LESSONS, heading
            if "standing" in kinds and not distance:
                nearest = Place.RULES, heading
            elif "log" in kinds or re.match(r"\W*v?\d+\.\d+\.\d+(?![.\d])|\W*v\d", heading):
                return nearest or (Place.LOG, heading)
            elif kinds & {"incident", "trouble"}:
                return nearest or (Place.INCIDENTS, heading)
        return nearest or (None, "")

    def evidence(self, source: str) -> ClauseEvidence:
        text = readable(source)
        hits = self._clause.scan(text)
        first = {hit.kind: hit for hit in reversed(hits)}
        words = [hit for hit in hits if hit.is_word]
        opening = dict(reversed(list(self._openings(text, hits, words))))
        labels = (
            hit
            for hit in hits
            if hit.kind == "label" and re.match(r"\s*[:：\n]", text[hit.end : hit.end + 3])
        )
        story = next(filter(self._is_past, words), None)
        leads = any(hit.kind == "milestone" for hit in words[:_LEAD_WORDS])
        return ClauseEvidence(
            rule=first.get("rule") or opening.get("opener") or _leading_modal(text, words),
            modal=first.get("modal"),
            order=opening.get("order") or (_closing_order(text, words) if story or "hint" in first else None),
            hint=first.get("hint"),
            incident=first.get("incident"),
            trouble=first.get("trouble") or first.get("violation"),
            contrast=first.get("contrast"),
            story=story,
            first_person_past=next(
                (did for who, did in pairwise(words) if who.text in self._actors and self._is_past(did)), None
            ),
            violation_label=_violation_label(text, words),
            rule_label=next(labels, None),
            milestone=first.get("milestone") if leads or not opening else None,
        )

    def _openings(self, text: str, hits: Sequence[Hit], words: Sequence[Hit]) -> Iterator[tuple[str, Hit]]:
        """The phrases, with their kinds, that start a sentence, where "never" is an order and no part
        of a story.
        """
        is_conditional = any(hit.text in self._conditions for hit in words[:1])
        for before, hit, after in zip([None, *hits], hits, [*hits[1:], None], strict=False):
            kind = "order" if after and after.kind == "object" and self._may_be_verb(hit) else hit.kind
            if kind == "ban" and (before is None or before.text != "."):
                kind = "order" if before else "opener"
            if kind not in ("opener", "order"):
                continue
            is_set_off = (
                before is None or before.text in self._sentence_ends or "\n" in text[before.end : hit.start]
            )
            after_comma = is_conditional or kind == "opener" or is_cjk(hit.text)
            if is_set_off or (before and not before.text.isalpha() and (before.text != "," or after_comma)):
                yield kind, hit

    def _is_past(self, hit: Hit) -> bool:
        return hit.kind == "story" or (len(hit.text) > 4 and hit.text.endswith(self._past))

    def _may_be_verb(self, hit: Hit) -> bool:
        """Whether an unknown word could be a verb, as "Purge" is in "Purge the cache"."""
        word = hit.text
        is_plain = not word.endswith((*self._past, *self._no_verb)) or word.endswith(self._verb)
        return not hit.kind and hit.is_word and len(word) > 2 and word not in self._common and is_plain


@lru_cache(maxsize=16)
def readable(source: str) -> str:
    """A clause's text folded, and without code, paths and addresses, where a date is part of a name."""
    text = re.sub(r"`(\d{4}-\d\d-\d\d)`", r"\1", source[:LONGEST_CLAUSE])
    text = inline.plain(inline.without(text, inline.code_spans(text), " code "))
    return normal(re.sub(f"{inline.URL}|{_FILE_NAME}|{_DATED_NAME}", " path ", text))


def _violation_label(text: str, words: Sequence[Hit]) -> Hit | None:
    """A word such as "violation" that opens the clause as a label, or stands beside a date in brackets."""
    stamps = [found.span() for found in re.finditer(r"\((?=[^()]*\d)[^()]{1,24}\)", text)]
    for index, hit in enumerate(words):
        if hit.kind == "violation":
            is_label = index < _LEAD_WORDS and re.match(
                r"\W*(?:#?\d|$)|\s*[^\w\s]", text[hit.end : hit.end + 8]
            )
            if is_label or any(start < hit.start < end for start, end in stamps[:4]):
                return hit
    return None


def _closing_order(text: str, words: Sequence[Hit]) -> Hit | None:
    """The order that ends a sentence, as in Korean and Japanese. A plan ends the same way."""
    for hit in words:
        ends = hit.kind == "ending" and re.match(r" *(?:$|[.!。(|\n])", text[hit.end : hit.end + 3])
        if ends or (hit.kind == "modal" and is_cjk(hit.text)):
            return hit
    return None


def _leading_modal(text: str, words: Sequence[Hit]) -> Hit | None:
    """A must or a should in the first sentence, where it is the point and no aside."""
    modal = next((hit for hit in words if hit.kind == "modal"), None)
    if modal is None:
        return None
    breaks = r"[^\W\d][.;,。、]\s*\w" if is_cjk(modal.text) else r"[^\W\d]\)?[.;]\s"
    asks = re.match(r"[^.;\n]*\?", text[modal.end :])
    return None if asks or re.search(breaks, text[: modal.end]) else modal
