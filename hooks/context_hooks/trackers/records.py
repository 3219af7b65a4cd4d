"""The shapes that every form of tracker is read into."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from context_hooks.base.text import Span


class Form(StrEnum):
    """How a tracker is laid out."""

    TABLE = "table"
    LIST = "list"
    FIELDS = "fields"


LONGEST_HEADING, LONGEST_CELL = 300, 1000
PARTS = r"[;()\[\]|·]|\s[-–—/]+\s|[—,](?!\s*\d{4})"
"""What parts one statement in a cell from the next."""


class Field(NamedTuple):
    role: str
    label: str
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
    labels: list[str]
    records: list[Record]
    is_numbered: bool = False


class Submission(NamedTuple):
    """Something sent that has no result. It holds text only, so that it is true on any day."""

    name: str
    line: int
    span: Sequence[int]
    table: int
    """The first line of its table or list."""
    lacks_column: bool
    """Whether it is a row of a table with no place for the date."""
    dates: Sequence[str]
    sent: str
    deadline: str
    year: int | None
    orders: Sequence[str]
    next_round: bool
    """Whether it passed a round, so that its one date may be that round's."""
    status: str = ""
    is_understood: bool = True
    """False for a declared row whose status we do not know."""
    max_wait: int | None = None
    is_watched: bool = False
    """Whether a `watch` mark makes it an item."""


class Problem(NamedTuple):
    """What is wrong with a mark."""

    rule: str
    line: int
    message: str


class Likely(NamedTuple):
    """A line that seems to await a result, and gets no verdict."""

    line: int
    why: str
    date: str
    """The announcement or another date in it, as written."""


class FileScan(NamedTuple):
    """All that the monitor needs of one file. It holds text only, so that it is true on any day."""

    trackers: int
    rows: int
    waiting: Sequence[Submission]
    likely: Sequence[Likely]
    problems: Sequence[Problem]


def group_of(form: Form, context: tuple[str, ...], records: list[Record]) -> RecordGroup:
    labels = dict.fromkeys(field.label for record in records for field in record.fields if field.label)
    return RecordGroup(form, records[0].span[0], context, list(labels), records)
