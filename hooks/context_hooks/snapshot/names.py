"""Turns paths on this machine into the names by which a snapshot knows its files, and back."""

import os

from context_hooks.snapshot.paths import child, relative_or_absolute
from context_hooks.snapshot.recorder import Recorder


class PathResolver:
    def __init__(self, root: str, recorder: Recorder) -> None:
        self.recorder = recorder
        self.root = recorder.real(root)
        self.home = recorder.real(recorder.expanded("~"))
        self._folders = {"": self.root}
        """The folders that names start from, by the prefix that stands for each."""
        if not recorder.kind(os.path.join(self.root, "~")):  # The root may have a folder of that name.
            self._folders["~"] = self.home

    def absolute(self, path: str) -> str:
        if "~" in self._folders and (path == "~" or path.startswith("~/")):
            return os.path.normpath(self.home + path[1:])
        return os.path.normpath(os.path.join(self.root, path))

    def name(self, absolute: str) -> str:
        for prefix, base in self._folders.items():
            if absolute == base:
                return prefix
            if absolute.startswith(folder := os.path.join(base, "")):
                return child(prefix, absolute[len(folder) :].replace(os.sep, "/"))
        return relative_or_absolute(absolute, self.root)

    @property
    def here(self) -> str:
        """The name of the working folder."""
        return self.name(self.recorder.real(self.recorder.working_folder))

    def typed(self, path: str) -> str:
        """The name of a path as the user gave it, from the working folder."""
        folder, last = os.path.split(os.path.abspath(self.recorder.expanded(path)))
        return self.name(os.path.join(self.recorder.real(folder), last))

    def join(self, folder: str, target: str) -> str:
        """Where a link, an import or a setting points, seen from a folder."""
        if target.startswith("~/"):
            return self.name(os.path.normpath(self.home + target[1:]))
        return self.name(os.path.normpath(os.path.join(self.absolute(folder), target)))

    def relative(self, path: str, folder: str) -> str:
        return relative_or_absolute(self.absolute(path), self.absolute(folder))

    def above(self) -> list[str]:
        """The folders above the root, outermost first."""
        folders, folder = [], self.root
        while folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
            folders.append(self.name(folder))
        return folders[::-1]
