"""Claude Code: which files load, in which order."""

from typing import Any

from context_hooks.agents.claude_code import listing, memory
from context_hooks.agents.claude_code.instructions import Instructions
from context_hooks.agents.loader import AgentFileFinder, Loader, dig, strings
from context_hooks.agents.profile import Basis, Profile
from context_hooks.snapshot.paths import child, down_to

CAPS = {
    "memory_lines": 200,
    "memory_chars": 25_000,
    "file_bytes": 4 * 1024 * 1024,
    "import_depth": 4,
    "description_chars": 1536,
    "listing_chars": 30_000,
}

_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_MANAGED = "/etc/claude-code/CLAUDE.md"


def starts(finder: AgentFileFinder) -> list[str]:
    here = finder.at_root(".claude") or memory.default_index(Loader(finder.snapshot, "", CAPS))
    return sorted({*finder.folders(*_OWN_FILES), *([""] if here else [])})


def load(loader: Loader) -> None:
    snapshot = loader.snapshot
    home = loader.home(".claude", "CLAUDE_CONFIG_DIR")
    project = child(loader.start, ".claude")
    layers = [loader.settings(path) for path in (f"{home}/settings.json", f"{project}/settings.json")]
    layers.append(loader.settings(f"{project}/settings.local.json"))
    files = Instructions(
        loader, [pattern for layer in layers for pattern in strings(layer.get("claudeMdExcludes"))]
    )

    files.load(snapshot.names.name(_MANAGED), "managed", trusted=True)
    files.load(f"{home}/CLAUDE.md", "user", trusted=True)
    files.load_rules(f"{home}/rules", trusted=True)
    folders = [*snapshot.names.above(), *down_to(loader.start)]
    has_own = False
    for folder in folders:
        has_own |= files.load(child(folder, "CLAUDE.md"), "start")
        has_own |= files.load(child(folder, ".claude/CLAUDE.md"), "start")
        files.load_rules(child(folder, ".claude/rules"))
        has_own |= files.load(child(folder, "CLAUDE.local.md"), "start")
    mode = dig(layers[0], "pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
    for path in (child(folder, name) for folder in folders for name in ("AGENTS.md", ".claude/AGENTS.md")):
        if not has_own or mode == "claude-md-and-agents-md":
            files.load(path, "start")
        loader.mark_not_loaded(path, "a CLAUDE.md turns it off; put @AGENTS.md in CLAUDE.md to load it")

    merged: dict[str, Any] = layers[0] | layers[1] | layers[2]
    memory.load(loader, merged)
    for name in ("MEMORY.md", "memory/MEMORY.md", ".claude/MEMORY.md", ".claude/memory/MEMORY.md"):
        loader.mark_not_loaded(name, "nothing imports it, and autoMemoryDirectory does not point at it")
    listing.load(loader, [*(child(folder, ".claude") for folder in reversed(down_to(loader.start))), home])


PROFILE = Profile(
    name="claude-code",
    client="Claude Code 2.1.358",
    basis=Basis.OBSERVED,
    starts=starts,
    load=load,
    instruction_files=("CLAUDE.md",),
    follows_imports=True,
    reads_parent_folders=True,
    caps=CAPS,
    identity_home=".claude/rules/NAME.md",
)
