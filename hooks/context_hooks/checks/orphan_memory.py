"""The `orphan-memory` finding: auto-memory topic files that no session is told of."""

import re
from collections.abc import Iterator

from context_hooks.agents.claude_code import memory
from context_hooks.base.findings import Finding
from context_hooks.base.text import fold_case
from context_hooks.markdown.document import parse
from context_hooks.project.context import Project
from context_hooks.project.guarded_files import is_archive
from context_hooks.snapshot.paths import parent


def orphan_memories(project: Project) -> Iterator[Finding]:
    indexes = {file.path: boot for boot in project.boot_sets for file in boot.files if file.via == memory.VIA}
    for index, boot in indexes.items():
        for path in _unreached(project, index, boot.paths):
            if parent(path) == parent(index) and not is_archive(path):
                message = "MEMORY.md does not lead to this file, so no session is told of it"
                yield Finding("orphan-memory", path, 1, message, "give it a line in MEMORY.md, or delete it")


def _unreached(project: Project, index: str, loaded: list[str]) -> list[str]:
    """The files in the index's folder that nothing leads to, from it or from another file that loads."""
    from urllib.parse import unquote

    from context_hooks.project.links import target_of

    snapshot = project.snapshot
    linked = (target_of(snapshot, index, link.target)[0] for link in parse(snapshot.text(index)).links)
    reached = list(dict.fromkeys([index, *loaded, *filter(None, linked)]))
    unreached = [
        path for path in project.selector.included(snapshot.walk(parent(index), ".md")) if path not in reached
    ]
    for path in reached:
        text = fold_case(unquote(snapshot.text(path)))
        named = [topic for topic in unreached if _names(text, topic)]
        reached += named
        unreached = [topic for topic in unreached if topic not in named]
    return unreached


def _names(text: str, path: str) -> bool:
    stem = fold_case(path.rpartition("/")[2].removesuffix(".md"))
    return stem in text and bool(re.search(rf"(?<![a-z\d_-]){re.escape(stem)}(?:\.md|\]\]|\|)", text))
