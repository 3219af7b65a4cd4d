"""Skills, whose names and descriptions most agents list in every session."""

from collections.abc import Iterable, Iterator

from context_hooks.agents.boot_set import ListedEntry
from context_hooks.agents.loader import Loader
from context_hooks.snapshot.paths import parent


def described(loader: Loader, folders: Iterable[str]) -> Iterator[ListedEntry]:
    """The skills under some folders that have a description. Of two with one name, the first wins."""
    names = set()
    for path in (path for folder in folders for path in loader.snapshot.walk(folder, "/SKILL.md")):
        fields = loader.fields(path)
        name = str(fields.get("name") or parent(path).rpartition("/")[2])
        if fields.get("description") and name not in names:
            names.add(name)
            yield ListedEntry(name, path, f"- {name}: {fields['description']}")
