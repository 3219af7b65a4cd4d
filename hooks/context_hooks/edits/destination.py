"""Adds the lines that leave one file to the end of another, word for word and under their headings."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from context_hooks.base.errors import InputError
from context_hooks.base.text import bom_of, line_numbers
from context_hooks.clauses.entries import Outline
from context_hooks.edits import lines, references
from context_hooks.edits.write import Edit
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, Section
from context_hooks.snapshot.paths import parent


def receive(
    destination: Edit,
    source: Edit,
    outline: Outline,
    leaving: Collection[int],
    rebased: Mapping[int, str],
    summary: str,
) -> Edit:
    """The destination with the `leaving` lines, each in its `rebased` form if it has one.

    An entry that it holds under the same headings already is left out, so a run that failed can be repeated.
    """
    document = outline.document
    if destination.before is None:
        destination = destination._replace(
            after=bom_of(source.after), encoding=source.encoding, mode=source.mode
        )
    held = Document(destination.after)
    if Document(f"{held.text}\n\nx").prose[-1] != "x":
        raise InputError(f"{destination.path}: ends inside a code block or a comment; close it first")
    texts = [rebased.get(number, line) for number, line in enumerate(document.lines, 1)]
    own = set(leaving) - line_numbers((each.line, each.last) for each in document.definitions)
    neutral = f"From {source.path.rpartition('/')[2]}"
    new = sorted(own - set(_held_already(outline, own, texts, held, neutral)))
    block = lines.trimmed(_under_headings(outline, new, texts))
    if block:
        block = [*_opening(destination.path, held, block, summary, neutral), *block]
    if borrowed := references.missing_definitions(document, leaving, texts, held, destination.path):
        block += ["", *borrowed] if block else borrowed
    return (
        destination._replace(after=lines.appended(destination.after, block, source.after))
        if block
        else destination
    )


def _titles(document: Document, line: int) -> tuple[str, ...]:
    return tuple(section.title for section in document.headings_over(line))


def _held_already(
    outline: Outline, leaving: Collection[int], texts: list[str], held: Document, neutral: str
) -> Iterator[int]:
    """The lines of the entries and headings that the destination has. Each copy there counts once."""
    bodies: dict[tuple[str, ...], str] = {}
    for section, own in groupby(range(1, len(held.lines) + 1), held.section_at):
        titles = tuple(title for title in (*section.above, section.title) if title not in ("", neutral))
        body = "".join(f"{held.lines[n - 1]}\n" for n in own if held.lines[n - 1].strip())
        bodies[titles] = bodies.get(titles, "\n") + body
    top = held.title.title if held.title else ""
    entry_at = {line: entry.span for entry in outline.entries for line in line_numbers([entry.span])}
    document = outline.document
    for (_, titles), group in groupby(sorted(leaving), lambda n: (entry_at.get(n, n), _titles(document, n))):
        numbers = list(group)
        piece = "".join(f"\n{texts[n - 1]}" for n in numbers if texts[n - 1].strip()) + "\n"
        key = next((key for key in (titles, (top, *titles)) if piece in bodies.get(key, "")), None)
        if key is not None and piece != "\n":
            bodies[key] = bodies[key].replace(piece, "\n", 1)
            yield from numbers


def _under_headings(outline: Outline, numbers: list[int], texts: list[str]) -> list[str]:
    """The lines, each run of them below copies of the headings, table header and bullets that it stood
    under.
    """
    document = outline.document
    context_at = {entry.span[0]: entry.context for entry in outline.entries}
    marked = {first: heading for heading, (first, _) in outline.heading_marks.items()}
    block: list[str] = []
    written: set[int] = set()
    previous = 0

    def add(number: int, text: str) -> None:
        nonlocal previous
        last = texts[previous - 1] if previous else ""
        is_same_list = all(re.match(rf"\s*(?:{inline.LIST_MARKER}|\|)", line) for line in (last, text))
        joins = number == previous + 1 or (
            is_same_list and ("|" in last[:1]) == ("|" in text[:1]) and number not in headers
        )
        if block and block[-1].strip() and text.strip() and not joins:
            block.append("")
        if text.strip() or (block and (block[-1].strip() or number == previous + 1)):
            block.append(text)
        written.add(number)
        previous = number

    headers = {
        span[0] for context in context_at.values() for span in context if "|" in texts[span[0] - 1][:1]
    }
    marks = line_numbers(outline.heading_marks.values())
    own = set(numbers)
    for number in numbers:
        if texts[number - 1].strip() and (number not in marks or number in marked):
            sections: list[Section] = document.headings_over(marked.get(number, number))
            copied = [*map(document.heading, sections), *context_at.get(number, ())]
            for line in sorted(
                line for line in line_numbers(copied) if line not in written and line not in own
            ):
                add(line, inline.without_comments(texts[line - 1]).rstrip())
        add(number, texts[number - 1])
    return block


def _opening(path: str, held: Document, block: list[str], summary: str, neutral: str) -> list[str]:
    """What must come before the new text: a new file's front matter, or a heading that ends the last
    section.
    """
    if not held.body.strip():
        return [] if held.front else _front_matter(path, summary)
    last = held.headings_over(len(held.lines))
    added = Document("\n".join(block))
    level = (
        added.sections[1].level
        if added.sections[1:] and not "".join(added.prose[: added.sections[1].first - 1]).strip()
        else 7
    )
    if last and last[0].level < level:
        return [f"{'#' * last[0].level} {neutral}", ""]
    return []


def is_skill(path: str) -> bool:
    return path.endswith("/SKILL.md")


def _front_matter(path: str, summary: str) -> list[str]:
    """What a new file needs at its top before its agent will use it."""
    if not is_skill(path):
        return ["---", "alwaysApply: true", "---", ""] if path.endswith(".mdc") else []
    name = parent(path).rpartition("/")[2]
    if not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", name) or len(name) > 64:
        raise InputError(f"{path}: agents skip a skill unless its folder is named in a-z, digits and hyphens")
    description = json.dumps(f"{summary.rstrip('.')}. Use when a task involves this.", ensure_ascii=False)
    return [
        "---",
        f"name: {name if name[0].isalpha() else json.dumps(name)}",
        f"description: {description}",
        "---",
        "",
    ]
