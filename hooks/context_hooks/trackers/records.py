"""The shapes that every form of tracker is read into."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from context_hooks.base.text import Span, fold_case

SHEETS = (".csv", ".tsv")
LONGEST_CELL = 1000
PARTS = r"[;()\[\]|·]|\s[-–—/]+\s|[—,](?!\s*\d{4})"
"""What parts one statement in a cell from the next."""


class Form(StrEnum):
    """How a tracker is laid out."""

    TABLE = "table"
    LIST = "list"
    FIELDS = "fields"


class Role(StrEnum):
    """What a column or a key holds. Where a label has the words of several, the first one here wins."""

    OTHER = "other"
    DATE = "date"
    COMMON_DATE = "common_date"
    """An announcement date too, under a label that many other tables have."""
    DEADLINE = "deadline"
    STATUS = "status"
    SENT = "sent"
    MAYBE_SENT = "maybe_sent"
    """The day sent in some tables, and a deadline in others."""
    RESULT = "result"
    RANK = "rank"
    NAME = "name"
    NOTE = "note"
    WATCHED = "watched"
    """A date field that the config names."""
    UNKNOWN = ""


DATE_ROLES = (Role.DATE, Role.COMMON_DATE)
SENT_ROLES = (Role.SENT, Role.MAYBE_SENT)
TRACKER_ROLES = {Role.STATUS, Role.RESULT, Role.WATCHED, *DATE_ROLES, *SENT_ROLES}
COLUMN_ROLES = ("name", "status", "date", "result", "sent", "deadline")
"""The roles that the config or a mark may give to a column."""


class Column(NamedTuple):
    label: str
    role: Role
    is_guess: bool = False
    """Whether the role rests on only a part of the label."""

    @property
    def is_tracker_field(self) -> bool:
        return self.role in TRACKER_ROLES and not self.is_guess


class Field(NamedTuple):
    column: Column
    """Its label is empty for what a line says in its own words."""
    value: str
    """Plain text."""
    line: int


class Record(NamedTuple):
    span: Span
    fields: list[Field]
    name: str = ""
    """Where no field holds it."""
    box: str = ""
    """What its checkbox holds: "x", a space, or nothing when it has none."""


class RecordGroup(NamedTuple):
    """Records that are judged together: a table, a list, or one note's fields."""

    form: Form
    line: int
    context: tuple[str, ...]
    """The headings and the caption above it, outermost first."""
    columns: list[Column]
    records: list[Record]

    @property
    def labels(self) -> list[str]:
        return [column.label for column in self.columns]


class Submission(NamedTuple):
    """Something sent that has no result. It holds text only, so that it is true on any day."""

    name: str
    line: int
    span: Sequence[int]
    table: int
    """The first line of its table or list."""
    dates: Sequence[str]
    orders: Sequence[str]
    """The orders of day and month that its tracker's dates allow."""
    sent: str = ""
    deadline: str = ""
    year: int | None = None
    lacks_column: bool = False
    """Whether it is a row of a table with no place for the date."""
    next_round: bool = False
    """Whether it passed a round, so that its one date may be that round's."""
    status: str = ""
    is_understood: bool = True
    """False for a row whose status we do not know."""
    max_wait: int | None = None
    is_watched: bool = False
    """Whether a `watch` mark makes it an item."""
    fields: Sequence[str] = ()
    """For an item by `announcements.watch`, the label of each of its dates."""


class Problem(NamedTuple):
    """What is wrong with a mark."""

    rule: str
    line: int
    message: str


class FileScan(NamedTuple):
    """All that the monitor needs of one file. It holds text only, so that it is true on any day."""

    trackers: int
    rows: int
    waiting: Sequence[Submission]
    unread: Sequence[Submission]
    """The rows of undeclared trackers whose status we do not know. They get no verdict."""
    problems: Sequence[Problem]
    fields: Sequence[str] = ()
    """The keys of the watched fields that the file has."""

    @property
    def undated(self) -> list[Submission]:
        return [item for item in self.waiting if not item.dates]

    @staticmethod
    def restore(stored: Sequence[Any]) -> "FileScan":
        """Rebuilds a scan from its JSON form, in which every record became a list."""
        trackers, rows, waiting, unread, problems, fields = stored
        waiting, unread = (list(map(Submission._make, items)) for items in (waiting, unread))
        return FileScan(trackers, rows, waiting, unread, list(map(Problem._make, problems)), fields)


def field_key(label: str) -> str:
    """A field's name in the form in which two spellings of it are equal."""
    return "".join(filter(str.isalnum, fold_case(label))) or label.strip()


def group_of(form: Form, context: tuple[str, ...], records: list[Record]) -> RecordGroup:
    columns = (field.column for record in records for field in record.fields if field.column.label)
    return RecordGroup(form, records[0].span[0], context, list(dict.fromkeys(columns)), records)
