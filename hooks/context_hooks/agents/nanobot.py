"""nanobot: four files of its workspace, uncut, and a summary of its skills."""

from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile, described_skills
from context_hooks.snapshot.paths import child, down_to


def starts(finder: AgentFileFinder) -> list[str]:
    """Its workspace is like OpenClaw's, but has no IDENTITY.md, and its memory lies in memory/."""
    return [
        folder
        for folder in finder.folders("SOUL.md")
        if finder.has(folder, "HEARTBEAT.md")
        and finder.has(folder, "memory/MEMORY.md")
        and not finder.has(folder, "IDENTITY.md", "MEMORY.md", ".openclaw")
    ]


def load(loader: Loader) -> None:
    folders = reversed(down_to(loader.start))
    workspace = next((folder for folder in folders if loader.first_of(folder, "SOUL.md")), "")
    for name in (*PROFILE.instruction_files, "memory/MEMORY.md"):
        loader.add_whole(child(workspace, name), "start")
    loader.listed += described_skills(loader, [child(workspace, "skills")])


PROFILE = Profile(
    name="nanobot",
    client="nanobot 0.3.0",
    basis=Basis.SOURCE,
    starts=starts,
    load=load,
    instruction_files=("AGENTS.md", "SOUL.md", "USER.md"),
    identity_home="SOUL.md",
    homes=starts,
)
