"""The phrases of trackers, ready to read with, and the dates in a cell."""

import copy
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from context_hooks.base.text import fold_case
from context_hooks.dates.grammar import Grammar, Mention
from context_hooks.dates.symbols import OTHER
from context_hooks.languages import Phrasebook
from context_hooks.languages.lexicon import Lexicon, is_cjk, normal, tokens
from context_hooks.trackers.headers import DATE_ROLES, SENT_ROLES, Headers
from context_hooks.trackers.prefilter import PhraseFinder, Prefilter
from context_hooks.trackers.records import LONGEST_CELL, PARTS
from context_hooks.trackers.statuses import Status, Statuses


class TrackerWords:
    def __init__(
        self,
        phrasebook: Phrasebook,
        grammar: Grammar,
        columns: Mapping[str, Sequence[str]],
        statuses: Mapping[str, Sequence[str]],
    ) -> None:
        """Takes the user's own `columns` and `statuses`, which win over the built-in phrases."""
        headers, status, trackers = phrasebook["columns"], phrasebook["status"], phrasebook["trackers"]
        cues = [*headers["result"], *headers["date"], *headers["common_date"], *columns.get("date", ())]
        nouns = [*trackers["nouns"], *trackers["weak_nouns"]]
        dates = phrasebook["dates"]
        times = [word for kind in dates if kind.startswith(("month", "week", "day")) for word in dates[kind]]
        long_cues = [cue for cue in headers["date"] if len(tokens(cue)) > 2 - cue.isascii()]
        self.grammar = grammar
        self.role = cache(Headers(headers, nouns, columns).role)
        self.status = Statuses(status, {"time": times, "noun": nouns, "cue": cues}, statuses)
        self.topics = Lexicon(
            trackers | {"placeholders": [], "reviews": [], "kind_keys": [], "sample_marks": []}
        )
        self.reviews = Lexicon({"review": trackers["reviews"]})
        weak = [status[kind] for kind in (Status.WAITING, "common_sent", "bare", "send")]
        weak += [headers[role] for role in SENT_ROLES]
        own = [phrase for phrases in (*statuses.values(), *columns.values()) for phrase in phrases]
        self.prefilter = Prefilter(
            sent=PhraseFinder([*status[Status.SENT], *own]),
            cues=PhraseFinder(cues),
            announcements=PhraseFinder(long_cues),
            weak=PhraseFinder([phrase for phrases in weak for phrase in phrases]),
            nouns=PhraseFinder(trackers["nouns"]),
            labels=PhraseFinder([*trackers["weak_nouns"], *headers["date"], *headers["common_date"]]),
        )
        self.kind_keys = set(trackers["kind_keys"])
        self._sample_marks = tuple(trackers["sample_marks"])
        self._notes = set(map(normal, headers["note"]))
        self._placeholders = set(trackers["placeholders"])
        self._cues = Lexicon({"filler": [*status["filler"], *headers["when"]]}, {"cue": cues})
        self._announcement_phrases = Lexicon({"phrase": long_cues})

        self.topics_in = cache(lambda text: self.topics.phrases(normal(text)))
        self._mentions = cache(self._find_dates)

    def with_columns(self, columns: Mapping[str, str]) -> "TrackerWords":
        """These words for one table, whose mark names the label of some roles. No other column has those."""
        named = {normal(label): role for role, label in columns.items()}
        taken = {
            *columns,
            *(DATE_ROLES if "date" in columns else ()),
            *(SENT_ROLES if "sent" in columns else ()),
        }

        def role(label: str) -> str:
            detected = self.role(label)
            return named.get(normal(label), "" if detected.rstrip("?") in taken else detected)

        words = copy.copy(self)
        words.role = cache(role)
        return words

    def is_placeholder(self, name: str) -> bool:
        bracketed = re.fullmatch(r"\{.*\}|<.*>|\[[^\]]*\]", name)
        is_sample = name.removeprefix("(").startswith(self._sample_marks)
        return bool(bracketed) or is_sample or normal(name).strip("(): ") in self._placeholders

    def topic_in(self, text: str, kind: str) -> str:
        """The first phrase of one group under [trackers] in a text."""
        return next((hit.text for hit in self.topics_in(text) if hit.kind == kind), "")

    def is_note(self, label: str) -> bool:
        return normal(label) in self._notes

    def _find_dates(self, text: str) -> list[Mention]:
        return self.grammar.mentions(fold_case(text[:LONGEST_CELL]))

    def has_date(self, text: str) -> bool:
        return bool(text and (_is_iso(text) or self._mentions(text)))

    def has_range(self, text: str) -> bool:
        return not _is_iso(text) and any("~" in mention.shape for mention in self._mentions(text))

    def is_only_date(self, text: str) -> bool:
        found = self._mentions(text)
        return bool(found) and OTHER not in found[0].before + found[-1].after.partition("(")[0]

    def first_date(self, text: str) -> str:
        """The first date in a text, as written."""
        return next(
            (fold_case(text[:LONGEST_CELL])[found.start : found.end] for found in self._mentions(text)), ""
        )

    def announcement_phrase(self, text: str) -> str:
        """The first phrase of several words, such as "decision expected", that names an announcement."""
        return next((hit.text for hit in self._announcement_phrases.phrases(normal(text))), "")

    def is_day_sent(self, status: str) -> bool:
        """Whether the date in a status, as in "Submitted 3/1", is the day it was sent."""
        return (
            self.has_date(status) and self.status.state(status) == Status.SENT and not self.announced(status)
        )

    def announced(self, text: str) -> str:
        """The date in a phrase such as "results by Dec 1" or "11월 중 발표"."""
        text, state = fold_case(text[:LONGEST_CELL]), self.status.state
        if not self.prefilter.cues.is_in(text) or not self.has_date(text):
            return ""
        parts = [part for part in re.split(PARTS, text) if part.strip()]
        for part, following in pairwise([*parts, ""]):
            hits = self._cues.scan(part)
            for index, cue in enumerate(hits):
                is_negated = index and self.status.is_not_yet(hits[index - 1].text)  # "if no response by"
                if cue.kind != "cue" or is_negated or state(cue.text) == Status.DECIDED:
                    continue
                lead, rest = part[: cue.start], part[cue.end :]
                gap = next((hit for hit in hits[index:] if not hit.kind and hit.text.isalnum()), None)
                if gap and any(cue.end + found.start <= gap.start for found in self._mentions(rest)):
                    return rest.strip(" :")
                if not gap and is_cjk(cue.text) and self.has_date(lead) and not state(lead):
                    return lead.strip()
                if not gap and self.role(part) in DATE_ROLES and self.has_date(following):
                    return following.strip()
        return ""


def _is_iso(text: str) -> bool:
    return bool(re.fullmatch(r"20\d\d-\d\d-\d\d", text))
