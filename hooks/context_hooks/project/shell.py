"""Commands that a message suggests. Each runs as printed, from the user's own shell."""

import os
import shlex
import sys
from collections.abc import Sequence
from functools import cache

from context_hooks.base.text import printable
from context_hooks.snapshot.paths import PathResolver
from context_hooks.snapshot.sources import under_runner


@cache
def program() -> str:
    """How the user's shell starts `context-hooks`: by its bare name, where that is on their own PATH."""
    from shutil import which

    folder = os.path.dirname(os.path.abspath(sys.argv[0]))
    script = os.path.join(folder, "context-hooks")
    if not os.path.exists(script):
        return f"{quote(sys.executable)} -m context_hooks"
    search = os.get_exec_path()
    if under_runner() and folder in search:
        search.remove(folder)  # The runner put it there.
    return "context-hooks" if which("context-hooks", path=os.pathsep.join(search)) else quote(script)


def quote(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    plain = b"-./_ abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    return (
        "$'" + "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in os.fsencode(word)) + "'"
    )


class Shell:
    def __init__(self, names: PathResolver, flags: Sequence[str]) -> None:
        self._names, self._flags = names, flags

    def path(self, name: str) -> str:
        """A file's path from the working folder."""
        absolute = self._names.absolute(name)
        path = absolute if name.startswith("~/") else os.path.relpath(absolute)
        return os.path.join(os.curdir, path) if path.startswith(("-", "~")) else path

    def command(self, *words: str) -> str:
        """A `context-hooks` command, with the limits that are in force."""
        return " ".join([program(), *map(quote, [*words, *self._flags])])
