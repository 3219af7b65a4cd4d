"""Each reason of the two tracker tables decides some sample."""

import pytest

from context_hooks.markdown.document import Document
from context_hooks.trackers.readings import FileReader
from context_hooks.trackers.reasons import RECORD_REASONS
from context_hooks.trackers.sentences import LINE_REASONS
from context_hooks.trackers.words import TrackerWords
from support.scratch import OVERDUE, tracker

MARK = "<!-- context-hooks: tracker -->\n"
RECORDS = {
    "placeholder": tracker("{Name} | Submitted | | "),
    "legend": f"## Example\n\n{OVERDUE}",
    "other-subject": tracker("Ink | Submitted", header="Invoice | Status"),
    "has-result": tracker("Alder | Submitted | | Won"),
    "unsent-with-day-sent": tracker(
        "Alder | 2026-03-01 | screening not started", header="Company | Applied | Status"
    ),
    "unsent": tracker("Alder | Draft | | "),
    "declared-with-unknown-status": MARK + tracker("Alder | yeeted | | "),
    "declared": MARK + tracker("Alder | x", header="Kilpailu | Muuta"),
    "unknown-status": tracker("Alder | yeeted | 2026-09-15 | "),
    "waits-beside-noun": OVERDUE,
    "sent-beside-column": tracker("Alder | Applied", header="Company | Status"),
    "submitted-beside-weak-noun": "## Papers\n\n" + tracker("Alder | Submitted", header="Name | Status"),
    "submitted-with-announcement": tracker(
        "Alder | Submitted | 2026-09-15", header="Item | Status | Announcement"
    ),
    "day-sent": tracker("Alder | 2026-03-01", header="Company | Applied"),
    "waits-with-announcement": tracker(
        "Alder | Pending | 2026-09-15", header="Paper | Status | Notification"
    ),
    "waits-in-table-of-submissions": tracker("Alder | Birch | Pending", header="Paper | Journal | Status"),
    "submitted-and-waiting": "## Store\n\n**Status:** Submitted, in review\n",
    "status-in-another-column": tracker("Knots | Submitted", header="Paper | TMLR"),
    "under-a-waiting-heading": "## Submitted contests\n\n- Alder\n",
    "ticked-submission": "- [x] Submit the application 2026-08-03\n",
    "no-sign-of-submissions": tracker("Export | Pending", header="Feature | Status"),
}
LINES = {
    "example-or-other-subject": "The invoice was submitted, decision expected 2026-09-15.",
    "sent-with-decision-date": "We submitted the plan, decision expected 2026-09-15.",
    "decision-expected": "The permit is slow. Decision expected 2026-09-15.",
    "sent-and-waiting": "## Submitted 2026-06-11: entry 4f2a, awaiting score",
    "sent-to-a-contest": "**개인 프로젝트 · 공모전 제출 완료**",
    "nothing-awaited": "Review all submitted code while waiting.",
}


@pytest.fixture(scope="session")
def readings(vocabulary, grammar):
    words = TrackerWords(vocabulary, grammar, {}, {})
    return lambda text: FileReader("notes/page.md", Document(text), words, configured=False).readings


@pytest.mark.parametrize("reason", RECORD_REASONS, ids=lambda reason: reason.name)
def test_a_reason_decides_a_record(readings, reason):
    assert [each.decision.reason for each in readings(RECORDS[reason.name]) if each.group] == [reason.name]


@pytest.mark.parametrize("reason", LINE_REASONS, ids=lambda reason: reason.name)
def test_a_reason_decides_a_line(readings, reason):
    assert [each.decision.reason for each in readings(LINES[reason.name])] == [reason.name]
