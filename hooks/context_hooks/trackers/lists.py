"""Reads the lines of one section into records: list items, `Label: value` lines and Dataview fields."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from context_hooks.languages.lexicon import is_cjk
from context_hooks.markdown import inline
from context_hooks.markdown.document import Section
from context_hooks.trackers.records import Field, Form, Record, RecordGroup, group_of
from context_hooks.trackers.statuses import Status
from context_hooks.trackers.words import TrackerWords

_LONGEST_LINE = 600
_LONGEST_CAPTION = 80
_MOST_PARTS = 8
_ITEM = rf"([\s>]*)(?:({inline.LIST_MARKER}|[■□▪▫●○◆◇▶▷•・※]\s*)(?:{inline.CHECKBOX})?)?(.*)"
_DATAVIEW = r"[\[(]([^\[\]():]+)::\s*((?:[^\[\]()]|\([^()]*\)|\[\[[^\[\]]*\]\])*+)[\])]"
_LABELLED = r"([^:：]{1,60})(?:::?(?!//|\d\d\b)|:(?<!\d:)|：)\s*(.*)"
_BREAKS = r"\s[-–—|/·→]+\s|[—;|、，；]|,(?!\s*\d{4})|[:：](?!\d\d)|(?=[(（])"


class _ListItem(NamedTuple):
    depth: int
    marker: str
    """The kind of bullet. A heading or a title line has none, and collects `Label: value` lines."""
    context: tuple[str, ...]
    line: int
    name: str
    fields: list[Field]
    box: str = ""


def groups(lines: Sequence[tuple[int, str]], section: Section, words: TrackerWords) -> Iterator[RecordGroup]:
    headings = (*section.above, section.title)
    entries = [_ListItem(-1, "", headings, section.first, section.title, [])]
    stack = entries[:]
    caption = ""
    for number, line in lines:
        found = re.match(_ITEM, line[:_LONGEST_LINE])
        if not found or not re.search(r"\w", found[4]) or inline.is_struck(re.split(_BREAKS, found[4])[0]):
            continue
        depth, marker = len(found[1].expandtabs(4)), re.sub(r"\d+", "1", (found[2] or "").strip())
        fields, text = _fields(found[4], number, words)
        previous = stack[-1]
        # An unmarked line straight under a bullet continues it.
        continues = (
            not marker
            and previous.marker
            and number - 1 == max([previous.line, *(f.line for f in previous.fields[-1:])])
        )
        while stack[-1].depth >= depth and not continues:
            stack.pop()
        owner = stack[-1]
        if not text:
            repeated = {field.label for field in fields if field.role} & {f.label for f in owner.fields[-30:]}
            if repeated and not owner.marker:
                entries.append(owner := owner._replace(line=number, fields=[]))
                stack = [owner]
            owner.fields.extend(fields)
        elif marker:
            if owner.marker:
                owner.fields.extend(_said(text, number, words) if words.status.opens(text) else ())
                if any(field.role == "status" for field in owner.fields[:30]):
                    owner.fields.append(Field("", "", text, number))  # Its notes or its history.
                    continue
            elif previous.marker not in ("", marker) and previous.depth == depth:
                caption = previous.name
            box = (found[3] or "").lower()
            name, said = _item(text, number, words, box == "x", bool(box))
            context = (*owner.context, owner.name if owner.marker else caption)[:12]
            entries.append(_ListItem(depth, marker, context, number, name, [*fields, *said], box))
            stack.append(entries[-1])
        elif owner.fields and _is_note(found[4], text, words):
            owner.fields.append(Field("", "", text, number))
        elif not continues and len(text) <= _LONGEST_CAPTION:
            caption = text
            if found[4].startswith(("**", "__")):
                entries.append(_ListItem(-1, "", (*headings, text), number, text, fields))
                stack = entries[-1:]
    yield from _grouped(entries)


def _is_note(source: str, text: str, words: TrackerWords) -> bool:
    """Whether a plain line among an item's fields is one more of them, and not the title of the next item."""
    if source.startswith(("**", "__")):
        return bool(re.match(r"[^:：]{1,60}[:：]\s*\S", text))
    return words.status.notes_result(text)


