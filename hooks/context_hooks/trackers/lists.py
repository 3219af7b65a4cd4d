"""Reads the lines of one section into records: list items, `Label: value` lines and Dataview fields."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from context_hooks.markdown import inline
from context_hooks.markdown.document import Section
from context_hooks.trackers.records import Column, Field, Form, Record, RecordGroup, Role, group_of
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords

_LONGEST_LINE = 600
_LONGEST_CAPTION = 80
_MOST_PARTS, _MOST_FIELDS = 8, 30
_ITEM = rf"([\s>]*)(?:({inline.LIST_MARKER}|[■□▪▫●○◆◇▶▷•・※]\s*)(?:{inline.CHECKBOX})?)?(.*)"
_DATAVIEW = r"[\[(]([^\[\]():]+)::\s*((?:[^\[\]()]|\([^()]*\)|\[\[[^\[\]]*\]\])*+)[\])]"
_TASK_DATE = r"📅\ufe0f?\s*([\w ,./~:-]*\d[\w./~:-]*)"
_LABELLED = r"([^:：]{1,60})(?:::?(?!//|\d\d\b)|:(?<!\d:)|：)\s*(.*)"
_BOLD_LABEL = r"(?:\*\*|__)[^*_]{1,60}(?:[:：](?:\*\*|__)|(?:\*\*|__) ?[:：])\s*\S"
_BREAKS = r"\s[-–—|/·→]+\s|[—;|、，；]|,(?!\s*\d{4})|[:：](?!\d\d)|(?=[(（])"


class Line(NamedTuple):
    """One line of a section, taken apart."""

    number: int
    depth: int
    marker: str
    """The kind of its bullet, or "" when it has none."""
    box: str
    is_title: bool
    """Whether it opens in bold, with more than a label such as **Track:**."""
    fields: list[Field]
    """Its labelled values."""
    text: str
    """The plain text that is left."""


class _Item(NamedTuple):
    """A bullet, or a heading or title line. It collects the fields below it."""

    line: Line
    context: tuple[str, ...]
    name: str
    fields: list[Field]

    @property
    def last(self) -> int:
        return max(self.line.number, self.fields[-1].line) if self.fields else self.line.number


def read_line(number: int, source: str, words: TrackerWords) -> Line | None:
    """A line's parts, or None if it says nothing or is struck out."""
    indent, marker, box, rest = re.findall(_ITEM, source[:_LONGEST_LINE])[0]
    if not re.search(r"\w", rest) or ("~~" in rest and inline.is_struck(name_in(rest))):
        return None
    pairs = re.findall(_DATAVIEW, rest) if "::" in rest else []
    if "📅" in rest and words.column("due").role == Role.WATCHED:
        pairs += [("due", day) for day in re.findall(_TASK_DATE, rest)]
        rest = re.sub(_TASK_DATE, "", rest)
    text = inline.plain(re.sub(_DATAVIEW, "", rest) if pairs else rest)
    # A label in code is only spoken of, and one in an open task is yet to be filled in.
    has_colon = ":" in text or "：" in text
    if has_colon and box != " " and "`" not in re.split("[:：]", rest)[0] and _opens_with_label(text, words):
        labelled = (re.match(_LABELLED, part) for part in re.split(r"\s[|·]\s", text))
        pairs += [pair.groups() for pair in labelled if pair]
        text = ""
    fields = [
        Field(words.column(inline.plain(label).replace("_", " ")), inline.plain(value), number)
        for label, value in pairs
    ]
    if not re.search(r"\w", text):
        text = ""
    marker = re.sub(r"\d+", "1", marker.strip())
    is_title = rest.startswith(("**", "__")) and not re.match(_BOLD_LABEL, rest)
    return Line(number, len(indent.expandtabs(4)), marker, box.lower(), is_title, fields, text)


def _opens_with_label(text: str, words: TrackerWords) -> bool:
    """Whether a line is a field, as "Company: Alder" is, and no item, as "Alder Prize: submitted" is."""
    found = re.match(_LABELLED, re.split(r"\s[|·]\s", text, maxsplit=1)[0])
    if not found or not (label := found[1].strip()):
        return False
    if "::" in text:
        return True
    if re.search(r"\s[-–—]\s|[—,。]|\w\. |\([^)]*$", label):
        return False
    column = words.column(label)
    if column.role == Role.NAME:
        return not column.is_guess and not words.status.state(text, strict=True)
    return column.role not in (Role.UNKNOWN, Role.NOTE)


def name_in(text: str) -> str:
    """The first part of a bullet's text."""
    return re.split(_BREAKS, text, maxsplit=1)[0]


def own_words(line: Line, words: TrackerWords) -> tuple[str, list[Field]]:
    """The name and the fields of a bullet such as "Alder Prize — submitted 3/1, results Dec 1"."""
    name = name_in(line.text)
    rest = line.text[len(name) :]
    fields = _said(rest, line.number, words)
    if when := words.announced(line.text):
        fields.append(Field(Column("", Role.DATE), when, line.number))
        # The name itself may say that it was sent, as "Submitted the entry" and a ticked "Submit it" do.
        has_status = any(field.column.role == Role.STATUS for field in fields)
        if not has_status and line.box != " " and _says_sent(line, words):
            fields.append(Field(Column("", Role.STATUS), line.text, line.number))
    if fields:
        fields.append(Field(Column("", Role.NOTE), rest, line.number))
    return name.strip(), fields


