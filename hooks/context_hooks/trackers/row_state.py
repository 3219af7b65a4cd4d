"""Works out whether a record is unsent, sent or decided, from its cells and the heading above."""

import re
from functools import cached_property

from context_hooks.languages.lexicon import is_cjk, normal
from context_hooks.trackers.cells import Cells
from context_hooks.trackers.evidence import TrackerEvidence
from context_hooks.trackers.headers import SENT_ROLES
from context_hooks.trackers.records import Field, RecordGroup
from context_hooks.trackers.statuses import Status

ODD = "odd"
"""A status that we do not know, and that may be a result."""


class RowStateReader:
    """Judges the records of one group."""

    def __init__(self, group: RecordGroup, evidence: TrackerEvidence) -> None:
        self._group, self._evidence, self._status = group, evidence, evidence.words.status
        headings = [heading for heading in reversed(group.context) if heading]
        self._heading = next(filter(None, (self._status.state(each, True) for each in headings)), "")
        self._is_closed = any(map(self._status.is_only_result, headings[:1]))
        """Whether the heading, such as Rejected, is the result of every item under it."""

    def of(self, cells: Cells) -> str:
        """SENT, WAITING, UNSENT, DECIDED, ODD or "". WAITING needs more proof of a tracker than SENT."""
        said = self._said(cells)
        if Status.DECIDED in said or self._has_result(cells):
            return Status.DECIDED
        if firm := next((state for state in (Status.UNSENT, Status.SENT) if state in said), ""):
            return firm
        if self.odd_status(cells):
            return ODD
        heading, evidence = self._heading, self._evidence
        if heading == Status.SENT or (
            evidence.trusted_by_config and cells.fields("date") and cells.announcements
        ):
            return (
                Status.SENT
                if Status.WAITING in said or heading not in (Status.UNSENT, Status.DECIDED)
                else heading
            )
        # A catalogue has a Submission date too, but no place for a result.
        sent_roles = SENT_ROLES if evidence.complete or Status.ONGOING in said else ("sent",)
        if cells.day_sent(sent_roles) and (any(said) or heading != Status.DECIDED):
            return Status.WAITING
        if Status.WAITING in said or (heading == Status.WAITING and Status.ONGOING not in said):
            return Status.WAITING
        return "" if heading in (Status.ONGOING, Status.WAITING) else heading

    def odd_status(self, cells: Cells) -> str:
        unknown = (text for text in cells.texts("status") if not self._status.state(text))
        return next((text for text in unknown if self._status.answer(text) not in ("empty", "yes")), "")

    def _said(self, cells: Cells) -> list[str]:
        status = self._status
        return [
            *(status.state(text, False, cells.record.ticked) for text in cells.texts("status")),
            *map(status.state, filter(status.opens, cells.texts(*SENT_ROLES))),
            *map(self._tick, cells.fields(*SENT_ROLES)),
            *map(status.state, self._results(cells)),
            *(Status.DECIDED for text in cells.texts("date") if status.state(text) == Status.DECIDED),
        ]

    def _results(self, cells: Cells) -> list[str]:
        texts = cells.texts("result")
        return [text for text in texts if not (cells.is_day_of_result(text) or self._status.is_unknown(text))]

    def _has_result(self, cells: Cells) -> bool:
        """Whether any cell, note or heading gives the item's result. A name counts only in brackets."""
        status = self._status
        brackets = [name.partition("(")[2] for name in cells.texts("name")[:1]]
        notes = [field.value for field in cells.fields("") if self._evidence.words.is_note(field.label)]
        return (
            self._is_closed
            or not all(map(status.is_no_result, self._results(cells)))
            or any(map(status.notes_result, filter(None, [*cells.texts("", "note", "rank"), *brackets])))
            or any(map(status.notes_placing, [*cells.texts("status", "note", "rank"), *notes]))
            or any(re.match(r"#\d|\d+ ?/ ?\d", text) for text in cells.texts("rank"))
        )

    def _tick(self, field: Field) -> str:
        """What a yes or a no under Submitted says. X is a tick, but a cross in East Asia or beside O."""
        if normal(field.value) == "x" and (is_cjk(field.label) or field.label in self._circled):
            return Status.UNSENT
        return {"yes": Status.SENT, "no": Status.UNSENT}.get(self._status.answer(field.value), "")

    @cached_property
    def _circled(self) -> set[str]:
        fields = (field for record in self._group.records for field in record.fields)
        return {field.label for field in fields if normal(field.value) in ("o", "○")}
