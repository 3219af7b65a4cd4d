"""A home-made assistant runtime that reads the usual files at the root, whole."""

from context_hooks.agents import openclaw
from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile

_OWN_FILES = ("MEMORY.md", "TOOLS.md", "COLLAB.md", "NOW.md", "SOUL.md", "USER.md", "IDENTITY.md")


def starts(finder: AgentFileFinder) -> list[str]:
    present = finder.at_root(*_OWN_FILES)
    return [""] if ("SOUL.md" in present or len(present) >= 3) and "" not in openclaw.starts(finder) else []


def load(loader: Loader) -> None:
    for name in PROFILE.instruction_files:
        loader.add_whole(name, "start")


PROFILE = Profile(
    name="vault",
    client="A home-made runtime",
    basis=Basis.ASSUMED,
    starts=starts,
    load=load,
    instruction_files=("AGENTS.md", *_OWN_FILES, "CLAUDE.md"),
    follows_imports=True,
    yields_to_other_agents=True,
    identity_home="SOUL.md",
)
