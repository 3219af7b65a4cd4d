"""Works out what a user should know before a rewrite is written: sizes, and what will stop loading."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from context_hooks.base.text import clip
from context_hooks.clauses.entries import Outline
from context_hooks.clauses.hints import SHOULD_LOAD
from context_hooks.edits.destination import is_skill
from context_hooks.edits.plan import Action
from context_hooks.edits.rewrite import Rewrite
from context_hooks.edits.write import Edit
from context_hooks.markdown import front_matter
from context_hooks.project.context import Project
from context_hooks.project.entries import entry_hints
from context_hooks.project.goals import Goal, all_goals
from context_hooks.project.guarded_files import is_archive
from context_hooks.snapshot.paths import is_outside


class Preview(NamedTuple):
    goals: Sequence[Goal]
    """As they stand after the rewrite."""
    unloaded: Sequence[tuple[int, str, str]]
    """The line, hint and first words of each entry that looks like a rule or open work and stops loading."""
    remarks: Sequence[str]


def preview(project: Project, outline: Outline, rewrite: Rewrite) -> Preview:
    *destinations, source = rewrite.edits
    after = project.with_drafts({edit.path: edit.after for edit in rewrite.edits})
    goals = [goal for edit in reversed(rewrite.edits) for goal in all_goals(after, edit.path)]
    gone = {
        line
        for transfer in rewrite.transfers
        if transfer.step.action != Action.FOLD and transfer.to not in rewrite.still_loaded
        for line in transfer.lines
    }
    hints = zip(outline.entries, entry_hints(project, source.path, outline), strict=True)
    unloaded = [
        (entry.span[0], hint.value, clip(outline.document.source(entry.span)))
        for entry, hint in hints
        if entry.span[0] in gone and hint in SHOULD_LOAD
    ]
    remarks = [remark for edit in destinations for remark in _remarks(after, source.path, edit)]
    return Preview(list(dict.fromkeys(goals)), unloaded, remarks)


def _remarks(after: Project, source: str, destination: Edit) -> Iterator[str]:
    """Says whether and how a destination loads, and who will see it."""
    path, git = destination.path, after.snapshot.git
    loads = {boot.agent: file for boot in after.detected_sets for file in boot.files if file.path == path}
    if is_archive(path):
        if loads:
            yield f"warning: {path} loads at start where it lies; move it out of that folder"
    elif files := list(loads.values()):
        uncapped = "" if any(file.cut for file in files) else ", and is free of the memory cap"
        yield f"{path} loads at start for {', '.join(loads)}{uncapped}."
        if files[0].importer:
            yield f"warning: {files[0].via} imports it, and an @import saves nothing: it loads every time"
    elif not is_skill(path):
        yield f"{path} will not load at start. The agent reads it if it follows the link left behind."
    elif front_matter.values(destination.after).get("description"):
        yield f"{path} loads on demand. Make its `description` say when, since only that is read at start."
    else:
        yield f"warning: {path} has no `description`, so the agent cannot tell when to load it"
    if git and git.ignores(path) and not git.ignores(source) and not is_outside(source):
        yield f"warning: git ignores {path}, so this text will not be committed or reach anyone else"
    elif git and is_outside(source) and not is_outside(path) and not git.ignores(path):
        yield f"warning: this text is private, and git would add {path}, where others can read it"
