"""Files on disk, in the terms that a snapshot uses."""

import os
import stat
from collections.abc import Iterator
from enum import StrEnum

from context_hooks.base import inputs
from context_hooks.base.errors import MAX_FILE_BYTES


class FileKind(StrEnum):
    """What lies at a path."""

    FILE = "file"
    LINK = "link"
    FOLDER = "folder"
    SUBMODULE = "submodule"


_KINDS = {stat.S_IFREG: FileKind.FILE, stat.S_IFLNK: FileKind.LINK, stat.S_IFDIR: FileKind.FOLDER}
_NEVER_SEARCHED = (".git", "node_modules", ".venv", "__pycache__")


def kind(path: str) -> FileKind | None:
    """None also stands for pipes and devices, which are never opened."""
    return _KINDS.get(inputs.look_at(path))


def real(path: str) -> str:
    """The path with its links followed."""
    inputs.look_at(path)
    return os.path.realpath(path)


def target(link: str) -> str:
    inputs.read_from(link)
    return os.readlink(link)


def read(path: str) -> bytes | int:
    """The bytes, or only the size of a file that is over the limit."""
    inputs.read_from(path)
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        return size if size > MAX_FILE_BYTES else file.read()


def walk(folder: str) -> Iterator[str]:
    """The files and links under a folder, relative to it."""
    inputs.look_at(folder)
    for here, folders, files in os.walk(folder):
        inputs.read_from(here)
        folders[:] = [name for name in folders if name not in _NEVER_SEARCHED]
        for name in files + [name for name in folders if os.path.islink(os.path.join(here, name))]:
            yield os.path.relpath(os.path.join(here, name), folder).replace(os.sep, "/")