def fields_for_parent(line: Line, words: TrackerWords) -> list[Field]:
    """What a nested bullet that opens with a status says of the bullet above it."""
    if not words.status.opens(line.text):
        return []
    return own_words(line._replace(text=f"; {line.text}"), words)[1]


def _says_sent(line: Line, words: TrackerWords) -> bool:
    is_ticked = line.box == "x"
    has_phrase = is_ticked or words.status.phrases(line.text, Status.SENT)
    return bool(has_phrase) and words.status.state(line.text, ticked=is_ticked) == Status.SENT


def _said(text: str, line: int, words: TrackerWords) -> list[Field]:
    """The status, result, deadline and day sent that the parts of a line give."""
    fields = []
    parts = [part.strip(" ()（）") for part in re.split(_BREAKS, text)] if text else []
    with_plain_colons = ":".join(map(str.rstrip, re.split("[:：]", text)))
    for label, part in zip(["", *parts], parts, strict=False):
        column = words.column(label if f"{label}:" in with_plain_colons else "")
        is_label = column.role in (Role.RESULT, Role.DEADLINE, Role.SENT) and not column.is_guess
        if is_label or column.role == Role.WATCHED:
            fields.append(Field(column._replace(label="") if is_label else column, part, line))
        elif words.column(part.split(" ")[0]).role == Role.DEADLINE:
            fields.append(Field(Column("", Role.DEADLINE), part, line))
    # A word far into a long bullet is part of its prose.
    if statuses := [part for part in parts[:_MOST_PARTS] if _is_status(part, words)]:
        fields.append(Field(Column("", Role.STATUS), ", ".join(statuses), line))
    return fields


def _is_status(part: str, words: TrackerWords) -> bool:
    if re.match(r"[\d,]+ [a-z]+$", part) or "。" in part:  # "22 submitted" is a count.
        return False
    return words.status.opens(part) and bool(words.status.state(part, strict=True))


def groups(lines: Iterable[tuple[int, str]], section: Section, words: TrackerWords) -> Iterator[RecordGroup]:
    """Each list of a section, and each run of `Label: value` lines under its heading or a title line."""
    reader = _SectionReader(section, words)
    for number, source in lines:
        if line := read_line(number, source, words):
            reader.add(line)
    lists: dict[tuple[tuple[str, ...], bool], list[Record]] = {}
    for item in reader.items:
        record = Record((item.line.number, item.last), item.fields, item.name, item.line.box)
        if item.line.marker:
            lists.setdefault((item.context, item.line.marker[0].isdigit()), []).append(record)
        elif item.fields:
            yield group_of(Form.FIELDS, item.context, [record])
    for (context, _), records in lists.items():
        yield group_of(Form.LIST, context, records)


class _SectionReader:
    def __init__(self, section: Section, words: TrackerWords) -> None:
        self._words, self._headings = words, (*section.above, section.title)
        self._caption = ""
        self.items: list[_Item] = []
        self._open: list[_Item] = []
        """The items that the next line may belong to, outermost first."""
        self._start_title(section.first, self._headings, section.title, [])

    def _start_title(self, number: int, context: tuple[str, ...], name: str, fields: list[Field]) -> None:
        self._open = [_Item(Line(number, -1, "", "", False, [], name), context, name, fields)]
        self.items += self._open

    def add(self, line: Line) -> None:
        previous = self._open[-1]
        continues_bullet = previous.line.marker and not line.marker and line.number == previous.last + 1
        while self._open[-1].line.depth >= line.depth and not continues_bullet:
            self._open.pop()
        owner = self._open[-1]
        if not line.text:
            self._add_fields(owner, line)
        elif line.marker:
            self._add_bullet(owner, previous, line)
        elif self._is_note(owner, line):
            owner.fields.append(Field(Column("", Role.UNKNOWN), line.text, line.number))
        elif not continues_bullet and len(line.text) <= _LONGEST_CAPTION:
            self._caption = line.text
            if line.is_title:
                self._start_title(line.number, (*self._headings, line.text), line.text, line.fields)

    def _add_fields(self, owner: _Item, line: Line) -> None:
        """Gives labelled values to their item. Under a heading, a label that comes again starts the next."""
        known = {field.column for field in line.fields if field.column.role != Role.UNKNOWN}
        if not owner.line.marker and any(field.column in known for field in owner.fields[-_MOST_FIELDS:]):
            self._start_title(line.number, owner.context, owner.name, [])
        self._open[-1].fields.extend(line.fields)

    def _add_bullet(self, owner: _Item, previous: _Item, line: Line) -> None:
        if owner.line.marker:
            owner.fields.extend(fields_for_parent(line, self._words))
            if any(field.column.role == Role.STATUS for field in owner.fields[:_MOST_FIELDS]):
                owner.fields.append(Field(Column("", Role.UNKNOWN), line.text, line.number))  # Its history.
                return
        elif previous.line.marker not in ("", line.marker) and previous.line.depth == line.depth:
            self._caption = previous.name
        name, fields = own_words(line, self._words)
        context = (*owner.context, owner.name if owner.line.marker else self._caption)[:12]
        self._open.append(_Item(line, context, name, [*line.fields, *fields]))
        self.items.append(self._open[-1])

    def _is_note(self, owner: _Item, line: Line) -> bool:
        """Whether a plain line among an item's fields is one more of them, and not the next item's title."""
        if not owner.fields or line.is_title:
            return False
        has_label = bool(re.match(r"[^:：]{1,60}[:：]\s*\S", line.text))
        return has_label or self._words.status.notes_result(line.text)
