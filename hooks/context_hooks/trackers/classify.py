"""Decides what one record is, and says why."""

from enum import StrEnum

from context_hooks.base.findings import Decision
from context_hooks.trackers.facts import RowFacts
from context_hooks.trackers.records import SENT_ROLES, Form


class Outcome(StrEnum):
    ITEM = "an item that waits for its result"
    NOT_UNDERSTOOD = "an item whose status is not known"
    DECIDED = "an item that has its result"
    UNSENT = "an item that was not sent"
    NONE = "no tracker item"


def classify(row: RowFacts) -> Decision:
    group = row.group
    if not group.declared_by and (ruled_out := _rule_out(row)):
        return ruled_out
    if row.placeholder:
        return Decision("placeholder", Outcome.NONE, "it is a blank, a total or a sample", [row.placeholder])
    if row.result:
        return Decision("has-result", Outcome.DECIDED, "a result is recorded", [row.result])
    if row.unsent:
        return Decision("unsent", Outcome.UNSENT, "it says that it was not sent", [row.unsent])
    if not group.declared_by:
        return _detect(row)
    if row.unknown_status:
        meaning = "the tracker is declared, and the status is an unknown word"
        words = [group.declared_by, row.unknown_status]
        return Decision("declared-with-unknown-status", Outcome.NOT_UNDERSTOOD, meaning, words)
    meaning = "the tracker is declared, and the row has no result"
    return Decision("declared", Outcome.ITEM, meaning, [group.declared_by])


def _rule_out(row: RowFacts) -> Decision | None:
    """Why an undeclared record cannot be an item, whatever its status."""
    group = row.group
    is_in_dated_list = group.group.form == Form.LIST and group.is_dated_list
    if not (row.has_tracker_field or row.announced or is_in_dated_list):
        return Decision("no-field", Outcome.NONE, "it has no status, day sent or announcement of its own", [])
    if group.legend:
        return Decision("legend", Outcome.NONE, "the table or list only explains", [group.legend])
    own_subject = "" if group.noun or row.has_tracker_field else group.words.topic("vetoes", row.name)
    if subject := group.other_subject or own_subject:
        return Decision(
            "other-subject", Outcome.NONE, "it is about something other than submissions", [subject]
        )
    return None


def _detect(row: RowFacts) -> Decision:
    """Decides an undeclared record that has no result, and does not say that it is unsent."""
    group = row.group
    sign = group.sign or [group.words.topic("nouns", row.name)]
    if not all(sign):
        return Decision("no-sign-of-submissions", Outcome.NONE, "nothing shows that it is a submission", [])
    if row.unknown_status and group.any_sent:
        meaning = "its status is an unknown word, which may be a result"
        return Decision("unknown-status", Outcome.NOT_UNDERSTOOD, meaning, [row.unknown_status, *sign])
    if row.unknown_status:
        return Decision("not-sent", Outcome.NONE, "nothing shows that it was sent", [])
    if sent := row.sent or row.day_sent:
        return Decision("sent", Outcome.ITEM, "it is a submission that was sent", [sent, *sign])
    if row.pending and (column := group.announcement_label or group.label(*SENT_ROLES)):
        meaning = "it waits, in a tracker that keeps the day sent or the announcement"
        return Decision("pending", Outcome.ITEM, meaning, [row.pending, column, *sign])
    return Decision("not-sent", Outcome.NONE, "nothing shows that it was sent", [])
