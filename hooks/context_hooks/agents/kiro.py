"""Kiro: AGENTS.md and the steering files that are always included."""

from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile

_FOLDER = ".kiro/steering"


def starts(finder: AgentFileFinder) -> list[str]:
    return [""] if finder.at_root(_FOLDER) else []


def load(loader: Loader) -> None:
    snapshot = loader.snapshot
    loader.add_whole("AGENTS.md", "start")
    for path in (*snapshot.walk(loader.home(_FOLDER), ".md"), *snapshot.walk(_FOLDER, ".md")):
        if loader.fields(path).get("inclusion", "always") == "always":
            loader.add_body(path, "rules")


PROFILE = Profile(
    name="kiro",
    client="Kiro, from its documentation",
    basis=Basis.DOCUMENTED,
    starts=starts,
    load=load,
    instruction_files=("AGENTS.md",),
    follows_imports=False,
)
