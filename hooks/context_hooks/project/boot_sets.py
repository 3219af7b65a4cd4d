"""Which agents a project uses, from which folders, and so which boot sets it has."""

from collections.abc import Sequence

from context_hooks.agents import PROFILES
from context_hooks.agents.boot_set import CUSTOM, BootSet
from context_hooks.agents.loader import AgentFileFinder, Loader
from context_hooks.config import Config
from context_hooks.project.selection import FileSelector
from context_hooks.snapshot.view import Snapshot

INHERITED_FILES = {
    name
    for profile in PROFILES.values()
    if profile.reads_parent_folders
    for name in profile.instruction_files
}
"""The files that some agent also reads from the folders above the one it starts in."""


def agent_caps(config: Config, agent: str) -> dict[str, int]:
    """An agent's own caps, with those of the config on top."""
    return {**PROFILES[agent].caps, **config.caps.get(agent, {})}


def detect_boot_sets(selector: FileSelector, start: str | None = None) -> list[BootSet]:
    """One boot set for each agent and starting folder, or for each agent from the one folder given."""
    snapshot, config = selector.snapshot, selector.config
    extra = selector.matching(config.boot.extra_files)
    if config.boot.files is not None:
        return [custom_set(snapshot, selector.matching(config.boot.terms), "config")]
    finder = AgentFileFinder(snapshot, selector.live)
    homes = {folder for each in PROFILES.values() if each.homes for folder in each.homes(finder)}
    sets = []
    for agent in PROFILES if config.agents is None else dict.fromkeys(config.agents):
        starts = PROFILES[agent].starts(finder) or ([] if config.agents is None else [""])
        if PROFILES[agent].gives_way and config.agents is None:
            starts = [folder for folder in starts if folder not in homes]
        for folder in starts if start is None or not starts else [start]:
            loader = Loader(
                snapshot, folder, agent_caps(config, agent), config.caps.get(agent, ()), selector.cache
            )
            PROFILES[agent].load(loader)
            for path in extra:
                if all(file.path != snapshot.file(path) for file in loader.files):
                    loader.seen.discard(path)
                    loader.add_whole(path, "config")
            sets.append(loader.finish(agent))
    return sets or ([custom_set(snapshot, extra, "config")] if extra or config.scenarios else [])


def custom_set(snapshot: Snapshot, paths: Sequence[str], via: str) -> BootSet:
    """A boot set of exactly these files, each loaded whole."""
    loader = Loader(snapshot, "", {})
    for path in paths:
        loader.add_whole(path, via)
    return loader.finish(CUSTOM)


def guessed_agents(selector: FileSelector, sets: Sequence[BootSet]) -> set[str]:
    """The agents that were detected only by a file that another detected agent explains."""
    if selector.config.agents is not None:
        return set()
    profiles = [PROFILES[agent] for agent in {boot.agent for boot in sets} - {CUSTOM}]
    finder = AgentFileFinder(selector.snapshot, selector.live)
    return {
        profile.name
        for profile in profiles
        if profile.is_certain
        and any(
            other is not profile and set(other.instruction_files) & set(profile.instruction_files)
            for other in profiles
        )
        and not profile.is_certain(finder)
    }
