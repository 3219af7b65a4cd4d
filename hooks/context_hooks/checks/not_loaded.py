"""The `not-loaded` findings that hold for any agent: a wrong letter case, UTF-16, and a link saved as
text.
"""

from collections.abc import Iterator

from context_hooks.agents import PROFILES
from context_hooks.agents.loader import Basis
from context_hooks.base.findings import Finding
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import MARKDOWN, parent

_EXACT_NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md")
_LONGEST_LINK = 200


def not_loaded(project: Project) -> Iterator[Finding]:
    snapshot, included = project.snapshot, project.selector.included
    loaded = {path for boot in project.boot_sets for path in boot.paths}
    for name in () if project.paths else _EXACT_NAMES:
        twin = snapshot.in_other_case(name)
        if twin and twin not in loaded and not snapshot.file(name) and included([twin]):
            message = f"where letter case counts, as on Linux, agents look only for {name}"
            yield Finding("not-loaded", twin, 1, message, f"rename it to {name}")
    observed = (
        boot
        for boot in project.boot_sets
        if boot.agent in PROFILES and PROFILES[boot.agent].basis == Basis.OBSERVED
    )
    for source in dict.fromkeys(
        file.source for boot in observed for file in boot.files if included([file.path])
    ):
        path, text = source.path, source.text
        if not source.encoding.startswith("utf-8"):
            message = (
                f"it is saved as {source.encoding.upper()}, and the agent reads it as UTF-8 and gets it"
                f" garbled"
            )
            yield Finding("not-loaded", path, 1, message, "save it as UTF-8")
        is_path = len(text) < _LONGEST_LINK and text.endswith(MARKDOWN) and "\n" not in text
        if is_path and snapshot.file(snapshot.names.join(parent(path), text)):
            message = (
                f"it holds only the name {text}, like a symlink checked out as text, so that file does"
                f" not load"
            )
            yield Finding("not-loaded", path, 1, message, "turn core.symlinks on, or import the file with @")
