"""Gathers the words that show whether a record is a submission, and where it stands. `reasons` decides."""

import re
from functools import cached_property
from itertools import chain, filterfalse

from context_hooks.languages.lexicon import is_cjk, normal
from context_hooks.trackers.cells import Cells
from context_hooks.trackers.headers import DATE_ROLES, SENT_ROLES
from context_hooks.trackers.records import LONGEST_HEADING, Field, Form, Record, RecordGroup
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords

_LONGEST_NAME = 80


class GroupEvidence:
    """What the headers, the headings and the path of a table or list show.

    Each value is the words found, or "".
    """

    def __init__(self, group: RecordGroup, path: str, words: TrackerWords, declared_by: str) -> None:
        self.group, self.path, self.words, self.declared_by = group, path, words, declared_by
        self.roles = {label: words.role(label) for label in group.labels}
        self.date_labels = [
            label
            for label, role in self.roles.items()
            if role.rstrip("?") in DATE_ROLES and self._holds_dates(label)
        ]
        self.headings = [heading[:LONGEST_HEADING] for heading in group.context if heading]
        # A sentence above a table may name its subject, but is no title that could rule the table out.
        self._titles = [
            each for each in self.headings if re.search(r"[^\W\d]", each) and not each.endswith((".", "。"))
        ]
        self.heading = self._titles[-1] if self._titles else ""
        self.result_label = next((label for label, role in self.roles.items() if role == "result"), "")

    @cached_property
    def records(self) -> list["RecordEvidence"]:
        return [RecordEvidence(record, self) for record in self.group.records]

    def _holds_dates(self, label: str) -> bool:
        """Whether a column holds a real date or nothing at all, where a Notification column may hold
        "email".
        """
        cells = {
            field.value for record in self.group.records for field in record.fields if field.label == label
        }
        if any(map(self.words.has_date, cells)):
            return True
        certain = not self.roles[label].endswith("?")
        return certain and all(
            self.words.status.is_no_result(cell) or any(map(str.isdigit, cell)) for cell in cells
        )

    def _topics(self, texts: list[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {kind: [] for kind in ("nouns", "weak_nouns", "vetoes", "legends")}
        for hit in (hit for text in texts for hit in self.words.topics_in(text[:LONGEST_HEADING])):
            found.get(hit.kind, []).append(hit.text)
        return found

    @cached_property
    def _in_labels(self) -> dict[str, list[str]]:
        return self._topics(self.group.labels)

    @cached_property
    def _around(self) -> dict[str, list[str]]:
        return self._topics([*self.group.labels, *self.headings, self.path.rpartition(".")[0]])

    @cached_property
    def noun(self) -> str:
        """A word such as contest."""
        return next(iter(self._around["nouns"]), "")

    @cached_property
    def weak_nouns(self) -> list[str]:
        """The different words such as application, which are common elsewhere too."""
        return list({noun.removesuffix("s"): noun for noun in self._around["weak_nouns"]}.values())

    @cached_property
    def column_noun(self) -> str:
        return next(iter(self._in_labels["weak_nouns"]), "")

    @cached_property
    def other_subject(self) -> str:
        """A word such as invoice, where no noun of submissions outweighs it."""
        in_labels = [] if self._in_labels["nouns"] else self._in_labels["vetoes"]
        around = [] if self.noun else self._topics([*self._titles, self.path.rpartition(".")[0]])["vetoes"]
        return next(iter(in_labels + around), "")

    @cached_property
    def legend(self) -> str:
        """A short heading or a header that says that the table only explains."""
        titles = [
            title
            for title in self._titles[-2:]
            if len(title.split()) <= 3 and self._topics([title])["legends"]
        ]
        labels = [] if self.date_labels else self._in_labels["legends"]
        roles = [role for role in self.roles.values() if role]
        lists_statuses = (
            self.group.form == Form.TABLE and roles == ["status"] and self.roles[self.group.labels[0]]
        )
        return next(iter(titles + labels), self.group.labels[0] if lists_statuses else "")

    @cached_property
    def heading_status(self) -> str:
        return self.words.status.of_heading(self.heading)

    @cached_property
    def waiting_heading(self) -> str:
        """A short heading with a status and a noun, such as "Pending event submissions"."""
        status = self.words.status
        for title in (
            title for title in self._titles[-2:] if status.state(title) in (Status.SENT, Status.WAITING)
        ):
            own = self._topics([title])
            is_telling = status.phrases(title, Status.SENT, "bare") and (self.noun or self.weak_nouns)
            if status.unknown_words(title) <= title.isascii() and (
                is_telling or own["nouns"] or own["weak_nouns"]
            ):
                return title
        return ""

    @cached_property
    def has_announcements(self) -> bool:
        return any(record.cells.announcements for record in self.records)

    @cached_property
    def announcement(self) -> str:
        """The announcement column, unless the table calls its items something else, such as orders."""
        roles = set(self.roles.values())
        is_foreign = self.group.form == Form.TABLE and "" in roles and roles.isdisjoint({"name", "name?"})
        return (
            next(iter(self.date_labels), "") if self.result_label or self.weak_nouns or not is_foreign else ""
        )

    @cached_property
    def telling_announcement(self) -> str:
        """That column, if few other tables have its header or a result column stands beside it."""
        is_telling = self.result_label or any(self.roles[label] == "date" for label in self.date_labels)
        return self.announcement if is_telling else ""

    @cached_property
    def any_sent(self) -> str:
        """The status of some record that was plainly sent, beside which "Pending" means sent too."""
        return next(filter(None, (record.sent for record in self.records)), "")

    @cached_property
    def telling_status(self) -> str:
        """A status such as Submitted, which is not said of mail and patches as Sent and Applied are."""
        said = {
            field.value
            for record in self.group.records
            for field in record.fields
            if field.role in ("status", "result")
        }
        said |= {self.heading} if self.heading_status else set()
        return min(
            (each for text in said for each in self.words.status.phrases(text, Status.SENT)), default=""
        )

    @cached_property
    def circled(self) -> set[str]:
        """The columns that hold an O, beside which X means no."""
        fields = (field for record in self.group.records for field in record.fields)
        return {field.label for field in fields if normal(field.value) in ("o", "○")}


class RecordEvidence:
    """What one record's own cells show. Each value is the words found, or ""."""

    def __init__(self, record: Record, group: GroupEvidence) -> None:
        self.record, self.group = record, group
        self._words, self._status = group.words, group.words.status
        self.cells = Cells(record, group.words, group.date_labels)

    @cached_property
    def name(self) -> str:
        words, form, named = self._words, self.group.group.form, self.cells.fields("name")
        names = [field.value for field in named if re.search(r"\w", field.value)]
        if form == Form.TABLE and (not named or (self.group.declared_by and not names)):
            names = [
                text
                for text in self.cells.texts("")
                if re.search(r"[^\W\d]", text) and not words.is_only_date(text)
            ]
        name = self.record.name if form == Form.LIST else next(iter(names), self.record.name)
        if form == Form.FIELDS:
            name = name or self.group.path.rpartition("/")[2]
        if (
            not name
            and self.group.declared_by
            and any(re.search(r"\w", field.value) for field in self.record.fields)
        ):
            name = f"line {self.record.span[0]}"
        return f"{named[0].label if named else 'item'} {name}" if name.isdigit() else name

    @property
    def placeholder(self) -> str:
        """The name of a blank row, a total, a sample, or a bullet that is only a status or a date."""
        name, words = self.name, self._words
        is_bare = self.group.group.form == Form.LIST and (
            words.status.is_alone(name) or words.is_only_date(name)
        )
        return name if is_bare or words.is_placeholder(name) else "" if name else "no name"

    @cached_property
    def _said(self) -> dict[str, str]:
        """The first text that gives each status."""
        status, cells = self._status, self.cells
        pairs = [
            *((status.state(text, False, self.record.box == "x"), text) for text in cells.texts("status")),
            *((status.state(text), text) for text in cells.texts(*SENT_ROLES) if status.opens(text)),
            *((self._tick(field), f"{field.label}: {field.value}") for field in cells.fields(*SENT_ROLES)),
            *((status.state(text), text) for text in self._results),
            *((Status.DECIDED, text) for text in cells.texts("date") if status.state(text) == Status.DECIDED),
        ]
        return dict(reversed(pairs))

    def _tick(self, field: Field) -> str:
        """What a yes or a no under Submitted says. X is a tick, but a cross in East Asia or beside O."""
        if normal(field.value) == "x" and (is_cjk(field.label) or field.label in self.group.circled):
            return Status.UNSENT
        if self._status.is_not_yet(field.value):
            return Status.UNSENT
        return {"yes": Status.SENT, "no": Status.UNSENT}.get(self._status.answer(field.value), "")

    @cached_property
    def _results(self) -> list[str]:
        texts = self.cells.texts("result")
        return [
            text for text in texts if not (self.cells.is_day_of_result(text) or self._status.is_unknown(text))
        ]

    @cached_property
    def result(self) -> str:
        """The result, from any cell, a note or the heading. A name counts only in its brackets."""
        status, cells = self._status, self.cells
        brackets = [name.partition("(")[2] for name in cells.texts("name")[:1]]
        notes = [field.value for field in cells.fields("") if self._words.is_note(field.label)]
        found = chain(
            [self._said.get(Status.DECIDED, "")],
            [self.group.heading]
            if self.group.heading_status == Status.DECIDED and status.is_only_result(self.group.heading)
            else (),
            filterfalse(status.is_no_result, self._results),
            filter(status.notes_result, filter(None, [*cells.texts("", "note", "rank"), *brackets])),
            filter(status.notes_placing, [*cells.texts("status", "note", "rank"), *notes]),
            (text for text in cells.texts("rank") if re.match(r"#\d|\d+ ?/ ?\d", text)),
        )
        return next(filter(None, found), "")

    @property
    def unsent(self) -> str:
        is_silent = not any(self._said.keys() & {Status.SENT, Status.WAITING}) and not self.day_sent
        from_heading = is_silent and self.group.heading_status in (Status.UNSENT, Status.DECIDED)
        return self._said.get(Status.UNSENT, self.group.heading if from_heading else "")

    @cached_property
    def unknown_status(self) -> str:
        if Status.SENT in self._said:
            return ""
        unknown = (text for text in self.cells.texts("status") if not self._status.state(text))
        return next((text for text in unknown if self._status.answer(text) not in ("empty", "yes")), "")

    @cached_property
    def day_sent(self) -> str:
        """The day sent. A Submission date counts only beside a result column, as a catalogue has one too."""
        is_record = (self.group.date_labels and self.group.result_label) or Status.ONGOING in self._said
        return self.cells.day_sent(SENT_ROLES if is_record else ("sent",))

    def _from_heading(self, state: Status) -> str:
        """The heading, if it gives this status. Any bullet could stand under one, so a list needs more."""
        group = self.group
        if group.heading_status != state:
            return ""
        is_bare = group.group.form == Form.LIST and not self.cells.announcements
        return "" if is_bare and not (group.has_announcements and self.is_short_item) else group.heading

    @property
    def is_short_item(self) -> bool:
        """Whether it could be the name of a thing, and is no step, task or sentence."""
        is_step = self.group.group.is_numbered or self.record.box == " "
        return not is_step and len(self.name) <= _LONGEST_NAME and not self.name.endswith((".", "。"))

    @property
    def status_elsewhere(self) -> str:
        """A plain "Submitted" in a column of another kind, or "Pending" as the date of something sent."""
        status, cells = self._status, self.cells
        plain = (
            text for text in cells.texts("") if status.phrases(text, Status.SENT) and status.is_plain(text)
        )
        pending = (
            text for text in cells.texts("date") if status.state(text) == Status.WAITING and cells.day_sent()
        )
        return next(chain(plain if self.group.group.form == Form.TABLE else (), pending), "")

    @property
    def ticked_task(self) -> str:
        """The word for sending in a ticked and dated task."""
        is_dated = self.record.box == "x" and self._words.has_date(self.name)
        return next(iter(self._status.phrases(self.name, "bare", "send")), "") if is_dated else ""

    @property
    def doubtful_unsent(self) -> str:
        """An unsent word among others, beside a day sent, as in "review not started"."""
        said = self._said.get(Status.UNSENT, "")
        return said if said and self.cells.day_sent(("sent",)) and not self._status.is_alone(said) else ""

    @cached_property
    def sent(self) -> str:
        return self._said.get(Status.SENT) or self._from_heading(Status.SENT)

    @cached_property
    def waiting(self) -> str:
        """Any sign that it is out: a status such as Pending, or a day sent."""
        heading = "" if Status.ONGOING in self._said else self._from_heading(Status.WAITING)
        return self.sent or self.day_sent or self._said.get(Status.WAITING) or heading

    @property
    def awaits(self) -> str:
        """A status that says both that it was sent and that it waits."""
        return self.sent if self._status.phrases(self.sent, Status.SENT, Status.WAITING)[1:] else ""

    @property
    def noun(self) -> str:
        """A word such as contest around the record, or in its own name where it is no lone bullet."""
        if self.group.noun or (self.group.group.form == Form.LIST and len(self.group.records) < 2):
            return self.group.noun
        return self._words.topic_in(self.name, "nouns")
