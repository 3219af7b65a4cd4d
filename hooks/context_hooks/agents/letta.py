"""Letta Code: a repository that is its memory. It cuts nothing, but refuses to commit past its limits."""

from context_hooks.agents.boot_set import Cut, SharedCap
from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile
from context_hooks.base.sizes import Gauge
from context_hooks.markdown import front_matter
from context_hooks.snapshot.view import Snapshot

CAPS = {"file_chars": 20_000, "total_chars": 65_536}

_SETTINGS = ".memfs.config.json"
_NOT_BLOCKS = ("MEMORY.md", "README.md")


def _core_files(snapshot: Snapshot) -> list[str]:
    """With a MEMORY.md at the root, the markdown there loads, and otherwise that under system/."""
    if not snapshot.file("MEMORY.md"):
        return snapshot.walk("system", ".md")
    others = [path for path in snapshot.ending(".md") if "/" not in path and path != "MEMORY.md"]
    return [*others, "MEMORY.md"]


def starts(finder: AgentFileFinder) -> list[str]:
    snapshot = finder.snapshot
    if snapshot.file("MEMORY.md") and not finder.at_root(_SETTINGS, "persona.md", "human.md"):
        return []  # Skills and other notes have the same front matter.
    allowed = {"name", "description"} if snapshot.file("MEMORY.md") else {"description", "read_only", "limit"}
    core_files = finder.included(_core_files(snapshot))
    headers = [front_matter.values(snapshot.text(path)) for path in core_files if path not in _NOT_BLOCKS]
    are_blocks = headers and all("description" in fields and fields.keys() <= allowed for fields in headers)
    return [""] if are_blocks or finder.at_root(_SETTINGS) else []


def load(loader: Loader) -> None:
    settings = loader.settings(_SETTINGS)
    most = loader.cap("file_chars", settings.get("maxFileCharacters"))
    total = loader.cap("total_chars", settings.get("maxCoreMemoryCharacters"))
    sources = list(filter(None, map(loader.read_once, _core_files(loader.snapshot))))
    whole = Gauge(sum(len(source.text) for source in sources), total, "chars")
    for source in sources:
        gauge, shared = Gauge(len(source.text), most, "chars"), None
        rule = f"Letta Code refuses to commit over {most:,} chars in a file"
        if source is sources[-1] and whole.share > gauge.share:
            gauge = whole
            shared = SharedCap(whole, tuple(file.path for file in sources), "maxCoreMemoryCharacters")
            rule = f"Letta Code refuses to commit over {total:,} chars in all its core files"
        # Its own hook was seen to enforce the limits in the layout with a MEMORY.md.
        is_sure = sources[-1].path == "MEMORY.md" and not settings.get("fileCharacterLimits")
        loader.add(source, "start", cut=Cut(rule, (gauge,), refuses=True, is_sure=is_sure, shared=shared))


PROFILE = Profile(
    name="letta",
    client="Letta Code 0.34.12",
    basis=Basis.OBSERVED,
    starts=starts,
    load=load,
    instruction_files=(),
    caps=CAPS,
    homes=starts,
)
