"""Files on disk, in the terms that a snapshot uses."""

import os
import stat
from collections.abc import Iterator
from enum import StrEnum

from context_hooks.base.errors import MAX_FILE_BYTES


class FileKind(StrEnum):
    """What lies at a path."""

    FILE = "file"
    LINK = "link"
    FOLDER = "folder"
    SUBMODULE = "submodule"


_NEVER_SEARCHED = (".git", "node_modules", ".venv", "__pycache__")


def kind(path: str) -> FileKind | None:
    """None also stands for pipes and devices, which are never opened."""
    try:
        mode = os.lstat(path).st_mode
    except (OSError, ValueError):
        return None
    return {stat.S_IFREG: FileKind.FILE, stat.S_IFLNK: FileKind.LINK, stat.S_IFDIR: FileKind.FOLDER}.get(
        stat.S_IFMT(mode)
    )


def read(path: str) -> bytes | int:
    """The bytes, or only the size of a file that is over the limit."""
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        return size if size > MAX_FILE_BYTES else file.read()


def walk(folder: str) -> Iterator[str]:
    """The files and links under a folder, relative to it."""
    for here, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NEVER_SEARCHED]
        for name in files + [name for name in folders if os.path.islink(os.path.join(here, name))]:
            yield os.path.relpath(os.path.join(here, name), folder).replace(os.sep, "/")
