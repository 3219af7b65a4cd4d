"""Makes the plan of `prune`: finished entries go to the archive, oldest first, until the file fits."""

from bisect import bisect_left
from collections.abc import Sequence

from context_hooks.base.sizes import Size
from context_hooks.clauses.entries import Entry, Outline
from context_hooks.edits.plan import Action, Step
from context_hooks.edits.rewrite import rewrite
from context_hooks.edits.write import Edit
from context_hooks.markdown.document import Section
from context_hooks.project.budgets import gauge
from context_hooks.project.context import Project
from context_hooks.project.goals import Goal, cap_goals
from context_hooks.project.guarded_files import is_archive


def unmet_goals(project: Project, path: str, text: str, target: Size | None) -> list[Goal]:
    """Where a text is over the given size, or else over the warning level of one of the file's limits."""
    if target:
        measured = gauge(project, target, [text])
        goals = [Goal("--to", measured, measured.limit)]
    else:
        goals = cap_goals(project.with_drafts({path: text}), path)
    return [goal for goal in goals if goal.excess]


def enough_entries(
    project: Project, source: Edit, outline: Outline, finished: Sequence[Entry], target: Size | None
) -> Sequence[Entry]:
    """The fewest of the first finished entries whose going makes the file fit, or else all of them."""

    def fits(number: int) -> bool:
        steps = archive_steps(outline, finished[:number])
        text = rewrite(project, source, outline, steps).edits[-1].after if steps else source.after
        return not unmet_goals(project, source.path, text, target)

    return [] if fits(0) else finished[: bisect_left(range(len(finished)), True, key=fits)]


def entries_under(outline: Outline, sections: Sequence[Section]) -> list[Entry]:
    """The entries of some sections, except the line that links to the archive."""
    pointers = _pointers(outline)
    return [
        entry
        for entry in outline.entries
        if entry.span != (entry.span[0],) * 2 or entry.span[0] not in pointers
        if any(section.first <= entry.span[0] <= section.last for section in sections)
    ]


def archive_steps(outline: Outline, entries: Sequence[Entry]) -> list[Step]:
    """One step for all the entries, or none. A file needs only one line that links to its archive."""
    spans = tuple(sorted(entry.span for entry in entries))
    return [Step(Action.ARCHIVE, spans, leaves_line=not _pointers(outline))] if spans else []


def _pointers(outline: Outline) -> set[int]:
    return {link.line for link in outline.document.links if is_archive(link.target)}