def _grouped(entries: Sequence[_ListItem]) -> Iterator[RecordGroup]:
    lists: dict[tuple[tuple[str, ...], bool], list[Record]] = {}
    for entry in entries:
        span = entry.line, max([entry.line, *(field.line for field in entry.fields)])
        record = Record(span, entry.fields, entry.name, entry.box)
        if entry.marker:
            lists.setdefault((entry.context, entry.marker[0].isdigit()), []).append(record)
        elif entry.fields:
            yield group_of(Form.FIELDS, entry.context, [record])
    for (context, is_numbered), records in lists.items():
        yield group_of(Form.LIST, context, records)._replace(is_numbered=is_numbered)


def _fields(source: str, line: int, words: TrackerWords) -> tuple[list[Field], str]:
    """The labelled values on a line, and the plain text that is left."""
    pairs = re.findall(_DATAVIEW, source) if "::" in source else []
    text = inline.plain(re.sub(_DATAVIEW, "", source) if pairs else source)
    labelled = [re.match(_LABELLED, part) for part in re.split(r"\s[|·]\s", text)]
    label = labelled[0][1].strip() if labelled[0] else ""
    role = "" if re.search(r"\s[-–—]\s|[—,。]|\w\. |\([^)]*$", label) else words.role(label)
    # "Company: Alder" is a field, and "Alder Prize: submitted" is an item.
    named = bool(label) and (
        "::" in text
        or role not in ("", "name", "name?")
        or (role == "name" and not words.status.state(text, True))
    )
    if named:
        pairs += [found.groups() for found in labelled if found]
    labels = [inline.plain(label).replace("_", " ") for label, _ in pairs]
    fields = [
        Field(words.role(label), label, inline.plain(pair[1]), line)
        for label, pair in zip(labels, pairs, strict=True)
    ]
    return fields, text if not named and re.search(r"\w", text) else ""


def _item(text: str, line: int, words: TrackerWords, ticked: bool, boxed: bool) -> tuple[str, list[Field]]:
    """The name and the fields of an item such as "Alder Prize — submitted 3/1, results Dec 1"."""
    name = re.split(_BREAKS, text, maxsplit=1)[0]
    fields = _said(text[len(name) :], line, words)
    if boxed and any(field.role == "date" for field in fields):
        is_sent = words.status.state(name, not ticked and is_cjk(name), ticked) == Status.SENT
        if is_sent:
            fields.append(Field("status", "", name, line))
    if fields:
        fields.append(Field("note", "", text[len(name) :], line))
    return name.strip(), fields


def _said(text: str, line: int, words: TrackerWords) -> list[Field]:
    fields: list[Field] = []
    if not text:
        return fields
    parts = [part.strip(" ()（）") for part in re.split(_BREAKS, text)]
    for label, part in zip(["", *parts], parts, strict=False):
        role = words.role(label)
        if role in ("result", "deadline", "sent") and re.search(rf"{re.escape(label)}\s*[:：]", text):
            fields.append(Field(role, label, part, line))
        elif words.role(part.split(" ")[0]) == "deadline":
            fields.append(Field("deadline", "", part, line))
    # "22 submitted" is a count, and a word far into a long bullet is part of its prose.
    statements = (
        part for part in parts[:_MOST_PARTS] if not re.match(r"[\d,]+ [a-z]+$", part) and "。" not in part
    )
    says = [
        part
        for part in statements
        if words.status.opens(part) and words.status.state(part, not _is_deed(part))
    ]
    if says:
        fields.append(Field("status", "", ", ".join(says), line))
    if when := words.announced(text):
        fields.append(Field("date", "", when, line))
    return fields


def _is_deed(part: str) -> bool:
    """A bare 제출 is a topic, but after one day, as in "9/30 제출", it is what was done."""
    return is_cjk(part) and bool(re.fullmatch(r"[\d./-]+ ?\D+", part))
