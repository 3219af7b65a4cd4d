"""Which agents a project uses, from which folders, and so which boot sets it has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from context_hooks.agents import PROFILES, codex
from context_hooks.agents.boot_set import CUSTOM, BootSet
from context_hooks.agents.loader import Loader, Signs
from context_hooks.snapshot import Snapshot

if TYPE_CHECKING:
    from context_hooks.project.context import Project

_ALSO_READ_AGENTS_MD = {"cursor", "copilot", "opencode", "openclaw", "vault"}


def caps(project: Project, agent: str) -> dict[str, int]:
    return {**PROFILES[agent].CAPS, **project.config.caps.get(agent, {})}


def boot_sets(project: Project, start: str | None = None) -> list[BootSet]:
    """One for each agent and starting folder, or for each agent from the one folder given."""
    snapshot, config = project.snapshot, project.config
    extra = project.matching(config.boot.extra_files)
    if config.boot.files is not None and "agents" not in project.request.overrides:
        return [custom_set(snapshot, project.matching(config.boot.terms), "config")]
    signs = Signs(snapshot, project.included)
    sets = []
    for agent in PROFILES if config.agents is None else dict.fromkeys(config.agents):
        starts = PROFILES[agent].starts(signs) or ([] if config.agents is None else [""])
        for folder in starts if start is None or not starts else [start]:
            loader = Loader(snapshot, folder, caps(project, agent))
            PROFILES[agent].load(loader)
            for path in extra:
                if all(file.path != snapshot.file(path) for file in loader.files):
                    loader.seen.discard(path)
                    loader.add_whole(path, "config")
            sets.append(loader.finish(agent))
    return sets or ([custom_set(snapshot, extra, "config")] if extra or config.scenarios else [])


def custom_set(snapshot: Snapshot, paths: Sequence[str], via: str) -> BootSet:
    loader = Loader(snapshot, "", {})
    for path in paths:
        loader.add_whole(path, via)
    return loader.finish(CUSTOM)


def is_a_guess(project: Project, agent: str) -> bool:
    """Whether the agent was detected only by a file that another detected agent explains."""
    others = _ALSO_READ_AGENTS_MD.intersection(boot.agent for boot in project.detected_sets)
    detected = agent == codex.NAME and project.config.agents is None
    return detected and bool(others) and not codex.is_certain(Signs(project.snapshot, project.included))
