"""The skill, command and subagent descriptions that Claude Code lists in every session."""

from collections.abc import Iterator, Sequence

from context_hooks.agents.boot_set import ListedEntry
from context_hooks.agents.claude_code import syntax
from context_hooks.agents.loader import Loader, strings
from context_hooks.base.text import clip, utf16_size
from context_hooks.markdown import front_matter

_FIRST_LINE_CHARS = 100


def load(loader: Loader, folders: Sequence[str]) -> None:
    """Lists the entries of some `.claude` folders. Of two with one name, the earlier folder's wins."""
    snapshot, most = loader.snapshot, loader.caps["description_chars"]
    room = loader.caps["listing_chars"]
    names: set[str] = set()
    for name, path in (entry for folder in folders for entry in _skills_and_commands(loader, folder)):
        fields = front_matter.values(snapshot.text(path))
        if name in names or fields.get("disable-model-invocation") in (True, "true") or fields.get("paths"):
            continue
        names.add(name)
        described = strings(fields.get("description")) or [_first_line(snapshot.text(path))]
        about = " - ".join(part.strip() for part in [*described, *strings(fields.get("when_to_use"))])
        text = f"- {name}: {about if len(about) <= most else about[: most - 1] + '…'}"
        room -= utf16_size(text)
        loader.listed.append(ListedEntry(name, path, text if room >= 0 else f"- {name}"))
    subagents: dict[str, ListedEntry] = {}
    for path in (path for folder in folders for path in snapshot.walk(f"{folder}/agents", ".md")):
        fields = front_matter.values(snapshot.text(path))
        if fields.get("name") and fields.get("description"):
            name = str(fields["name"])
            subagents.setdefault(name, ListedEntry(name, path, f"- {name}: {fields['description']}"))
    loader.listed += subagents.values()


def _skills_and_commands(loader: Loader, folder: str) -> Iterator[tuple[str, str]]:
    for path in loader.snapshot.walk(f"{folder}/skills", "/SKILL.md"):
        name = path.removeprefix(f"{folder}/skills/").removesuffix("/SKILL.md")
        if "/" not in name:
            yield name, path
    for path in loader.snapshot.walk(f"{folder}/commands", ".md"):
        yield path.removeprefix(f"{folder}/commands/").removesuffix(".md").replace("/", ":"), path


def _first_line(text: str) -> str:
    return clip(syntax.strip(text).text.partition("\n")[0].lstrip("# "), _FIRST_LINE_CHARS)
