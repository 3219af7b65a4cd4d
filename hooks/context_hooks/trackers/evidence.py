"""Tracker or look-alike? Headers cannot tell, so a status counts only beside enough signs of submissions."""

from collections.abc import Iterable
from typing import NamedTuple

from context_hooks.languages.lexicon import normal
from context_hooks.trackers.headers import DATE_ROLES
from context_hooks.trackers.records import LONGEST_HEADING, Form, RecordGroup
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords


class TrackerEvidence(NamedTuple):
    path: str
    words: TrackerWords
    date_labels: frozenset[str]
    """The announcement columns whose cells really are dates."""
    nouns: int
    """2 for a word such as contest, and 1 for each word such as application."""
    telling_date: bool
    """Whether the date's header is one that few other tables use."""
    telling_status: bool
    """Whether a status such as Submitted stands beside an announcement date."""
    complete: bool
    """Whether it has a place for the result beside the announcement date."""
    by_name: bool
    """Whether an item's own name, such as Alder Prize, may stand in for a noun."""
    possible: bool
    """False for a legend, and for a table that its words show to be something else."""
    trusted_by_config: bool
    """The config names the file and the group has an announcement date, so no other sign is needed."""
    configured: bool

    def is_enough(self, firmly_sent: bool, has_day_sent: bool, name: str) -> bool:
        nouns = self.nouns or 2 * (self.by_name and "nouns" in self.words.topics.kinds(name))
        if self.trusted_by_config or (firmly_sent and (self.configured or nouns or self.telling_status)):
            return True
        telling = self.telling_date or self.complete
        return bool(nouns or telling) and nouns + has_day_sent + telling >= 2

    def is_tracker(self, states: Iterable[str]) -> bool:
        """A tracker with nothing waiting is still one."""
        return self.trusted_by_config or any(
            state != Status.DECIDED or self.nouns >= 2 or self.configured for state in states
        )


def gather_evidence(group: RecordGroup, path: str, words: TrackerWords, configured: bool) -> TrackerEvidence:
    roles = {label: words.role(label) for label in group.labels}
    date_labels = frozenset(
        label
        for label, role in roles.items()
        if role.rstrip("?") in DATE_ROLES and _holds_dates(group, label, words)
    )
    context = [heading[:LONGEST_HEADING] for heading in group.context if heading]
    in_labels = words.topics.scan(normal(" | ".join(label[:LONGEST_HEADING] for label in group.labels)))
    around = words.topics.scan(normal(" | ".join([*context, path.rpartition(".")[0]])))
    nearest = words.topics.kinds(" | ".join(context[-2:]))
    labelled, anywhere = {hit.kind for hit in in_labels}, {hit.kind for hit in in_labels + around}
    weak = {hit.text.removesuffix("s") for hit in in_labels + around if hit.kind == "weak_nouns"}
    nouns = 2 * ("nouns" in anywhere) + len(weak)

    trusted_by_config = configured and bool(date_labels)
    vetoed = ("vetoes" in labelled and "nouns" not in labelled) or (
        "vetoes" in anywhere and "nouns" not in anywhere
    )
    explains = "legends" in nearest or ("legends" in labelled and not date_labels)
    statuses = sum(any(field.role == "status" for field in record.fields) for record in group.records)
    said = {field.value for record in group.records for field in record.fields if field.role == "status"}
    has_result = "result" in roles.values()
    # Any bullet could stand under a heading such as Pending, so a list needs more than a table.
    if group.form == Form.LIST and not statuses and nouns < 2:
        nouns = 0
    telling = has_result or any(map(words.status.is_telling, [*said, *context]))
    # A table that calls its items orders or surveys is about those.
    foreign = (
        group.form == Form.TABLE and "" in roles.values() and {"name", "name?"}.isdisjoint(roles.values())
    )
    return TrackerEvidence(
        path=path,
        words=words,
        date_labels=date_labels,
        nouns=nouns,
        telling_date=any(roles[label] == "date" for label in date_labels) and (nouns > 0 or not foreign),
        telling_status=bool(date_labels) and telling and (has_result or not foreign),
        complete=bool(date_labels) and has_result and (nouns > 0 or not foreign),
        by_name=group.form != Form.LIST or statuses > 1,
        possible=trusted_by_config or not (explains or (vetoed and not configured)),
        trusted_by_config=trusted_by_config,
        configured=configured and (group.form == Form.TABLE or statuses > 0),
    )


def _holds_dates(group: RecordGroup, label: str, words: TrackerWords) -> bool:
    """A Notification column may hold "email" or "on". One real date is enough, and so is none at all."""
    cells = {field.value for record in group.records for field in record.fields if field.label == label}
    if any(map(words.has_date, cells)):
        return True
    certain = not words.role(label).endswith("?")
    return certain and all(words.status.is_no_result(cell) or any(map(str.isdigit, cell)) for cell in cells)
