"""Decides what a line says that no table or list has read: a sentence, a heading or a row of another kind."""

import re
from functools import cached_property
from itertools import chain

from context_hooks.base.reasons import Reason
from context_hooks.languages.lexicon import normal, tokens
from context_hooks.trackers.reasons import Outcome
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords


class LineEvidence:
    """What one line of plain text shows. Each value is the words found, or ""."""

    def __init__(self, text: str, heading: str, words: TrackerWords) -> None:
        self.text, self._heading, self._words = text, heading, words

    @cached_property
    def _sent_phrases(self) -> list[str]:
        return self._words.status.phrases(self.text, Status.SENT)

    @cached_property
    def sent(self) -> str:
        """A phrase such as "submitted" or "결과 대기", which nothing in the line takes back."""
        is_sent = self._sent_phrases and self._words.status.state(self.text) == Status.SENT
        return self._sent_phrases[0] if is_sent and not re.match(r"\[ \] [^(（]*$", self.text) else ""

    @cached_property
    def announced(self) -> str:
        return self._words.announced(self.text)

    @property
    def decision_phrase(self) -> str:
        """A phrase such as "decision expected"."""
        return self._words.announcement_phrase(self.text)

    @cached_property
    def _statement(self) -> str:
        """The part of the line that gives a status, where a phrase in quotes or inside a clause gives
        none.
        """
        return (
            self._words.status.statement(re.sub(r'["“「][^"”」]*["”」]', "", self.text)) if self.sent else ""
        )

    @property
    def waiting(self) -> str:
        """A second phrase beside the one for sent, such as "in review"."""
        if not self._statement:
            return ""
        before, _, after = normal(self.text).partition(self._statement)
        rest = (
            f"{before[-12:]} {self._statement} {after[:40]}".replace(self.sent, " ", 1)
            if len(tokens(self.sent)) < 5
            else self.sent
        )
        reviews = (hit.text for hit in self._words.reviews.scan(rest) if hit.kind)
        return next(
            chain(
                self._words.status.phrases(rest.replace(self.sent, ""), Status.SENT, Status.WAITING), reviews
            ),
            "",
        )

    @property
    def contest(self) -> str:
        """A word such as contest, in the part of the line that gives the status."""
        return self._words.topic_in(self._statement, "nouns")

    @property
    def noun(self) -> str:
        return self._words.topic_in(self.text, "nouns")

    @property
    def other_subject(self) -> str:
        is_example = len(self._heading.split()) <= 3 and self._words.topic_in(self._heading, "legends")
        return is_example or ("" if self.noun else self._words.topic_in(self.text, "vetoes"))

    @property
    def date(self) -> str:
        return self._words.first_date(self.text)


LINE_REASONS: list[Reason[LineEvidence]] = [
    Reason(
        "example-or-other-subject",
        Outcome.NONE,
        "it is an example, or about something else",
        lambda e: [e.sent or e.decision_phrase, e.other_subject],
    ),
    Reason(
        "sent-with-decision-date",
        Outcome.ITEM,
        "it says that something was sent, and when the decision comes",
        lambda e: [e.sent, e.sent and e.announced],
    ),
    Reason(
        "decision-expected",
        Outcome.LIKELY,
        "it says when a decision comes, but not that anything was sent",
        lambda e: [phrase := e.decision_phrase, phrase and (e.announced or (e.sent and e.date))],
    ),
    Reason(
        "sent-and-waiting",
        Outcome.LIKELY,
        "it says that something was sent and waits",
        lambda e: [e.sent, e.waiting],
    ),
    Reason(
        "sent-to-a-contest",
        Outcome.LIKELY,
        "it says that something was sent to a contest or the like",
        lambda e: [e.sent, e.contest],
    ),
    Reason("nothing-awaited", Outcome.NONE, "nothing in it says that a result is awaited", lambda e: []),
]
