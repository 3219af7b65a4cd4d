"""Which paths a snapshot was asked about, and so which changes could alter its answers."""

from collections.abc import Iterable

from context_hooks.snapshot.paths import down_to


class Lookups:
    def __init__(self) -> None:
        self.asked: set[str] = set()
        self.absent: set[str] = set()
        """These two are in lower case, since a file system may ignore case."""
        self.read: set[str] = set()
        self.searched: set[tuple[str, tuple[str, ...]]] = set()
        """Folders, each with the endings that were looked for under it."""

    def concerns(self, path: str) -> bool:
        """Whether a change to this path could change an answer."""
        return path.lower() in self.asked or any(
            path.startswith(folder) and f"/{path}".endswith(endings) for folder, endings in self.searched
        )

    def concerns_any(self, paths: Iterable[str]) -> bool:
        """The same for some files, and for the folders that they may bring or take with them."""
        return any(self.concerns(part) for path in paths for part in down_to(path)[1:])


collected: list[Lookups] | None = None
"""Those of every snapshot of this process, once something has asked for them to be kept."""


def start() -> Lookups:
    lookups = Lookups()
    if collected is not None:
        collected.append(lookups)
    return lookups
