"""Turns a plan's steps into edits: each destination with its new text, then the source with what stays."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from context_hooks.agents import PROFILES
from context_hooks.base.errors import InputError
from context_hooks.clauses.entries import Outline
from context_hooks.edits import destination, references, write
from context_hooks.edits.plan import Action, Step
from context_hooks.edits.remainder import Transfer, remaining_text, summary_of
from context_hooks.edits.selection import LineSelector
from context_hooks.edits.write import Edit
from context_hooks.project import guarded_files
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import is_outside, parent


class Rewrite(NamedTuple):
    edits: list[Edit]
    """The destinations, then the source."""
    transfers: list[Transfer]
    still_loaded: set[str]
    """The destinations that load at start for every agent that loads the source."""


def rewrite(project: Project, source: Edit, outline: Outline, steps: Sequence[Step]) -> Rewrite:
    """Checks the whole plan, and writes nothing.

    Raises InputError for a step that could lose or garble text.
    """
    opened = [_open_destination(project, source.path, step) for step in steps]
    destinations = {edit.path: edit for edit in opened}
    selector = LineSelector(source.path, outline)

    def carry_out(steps: Sequence[Step]) -> tuple[list[Transfer], list[Edit]]:
        transfers = [
            Transfer(step, lines, selector.place_of(step, lines), edit.path)
            for step, lines, edit in zip(steps, selector.select(steps), opened, strict=True)
        ]
        edits = []
        for path, edit in destinations.items():
            own = [transfer for transfer in transfers if transfer.to == path]
            leaving = set().union(*(transfer.lines for transfer in own))
            rebased = references.Rebaser(project.snapshot, outline.document, source.path, path).rebased(
                leaving
            )
            edits.append(
                destination.receive(edit, source, outline, leaving, rebased, summary_of(outline, own[0]))
            )
        return transfers, edits

    transfers, edits = carry_out(steps)
    still_loaded = _loading_like(project, source.path, edits)
    if any(each.step.action == Action.MOVE and each.to in still_loaded for each in transfers):
        # Such a move leaves no pointer, so more headings may be left empty.
        transfers, edits = carry_out(
            [
                step._replace(leaves_line=False)
                if step.action == Action.MOVE and to in still_loaded
                else step
                for step, _, _, to in transfers
            ]
        )
    remainder = remaining_text(project, source.path, outline, transfers)
    return Rewrite([*edits, source._replace(after=remainder)], transfers, still_loaded)


def _open_destination(project: Project, source: str, step: Step) -> Edit:
    if step.action == Action.MOVE:
        # The topic files of a private memory lie beside it, and not in the repository.
        homes = tuple(filter(None, (parent(profile.identity_home) for profile in PROFILES.values())))
        is_beside = is_outside(source) and not step.to.startswith(homes)
        path = project.snapshot.names.join(parent(source) if is_beside else "", step.to)
    elif guarded_files.is_archive(source):
        raise InputError(f"{source}: is an archive already")
    else:
        path = re.sub(r"(?<=[^/])\.\w+$", "", source) + guarded_files.ARCHIVE_ENDING
    edit = write.begin(project.snapshot, path)
    if edit.path == source or step.to.endswith("/"):
        raise InputError(f"{step.to or path}: must be a file other than the one that the text is in")
    if ".git" in edit.path.split("/"):
        raise InputError(f"{step.to}: lies in git's own folder")
    return edit


def _loading_like(project: Project, source: str, edits: Sequence[Edit]) -> set[str]:
    after = project.with_drafts({edit.path: edit.after for edit in edits}).detected_sets
    readers = [boot for boot in after if source in boot.paths] or [boot for boot in after if not boot.start]
    wanted = all if any(source in boot.paths for boot in after) else any
    return {edit.path for edit in edits if readers and wanted(edit.path in boot.paths for boot in readers)}
