"""The next step that a message suggests."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from context_hooks.agents import PROFILES, claude_code
from context_hooks.base.sizes import format_size
from context_hooks.base.text import clip, fold_case, printable
from context_hooks.markdown.document import Section, parse
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import MARKDOWN


class SizedSection(NamedTuple):
    """A section of a file, with its size."""

    path: str
    section: Section
    size: int

    def __str__(self) -> str:
        return f'{self.path}:{self.section.first} "{clip(self.section.title, 40)}" {format_size(self.size)}'


def heaviest_sections(project: Project, paths: Iterable[str]) -> list[SizedSection]:
    """The chapters of some files, heaviest first."""
    documents = {path: parse(project.snapshot.text(path)) for path in paths if path.endswith(MARKDOWN)}
    found = [
        SizedSection(path, section, document.size((section.first, section.last)))
        for path, document in documents.items()
        for section in document.chapters
        if section.title
    ]
    return sorted(found, key=lambda part: -part.size)


def move_command(project: Project, part: SizedSection, to: str = "docs") -> str:
    """The command that moves a section to a file, or to a new file in a folder."""
    title, shell = part.section.title, project.shell
    stem = "-".join(re.findall(r"[^\W_]+", fold_case(title)))[:40].strip("-") or "notes"
    to = to if to.endswith(".md") else f"{to}/{stem}.md"
    if project.snapshot.file(to) == part.path:
        to = f"{to.removesuffix('.md')}-more.md"
    sections = parse(project.snapshot.text(part.path)).sections
    ambiguous = sum(fold_case(section.title) == fold_case(title) for section in sections) > 1
    which = ["--section", printable(title), *(["--line", str(part.section.first)] if ambiguous else [])]
    return shell.command("move", shell.path(part.path), *which, "--to", shell.path(to))


def advice_to_shrink(project: Project, heaviest: list[SizedSection]) -> str:
    """How to take weight off files that load at start."""
    movable = (part for part in heaviest if not project.declared(part.path).read_only)
    if part := next(movable, None):
        return move_command(project, part)
    return "move what is needed only now and then to a file that loads on demand, and link to it"


def home_for_identity(project: Project, path: str) -> str:
    """A place that loads at start and is free of this memory file's cap, first for an agent that caps it."""
    sets = sorted(
        project.detected_sets, key=lambda boot: not any(file.path == path and file.cut for file in boot.files)
    )
    homes = (PROFILES[boot.agent].identity_home for boot in sets if boot.agent in PROFILES)
    return next(filter(None, homes), claude_code.PROFILE.identity_home)
