"""The plan of `move`: one section goes to another file, whole."""

import json
import re
from typing import NamedTuple

from context_hooks.agents.boot_set import BootFile
from context_hooks.edits import lines, references
from context_hooks.edits.write import Edit
from context_hooks.markdown import front_matter
from context_hooks.markdown.document import Document, Section
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import parent


class Move(NamedTuple):
    edits: list[Edit]
    """The destination, then the source."""
    loads_for: dict[str, BootFile]
    """The agents that will load the destination at start."""


def plan(project: Project, source: Edit, destination: Edit, section: Section) -> Move:
    document = Document(source.after)
    moved = lines.numbers([(section.first, section.last)])
    staying = lines.numbers([(1, len(document.lines))]) - moved
    rebaser = references.Rebaser(project.snapshot, document, source.path, destination.path, moved)
    leaving = rebaser.changes(leaving=True)

    def gathered(numbers: list[int]) -> list[str]:
        return lines.trimmed([leaving.get(number, document.lines[number - 1]) for number in numbers])

    block = gathered(sorted(moved))
    if borrowed := gathered(references.definitions_for(document, moved)):
        block += ["", *borrowed]
    # After a run that stopped between its two writes, the destination has the section already.
    if lines.trimmed(Document(destination.after).lines)[-len(block) :] != block:
        opening = [] if destination.after.strip() else _front_matter(destination.path, section.title)
        destination = destination._replace(
            after=lines.appended(destination.after, opening + block, source.after)
        )

    def without_section(left: list[str]) -> Edit:
        changed = rebaser.changes(leaving=False)
        return source._replace(after=lines.rewritten(document, moved, {section.first: left}, changed))

    lent = [document.lines[number - 1] for number in references.definitions_for(document, staying)]
    lent += [""] * bool(lent)
    drafts = {edit.path: edit.after for edit in (destination, without_section(lent))}
    sets = project.with_snapshot(project.snapshot.drafted(drafts)).detected_sets
    loads_for = {
        boot.agent: file
        for boot in sets
        for file in boot.files
        if file.path == destination.path and not boot.start
    }
    readers = {
        boot.agent for boot in project.detected_sets if any(file.path == source.path for file in boot.files)
    }
    if not loads_for or not readers <= loads_for.keys():
        target = references.link(project.snapshot.names.relative(destination.path, parent(source.path)))
        title = re.sub(r"[@\[\]<`*]", r"\\\g<0>", section.title)
        lent = [f"- {title}: see {target}", *[""] * (section.last < len(document.lines)), *lent]
        lent = [""] * bool(section.first > 1 and document.lines[section.first - 2].strip()) + lent
    return Move([destination, without_section(lent)], loads_for)


def is_skill(path: str) -> bool:
    return path.endswith("/SKILL.md")


def _front_matter(path: str, title: str) -> list[str]:
    """What a new file needs at its top before its agent will use it."""
    if is_skill(path):
        name = parent(path).rpartition("/")[2]
        fields = {"name": name, "description": f"{title}. Use when a task involves this."}
        plain = (
            value if re.fullmatch(r"[A-Za-z][\w .-]*", value) else json.dumps(value, ensure_ascii=False)
            for value in fields.values()
        )
        return ["---", *(f"{key}: {value}" for key, value in zip(fields, plain, strict=True)), "---", ""]
    return ["---", "alwaysApply: true", "---", ""] if path.endswith(".mdc") else []


def is_undescribed_skill(edit: Edit) -> bool:
    return is_skill(edit.path) and not front_matter.values(edit.after).get("description")
