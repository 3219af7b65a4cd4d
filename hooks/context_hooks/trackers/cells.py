"""One record's fields by role, and the dates in them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from context_hooks.trackers.headers import DATE_ROLES, SENT_ROLES
from context_hooks.trackers.records import Field, Record
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords


class Cells:
    """A record's fields by role. A guessed role counts only when no field has that role for certain."""

    def __init__(self, record: Record, words: TrackerWords, date_labels: Collection[str]) -> None:
        """`date_labels` are the announcement columns whose cells really are dates."""
        self.record, self._words, self._date_labels = record, words, date_labels
        roles: dict[str, list[Field]] = defaultdict(list)
        for field in record.fields:
            if field.role.rstrip("?") not in DATE_ROLES:
                roles[field.role].append(field)
            elif not field.label or field.label in date_labels:
                roles["date"].append(field)
            elif not field.role.endswith("?") and words.status.state(field.value) == Status.DECIDED:
                roles["result"].append(field)
        for role in ("status", "name", "deadline"):
            roles[role] = roles[role] or roles[f"{role}?"]
        self._roles = roles

    def fields(self, *roles: str) -> list[Field]:
        return [field for role in roles for field in self._roles[role]]

    def texts(self, *roles: str) -> list[str]:
        return [field.value for role in roles for field in self._roles[role]]

    def is_day_of_result(self, text: str) -> bool:
        """Whether a Result or Decision cell holds the day of the result and not the result."""
        words = self._words
        if not words.has_date(text) or words.status.state(text) == Status.DECIDED:
            return False
        return bool(words.announced(text)) or (not self._date_labels and words.is_only_date(text))

    @cached_property
    def announcements(self) -> list[Field]:
        """The fields that say when the result comes, cut down to that."""
        words = self._words
        filled = [field for field in self._roles["date"] if words.status.answer(field.value) != "empty"]
        if dated := [field for field in filled if words.has_date(field.value)]:
            return dated
        for field in self.record.fields:
            if field.role == "result" and self.is_day_of_result(field.value):
                return [field._replace(value=words.announced(field.value) or field.value)]
            if field.role in ("", "status", "status?", "result") and (when := words.announced(field.value)):
                return [field._replace(value=when)]
        return filled or [field for field in self._roles["date"] if field.value]

    def day_sent(self, roles: Sequence[str] = SENT_ROLES) -> str:
        """The text that gives the day sent. A range is none: it is the time in which anyone may enter."""
        words = self._words
        texts = [text for text in self.texts(*roles) if not words.has_range(text)]
        texts += filter(words.is_day_sent, self.texts("status"))
        return next(filter(words.has_date, texts), "")
