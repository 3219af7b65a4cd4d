"""Windsurf: AGENTS.md and the rules that are always on. Its cap is only documented, so it warns."""

from context_hooks.agents.boot_set import Cut, lost_between
from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile
from context_hooks.base.sizes import Gauge

CAPS = {"file_chars": 12_000}

_FOLDERS = (".devin/rules", ".windsurf/rules")


def starts(finder: AgentFileFinder) -> list[str]:
    return [""] if finder.at_root(".windsurfrules", *_FOLDERS) else []


def load(loader: Loader) -> None:
    snapshot, cap = loader.snapshot, loader.caps["file_chars"]
    loader.add_whole("AGENTS.md", "start")
    rules = (path for folder in _FOLDERS for path in snapshot.walk(folder, ".md"))
    always = [path for path in rules if loader.fields(path).get("trigger") == "always_on"]
    for source in filter(None, map(loader.read_once, [".windsurfrules", *always])):
        text, rule = source.text, f"Windsurf's documentation allows {cap:,} chars in a rule"
        cut = Cut(rule, (Gauge(len(text), cap, "chars"),), lost_between(text, cap, len(text)), is_sure=False)
        loader.add(source, "rules", cut=cut)


PROFILE = Profile(
    name="windsurf",
    client="Windsurf, from its documentation",
    basis=Basis.DOCUMENTED,
    starts=starts,
    load=load,
    instruction_files=("AGENTS.md",),
    follows_imports=False,
    caps=CAPS,
)
