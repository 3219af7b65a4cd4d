"""The phrases of trackers, ready to read with: what a label means, and which dates a cell holds."""

import copy
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from context_hooks.base.text import fold_case
from context_hooks.dates.grammar import Grammar, Mention
from context_hooks.dates.symbols import OTHER
from context_hooks.languages import Phrasebook
from context_hooks.languages.lexicon import Lexicon, is_cjk, normal
from context_hooks.languages.phrase_finder import PhraseFinder
from context_hooks.trackers.records import (
    DATE_ROLES,
    LONGEST_CELL,
    PARTS,
    SENT_ROLES,
    Column,
    Role,
    field_key,
)
from context_hooks.trackers.statuses import Status, Statuses

_LONGEST_LABEL = 60
_GUESSABLE = (*DATE_ROLES, Role.STATUS, Role.NAME, Role.DEADLINE)
_TOPICS = ("nouns", "weak_nouns", "vetoes", "other", "legends")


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
        self.grammar = grammar
        self.status = Statuses(status, {"time": times, "noun": nouns, "cue": cues}, statuses)
        self.kind_keys = set(trackers["kind_keys"])
        self.sent_phrases = PhraseFinder(
            *(status[kind] for kind in (Status.SENT, "common_sent", "bare")),
            *(headers[role] for role in SENT_ROLES),
            statuses.get(Status.SENT, ()),
            columns.get("sent", ()),
        )
        self.sending_phrases = PhraseFinder(status["send"])
        """These count as sent in a ticked task."""
        self.waiting_phrases = PhraseFinder(status[Status.WAITING], statuses.get(Status.WAITING, ()))
        self.round_phrases = PhraseFinder(status["round"])
        self.announcement_phrases = PhraseFinder(cues)
        self._own_roles = {normal(label): Role(role) for role, labels in columns.items() for label in labels}
        roles = {kind: phrases for kind, phrases in headers.items() if kind not in ("filler", "note")}
        self._labels = Lexicon({"filler": [*headers["filler"], *nouns]}, roles)
        self._notes = set(map(normal, headers["note"]))
        self._topics = Lexicon({kind: trackers[kind] for kind in _TOPICS})
        self._done = set(map(normal, phrasebook["entries"]["done"]))
        self._sample_marks = tuple(trackers["sample_marks"])
        self._placeholders = set(trackers["placeholders"])
        self._cues = Lexicon(
            {"filler": [*status["filler"], *headers["when"], *dates["filler"]]}, {"cue": cues}
        )
        self.column = cache(self._read_label)
        self._topic_hits = cache(lambda text: self._topics.phrases(normal(text[:LONGEST_CELL])))

    def _read_label(self, label: str) -> Column:
        folded = normal(label)
        if folded in self._own_roles:
            return Column(label, self._own_roles[folded])
        if folded in self._notes:
            return Column(label, Role.NOTE)
        if len(label) > _LONGEST_LABEL:
            return Column(label, Role.UNKNOWN)
        main = re.sub(r"\([^()]*\)", "", folded).strip() or folded
        kinds = {hit.kind for hit in self._labels.scan(main) if hit.is_word}
        role = _role_among(kinds, is_about_time="when" in self._labels.kinds(label))
        if "" not in kinds:
            return Column(label, role)
        if role == Role.RESULT:
            role = Role.COMMON_DATE  # Its cells will tell.
        return Column(label, role, is_guess=True) if role in _GUESSABLE else Column(label, Role.UNKNOWN)

    def with_columns(self, columns: Mapping[str, str]) -> "TrackerWords":
        """These words for one table, whose mark names the label of some roles. No other column has those."""
        named = {normal(label): Role(role) for role, label in columns.items()}
        taken = set(named.values())
        for roles in (DATE_ROLES, SENT_ROLES):
            if taken.intersection(roles):
                taken.update(roles)

        def column(label: str) -> Column:
            if normal(label) in named and self.column(label).role != Role.WATCHED:
                return Column(label, named[normal(label)])
            return Column(label, Role.UNKNOWN) if self.column(label).role in taken else self.column(label)

        words = copy.copy(self)
        words.column = cache(column)
        return words

    def watching(self, names: Iterable[str]) -> "TrackerWords":
        """These words for a file in which the config watches some fields."""
        keys = set(map(field_key, names))
        words = copy.copy(self)
        words.column = cache(
            lambda label: Column(label, Role.WATCHED) if field_key(label) in keys else self.column(label)
        )
        return words

    def says_done(self, text: str) -> bool:
        """Whether a status or a heading is no more than "Done" or a tick."""
        folded = normal(text).replace("\ufe0f", "").strip()
        return (re.sub(r"^\W+|\W+$", "", folded) or folded) in self._done

    def is_placeholder(self, name: str) -> bool:
        bracketed = re.fullmatch(r"\{.*\}|<.*>|\[[^\]]*\]", name)
        is_sample = name.removeprefix("(").startswith(self._sample_marks)
        return bool(bracketed) or is_sample or normal(name).strip("(): ") in self._placeholders

    def topic(self, kind: str, *texts: str) -> str:
        """The first phrase of one group under [trackers] in some texts, or ""."""
        return next((hit.text for text in texts for hit in self._topic_hits(text) if hit.kind == kind), "")

    def _mentions(self, text: str) -> list[Mention]:
        return self.grammar.mentions(fold_case(text[:LONGEST_CELL]))

    def has_date(self, text: str) -> bool:
        return bool(text and (_is_iso(text) or self._mentions(text)))

    def has_range(self, text: str) -> bool:
        return not _is_iso(text) and any("~" in mention.shape for mention in self._mentions(text))

    def is_only_date(self, text: str) -> bool:
        found = self._mentions(text)
        return bool(found) and OTHER not in found[0].before + found[-1].after.partition("(")[0]

    def announced(self, text: str) -> str:
        """The date in a phrase such as "results by Dec 1" or "11월 중 발표"."""
        if not self._cues.has("cue", text[:LONGEST_CELL]) or not self.has_date(text):
            return ""
        parts = [part for part in re.split(PARTS, fold_case(text[:LONGEST_CELL])) if part.strip()]
        found = (self._announced_in(part, following) for part, following in pairwise([*parts, ""]))
        return next(filter(None, found), "")

    def _announced_in(self, part: str, following: str) -> str:
        hits = self._cues.scan(part)
        for index, cue in enumerate(hits):
            is_negated = index > 0 and self.status.is_not_yet(hits[index - 1].text)  # "if no response by"
            if cue.kind != "cue" or is_negated or self.status.state(cue.text) == Status.DECIDED:
                continue
            lead, rest = part[: cue.start], part[cue.end :]
            if next_word := next((hit for hit in hits[index:] if not hit.kind and hit.text.isalnum()), None):
                dates = self._mentions(rest)
                if dates and cue.end + dates[0].start <= next_word.start:
                    return rest.strip(" :")
            elif when := self._date_beside(part, lead if is_cjk(cue.text) else "", following):
                return when
        return ""

    def _date_beside(self, part: str, lead: str, following: str) -> str:
        """The date for a word such as "results" that ends its part: before it, or in the next part."""
        if self.has_date(lead) and not self.status.state(lead):
            return lead.strip()
        column = self.column(part)
        if column.role in DATE_ROLES and not column.is_guess and self.has_date(following):
            return following.strip()
        return ""


def _role_among(kinds: set[str], is_about_time: bool) -> Role:
    """The role for a label's kinds of word. "Result date" is a date, and "Status date" is no status."""
    role = next((role for role in Role if role in kinds), Role.UNKNOWN)
    if is_about_time and Role.RESULT in kinds and role in (Role.RESULT, Role.DEADLINE):
        return Role.COMMON_DATE
    if is_about_time and role in (Role.NAME, Role.STATUS):
        return Role.UNKNOWN
    return role


def _is_iso(text: str) -> bool:
    return bool(re.fullmatch(r"20\d\d-\d\d-\d\d", text))
