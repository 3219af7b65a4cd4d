"""The table that decides what a record is. The first reason that holds wins."""

from enum import StrEnum

from context_hooks.base.reasons import Reason
from context_hooks.trackers.evidence import RecordEvidence
from context_hooks.trackers.records import Form


class Outcome(StrEnum):
    ITEM = "an item that waits for its result"
    NOT_UNDERSTOOD = "an item whose status is not known"
    DECIDED = "an item that has its result"
    UNSENT = "an item that was not sent"
    LIKELY = "likely to await a result, and not watched"
    NONE = "no tracker item"


def _weak_noun(e: RecordEvidence, number: int = 1) -> str:
    return ", ".join(e.group.weak_nouns[:number]) if len(e.group.weak_nouns) >= number else ""


def _announced(e: RecordEvidence) -> str:
    return next((field.value for field in e.cells.announcements if e.group.words.has_date(field.value)), "")


def _undeclared(e: RecordEvidence, words: str) -> str:
    return "" if e.group.declared_by else words


RECORD_REASONS: list[Reason[RecordEvidence]] = [
    Reason("placeholder", Outcome.NONE, "it is a blank, a total or a sample", lambda e: [e.placeholder]),
    Reason(
        "legend", Outcome.NONE, "the table or list only explains", lambda e: [_undeclared(e, e.group.legend)]
    ),
    Reason(
        "other-subject",
        Outcome.NONE,
        "it is about something other than submissions",
        lambda e: [_undeclared(e, e.group.other_subject)],
    ),
    Reason("has-result", Outcome.DECIDED, "a result is recorded", lambda e: [e.result]),
    Reason(
        "unsent-with-day-sent",
        Outcome.LIKELY,
        "it has a day sent, and a status that is only partly known",
        lambda e: [_undeclared(e, e.doubtful_unsent), e.noun or _weak_noun(e)],
    ),
    Reason("unsent", Outcome.UNSENT, "it says that it was not sent", lambda e: [e.unsent]),
    Reason(
        "declared-with-unknown-status",
        Outcome.NOT_UNDERSTOOD,
        "the tracker is declared, and the status is an unknown word",
        lambda e: [e.group.declared_by, e.unknown_status],
    ),
    Reason(
        "declared",
        Outcome.ITEM,
        "the tracker is declared, and the row has no result",
        lambda e: [e.group.declared_by],
    ),
    Reason(
        "unknown-status",
        Outcome.LIKELY,
        "its status is an unknown word, which may be a result",
        lambda e: [
            e.unknown_status,
            e.noun or (e.group.any_sent and e.group.column_noun),
            e.day_sent or e.group.any_sent or (e.group.result_label and e.group.announcement),
        ],
    ),
    Reason(
        "waits-beside-noun",
        Outcome.ITEM,
        "it is out, and a word shows that it is a submission",
        lambda e: [e.waiting, e.noun],
    ),
    Reason(
        "sent-beside-column",
        Outcome.ITEM,
        "it is out, in a table of applications or the like",
        lambda e: [e.waiting, e.group.any_sent, e.group.column_noun],
    ),
    Reason(
        "submitted-beside-weak-noun",
        Outcome.ITEM,
        "it was submitted, near a word such as application",
        lambda e: [e.waiting, e.group.telling_status, _weak_noun(e)],
    ),
    Reason(
        "submitted-with-announcement",
        Outcome.ITEM,
        "it was submitted, and has a place for the announcement",
        lambda e: [
            e.waiting,
            e.group.telling_status or (e.group.any_sent and e.group.result_label),
            e.group.announcement or _announced(e),
        ],
    ),
    Reason(
        "day-sent",
        Outcome.ITEM,
        "it has a day sent, beside a word such as application or an announcement column",
        lambda e: (
            [
                e.day_sent,
                (e.group.column_noun if e.group.group.form == Form.TABLE else _weak_noun(e))
                or e.group.telling_announcement,
            ]
            if e.cells.fields("sent", "maybe_sent")
            else [""]
        ),
    ),
    Reason(
        "waits-with-announcement",
        Outcome.ITEM,
        "it is out, with an announcement column and a word such as application",
        lambda e: [e.waiting, e.group.telling_announcement, _weak_noun(e)],
    ),
    Reason(
        "waits-in-table-of-submissions",
        Outcome.ITEM,
        "it is out, in a table with two words such as application",
        lambda e: [e.waiting, e.group.column_noun, _weak_noun(e, 2)],
    ),
    Reason(
        "submitted-and-waiting",
        Outcome.LIKELY,
        "it says that it was submitted and waits, but not what for",
        lambda e: [
            e.group.telling_status,
            e.sent,
            e.awaits or (e.day_sent if e.group.group.form != Form.LIST else ""),
        ],
    ),
    Reason(
        "status-in-another-column",
        Outcome.LIKELY,
        "a cell outside any status column says that it is out",
        lambda e: [e.status_elsewhere, e.noun or _weak_noun(e)],
    ),
    Reason(
        "under-a-waiting-heading",
        Outcome.LIKELY,
        "it stands under a heading of submissions that are out",
        lambda e: [e.group.waiting_heading if e.is_short_item else ""],
    ),
    Reason(
        "ticked-submission",
        Outcome.LIKELY,
        "a ticked task says that it was sent",
        lambda e: [task := e.ticked_task, task and (e.noun or e.group.words.topic_in(e.name, "weak_nouns"))],
    ),
    Reason(
        "no-sign-of-submissions",
        Outcome.NONE,
        "nothing shows that it is a submission that is out",
        lambda e: [],
    ),
]
