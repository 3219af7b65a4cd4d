"""The plan of `prune`: finished entries go to an archive beside the file, oldest first."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from context_hooks.base.cache import digest
from context_hooks.base.errors import InputError
from context_hooks.base.sizes import Gauge, Size
from context_hooks.base.text import bom_of
from context_hooks.clauses.finished import KEEP, Entry, FinishedEntryFinder
from context_hooks.edits import lines, references
from context_hooks.edits.write import Edit
from context_hooks.markdown import inline
from context_hooks.markdown.document import Document, Section
from context_hooks.project import guarded_files
from context_hooks.project.budgets import gauge
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import parent


class Prune(NamedTuple):
    edits: list[Edit]
    """The archive, then the source."""
    entries: Sequence[Entry]
    excess: list[Gauge]
    """The targets that the file is still over."""


def archive_of(path: str) -> str:
    return re.sub(r"\.\w+$", "", path) + guarded_files.ARCHIVE_ENDING


def excess(project: Project, path: str, text: str, target: Size | None) -> list[Gauge]:
    """Where a text stands against the given size, or else against the warning level of each limit."""
    if target:
        gauges = [gauge(project, target, [text])]
    else:
        caps = guarded_files.file_limits(project.with_snapshot(project.snapshot.drafted({path: text})))
        limits = (each for cap in caps if cap.path == path for each in cap.cut.gauges)
        share = project.config.warn_at
        gauges = [each._replace(limit=math.ceil(each.limit * share / 100) - 1) for each in limits]
    return [each for each in gauges if each.over]


def plan(
    project: Project,
    source: Edit,
    archive: Edit,
    target: Size | None,
    sections: Sequence[Section],
    everything: bool,
) -> Prune:
    document = Document(source.after)
    name = project.snapshot.names.relative(archive.path, parent(source.path))

    def left_over(entries: Sequence[Entry]) -> list[Gauge]:
        return excess(project, source.path, _remainder(document, entries, name), target)

    if sections:
        entries = _named_entries(source.path, document, sections, name)
    else:
        entries = FinishedEntryFinder(project.phrases, project.grammar).finished(document)
    if not sections and not everything:
        enough = bisect_left(range(len(entries)), True, key=lambda number: not left_over(entries[:number]))
        entries = entries[:enough] if left_over([]) else []
    if not entries:
        return Prune([], [], left_over([]))
    # The mark tells a rerun, after a failure between the two writes, that the archive has these already.
    batch = digest(source.after, str(sorted(entry.span for entry in entries)))[:12]
    mark = f"<!-- context-hooks: archive {batch} -->"
    if not re.search(rf"{mark}\s*\Z", archive.after):
        if archive.before is None:
            bom = bom_of(source.after)
            archive = archive._replace(after=bom, encoding=source.encoding, mode=source.mode)
        block = [*_archived(project, document, entries), mark]
        archive = archive._replace(after=lines.appended(archive.after, block, source.after))
    return Prune(
        [archive, source._replace(after=_remainder(document, entries, name))], entries, left_over(entries)
    )


def _pointers(document: Document, archive: str) -> set[int]:
    ending = f"archived in {references.link(archive)}."
    return {
        number
        for number, line in enumerate(document.lines, 1)
        if line.startswith("- ") and line.endswith(ending)
    }


def _named_entries(path: str, document: Document, sections: Sequence[Section], archive: str) -> list[Entry]:
    """All that stands under the headings, which stay to hold the pointer."""
    entries, pointers = [], _pointers(document, archive)
    taken: set[int] = set()
    for section in sorted(sections, key=lambda section: section.first):
        if re.search(KEEP, document.source((section.first, section.last))):
            raise InputError(
                f"{path}:{section.first}: this section holds a keep mark; remove the mark to archive it"
            )
        start = next(block.last for block in document.blocks if block.first == section.first) + 1
        body = [n for n in range(start, section.last + 1) if n not in pointers and n not in taken]
        taken.update(body)
        for _, run in groupby(enumerate(body), lambda pair: pair[1] - pair[0]):
            if filled := [number for _, number in run if document.lines[number - 1].strip()]:
                entries.append(Entry((filled[0], filled[-1]), section, ""))
    return entries


def _by_section(entries: Sequence[Entry]) -> list[list[Entry]]:
    ordered = sorted(entries, key=lambda entry: (entry.section.first, entry.span))
    return [list(group) for _, group in groupby(ordered, lambda entry: entry.section.first)]


def _remainder(document: Document, entries: Sequence[Entry], archive: str) -> str:
    removed, pointers = lines.numbers(entry.span for entry in entries), _pointers(document, archive)
    staying = lines.numbers([(1, len(document.lines))]) - removed
    removed -= set(references.definitions_for(document, staying))
    added: dict[int, list[str]] = {}
    for group in _by_section(entries):
        section = group[0].section
        if any(not pointers.isdisjoint(range(block.first, block.last + 1)) for block in section.blocks):
            continue
        # No count and no last day, so that the line stays true when more is archived.
        since = min((entry.day for entry in group if entry.day), default="")
        what = f"Finished entries since {since}" if since else "Earlier entries"
        pointer = f"- {what} are archived in {references.link(archive)}."
        at = min([group[0].span[0], *(block.first for block in section.blocks[:1])])
        following = next(
            (document.lines[n - 1] for n in range(at, len(document.lines) + 1) if n not in removed), ""
        )
        added.setdefault(at, []).extend(
            [pointer, *[""] * bool(following.strip() and not following.startswith("- "))]
        )
    return lines.rewritten(document, removed, added, {})


def _archived(project: Project, document: Document, entries: Sequence[Entry]) -> list[str]:
    block: list[str] = []
    for group in _by_section(entries):
        section = group[0].section
        heading = document.lines[section.first - 1] if section.level else ""
        title = (
            heading
            if heading.startswith("#")
            else f"{'#' * (section.level or 2)} {section.title or 'Entries'}"
        )
        block += [f"{inline.without_comments(title).rstrip()} (archived {project.today})"]
        for previous, entry in zip([None, *group], group, strict=False):
            text = lines.trimmed(document.lines[entry.span[0] - 1 : entry.span[1]])
            is_item = previous and all(
                re.match(inline.LIST_MARKER, document.lines[each.span[0] - 1]) for each in (previous, entry)
            )
            if not is_item and not (previous and entry.header and entry.header == previous.header):
                block += ["", *(document.source(entry.header).split("\n") if entry.header else ())]
            block += text
        block.append("")
    borrowed = references.definitions_for(document, lines.numbers(entry.span for entry in entries))
    return block + [document.lines[number - 1] for number in borrowed] + [""] * bool(borrowed)
