"""Cursor: AGENTS.md and the rules that always apply. This comes from its documentation, not a recording."""

from context_hooks.agents.boot_set import ListedEntry
from context_hooks.agents.loader import AgentFileFinder, Loader
from context_hooks.agents.profile import Basis, Profile
from context_hooks.base.findings import Finding
from context_hooks.markdown import front_matter
from context_hooks.markdown.document import parse

_FOLDER = ".cursor/rules"


def starts(finder: AgentFileFinder) -> list[str]:
    return [""] if finder.at_root(_FOLDER) else []


def load(loader: Loader) -> None:
    loader.add_whole("AGENTS.md", "start")
    for path in loader.snapshot.walk(_FOLDER):
        fields = front_matter.values(loader.snapshot.text(path))
        if not path.endswith(".mdc"):
            loader.mark_not_loaded(path, "only rule files that end in .mdc load")
        elif fields.get("alwaysApply") in (True, "true") and (source := loader.read_once(path)):
            document = parse(source.text)
            loader.add(source, "rules", "".join(document.raw[document.front :]))
            if fields.get("globs") not in (None, "", [], "*", "**", "**/*", ["**/*"]):
                message = "this rule loads in every session: `alwaysApply: true` overrides its `globs`"
                loader.findings.append(Finding("always-loaded", source.path, 1, message, "set it to false"))
        elif fields.get("description") and not fields.get("globs"):
            name = path.removeprefix(f"{_FOLDER}/").removesuffix(".mdc")
            loader.listed.append(ListedEntry(name, path, f"- {name}: {fields['description']}"))
    loader.mark_not_loaded(".cursorrules", "not counted: whether Cursor still loads it is unverified")


PROFILE = Profile(
    name="cursor",
    client="Cursor (from its documentation)",
    basis=Basis.DOCUMENTED,
    starts=starts,
    load=load,
    instruction_files=("AGENTS.md",),
    follows_imports=False,
)
