"""Cursor: the root files and the rules that always apply.

This comes from its documentation, not a recording.
"""

from context_hooks.agents.boot_set import ListedEntry
from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile
from context_hooks.base.findings import Finding

_FOLDER = ".cursor/rules"


def starts(finder: AgentFileFinder) -> list[str]:
    return [""] if finder.at_root(_FOLDER, ".cursorrules") else []


def load(loader: Loader) -> None:
    for name in ("AGENTS.md", "CLAUDE.md", ".cursorrules"):
        loader.add_whole(name, "start")
    for path in loader.snapshot.walk(_FOLDER):
        fields = loader.fields(path)
        if path.endswith(".md") and _is_meant_as_rule(loader, path):
            loader.report_not_loaded(path, "Cursor skips a rule that is saved as .md", "rename it to .mdc")
        elif not path.endswith(".mdc"):
            loader.mark_not_loaded(path, "only rule files that end in .mdc load")
        elif fields.get("alwaysApply") in (True, "true") and (source := loader.add_body(path, "rules")):
            if fields.get("globs") not in (None, "", [], "*", "**", "**/*", ["**/*"]):
                message = "this rule loads in every session: `alwaysApply: true` overrides its `globs`"
                loader.findings.append(Finding("always-loaded", source.path, 1, message, "set it to false"))
        elif fields.get("description") and not fields.get("globs"):
            name = path.removeprefix(f"{_FOLDER}/").removesuffix(".mdc")
            loader.listed.append(ListedEntry(name, path, f"- {name}: {fields['description']}"))


def _is_meant_as_rule(loader: Loader, path: str) -> bool:
    """A README is not, nor is a page that a rule points to, or one that has an .mdc twin."""
    snapshot, name = loader.snapshot, path.rpartition("/")[2]
    is_named = any(name in snapshot.text(rule) for rule in snapshot.walk(_FOLDER, ".mdc"))
    return not (name.lower() == "readme.md" or is_named or snapshot.file(f"{path}c"))


PROFILE = Profile(
    name="cursor",
    client="Cursor, from its documentation",
    basis=Basis.DOCUMENTED,
    starts=starts,
    load=load,
    instruction_files=("AGENTS.md", "CLAUDE.md"),
    follows_imports=False,
)
