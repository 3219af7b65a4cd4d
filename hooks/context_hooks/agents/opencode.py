"""opencode: each AGENTS.md from the starting folder up, then its `instructions`, with no imports or cap."""

from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile, described_skills, strings
from context_hooks.snapshot.paths import child, down_to

_SETTINGS = ("opencode.json", "opencode.jsonc")
_SKILL_FOLDERS = (".opencode/skills", ".agents/skills", ".claude/skills")


def starts(finder: AgentFileFinder) -> list[str]:
    return sorted({"", *finder.folders("AGENTS.md")}) if finder.at_root(*_SETTINGS) else []


def load(loader: Loader) -> None:
    snapshot, home = loader.snapshot, loader.home(".config/opencode")
    folders = down_to(loader.start)[::-1]
    if not loader.add_whole(f"{home}/AGENTS.md", "user"):
        loader.add_whole(f"{loader.home('.claude')}/CLAUDE.md", "user")
    name = "AGENTS.md" if any(loader.first_of(folder, "AGENTS.md") for folder in folders) else "CLAUDE.md"
    for folder in folders:
        loader.add_whole(child(folder, name), "start")
        loader.mark_not_loaded(child(folder, "CLAUDE.md"), "AGENTS.md turns it off")
    for settings in (child(folder, name) for folder in [home, *folders] for name in _SETTINGS):
        for pattern in strings(loader.settings(settings).get("instructions")):
            for path in (path for folder in folders for path in snapshot.glob(pattern, folder)):
                loader.add_whole(path, settings)
    roots = [child(folder, name) for folder in folders for name in _SKILL_FOLDERS]
    loader.listed += described_skills(loader, roots)


PROFILE = Profile(
    name="opencode",
    client="opencode 1.19.5",
    basis=Basis.OBSERVED,
    starts=starts,
    load=load,
    reads_parent_folders=True,
)
