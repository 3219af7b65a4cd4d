"""Commands that a message suggests. Each runs as printed, from the user's own shell."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from functools import cached_property

from context_hooks.base.text import printable
from context_hooks.snapshot.names import PathResolver
from context_hooks.snapshot.paths import relative_or_absolute


def quote(word: str) -> str:
    """One word for the shell. On Windows, double quotes and slashes suit cmd, PowerShell and Git Bash."""
    if os.path.sep == "\\" and not re.search(r'[$`%"!“”„]', word) and printable(word) == word:
        word = word.replace("\\", "/") if os.path.isabs(word) else word
        return word if re.fullmatch(r"[\w./:=+-]+", word) else f'"{word}"'
    if printable(word) == word:
        return shlex.quote(word)
    plain = b"-./_ abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    escaped = "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{escaped}'"


def quote_program(path: str) -> str:
    """A program's absolute path. PowerShell takes a command that starts with a quote for a string."""
    word = quote(path)
    if os.path.sep == "\\" and word.startswith(('"', "'")):
        mark, drive, rest = word[0], word[1:3], word[3:]
        return f"{drive}{mark}{rest}"
    return word


def from_here(path: str) -> str:
    """A path from the working folder, which no shell or option parser takes for something else."""
    path = relative_or_absolute(path, os.curdir)
    return f"./{path}" if path.startswith(("-", "~")) else path


class Shell:
    def __init__(self, names: PathResolver, flags: Sequence[str]) -> None:
        self._names, self._flags = names, flags

    @cached_property
    def program(self) -> str:
        """How the user's shell starts `context-hooks`: by its bare name, where that is on their own PATH."""
        recorder, folder = self._names.recorder, os.path.dirname(os.path.abspath(sys.argv[0]))
        script = recorder.program("context-hooks", [folder])
        if not script:
            return f"{quote_program(sys.executable)} -m context_hooks"
        script = re.sub(r"\.EXE$", ".exe", script)  # Windows spells the ending as PATHEXT does.
        search = (recorder.variable("PATH") or os.defpath).split(os.pathsep)
        if (recorder.is_under_runner or recorder.variable("UV")) and folder in search:
            search.remove(folder)  # The runner or uvx put it there.
        return "context-hooks" if recorder.program("context-hooks", search) else quote_program(script)

    def path(self, name: str) -> str:
        """A file's path from the working folder."""
        absolute = self._names.absolute(name)
        return absolute if name.startswith("~/") else from_here(absolute)

    def command(self, *words: str) -> str:
        """A `context-hooks` command, with the limits that are in force."""
        return " ".join([self.program, *map(quote, [*words, *self._flags])])

    def file_command(self, name: str, file: str, *words: str) -> str:
        """A command whose first argument is a file of the project."""
        return self.command(name, self.path(file), *words)
