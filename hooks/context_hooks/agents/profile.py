"""The record in which an agent's module states everything that is known about that agent."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

from context_hooks.agents.loader import AgentFileFinder, Loader


class Basis(StrEnum):
    """How a profile's facts were learned."""

    OBSERVED = "Observed"
    SOURCE = "Read in source"
    DOCUMENTED = "Documented"
    ASSUMED = "Assumed"


class Profile(NamedTuple):
    name: str
    client: str
    """The client, and the version of it that the profile models."""
    basis: Basis
    starts: Callable[[AgentFileFinder], list[str]]
    """Gives the folders that hold this agent's own files. With none, the agent is not used here."""
    load: Callable[[Loader], None]
    """Adds what the agent loads when it is started in `loader.start`."""
    instruction_files: tuple[str, ...]
    """The names of the files that it always reads from a project's folder."""
    follows_imports: bool
    """Whether an `@path` in those files can load that file."""
    reads_parent_folders: bool = False
    caps: Mapping[str, int] = {}
    """The client's own limits, which `caps` in the config overrides."""
    identity_home: str = ""
    """A file that loads at start and does not share the memory file's cap. NAME stands for any name."""
    is_certain: Callable[[AgentFileFinder], bool] | None = None
    """For an agent that is detected by a file that others read too: whether anything else points to it."""
    homes: Callable[[AgentFileFinder], list[str]] | None = None
    """Gives the folders that are plainly this agent's own, although they look like another's workspace."""
    gives_way: bool = False
    """Whether it does not start in another agent's home."""
