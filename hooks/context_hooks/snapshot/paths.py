"""How a file is named: from the root, or with `~/` or `../` when it lies outside. The root itself is ""."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any
from unicodedata import normalize

from context_hooks.base.errors import InputError
from context_hooks.base.text import clip

MARKDOWN = (".md", ".MD", ".markdown", ".mdx", ".mdc")


def is_outside(path: str) -> bool:
    is_on_other_drive = path[1:3] == ":/" and os.path.isabs(path)
    return path in ("..", "~") or path.startswith(("../", "~/")) or is_on_other_drive


def relative_or_absolute(path: str, start: str) -> str:
    """A path from a folder, with slashes. One on another drive has no such form, and stays absolute."""
    with suppress(ValueError):
        path = os.path.relpath(path, start)
    return path.replace(os.path.sep, "/")


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    """The last part of a path."""
    return path.rpartition("/")[2]


def child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/") if folder else not is_outside(path)


def is_dependency(path: str) -> bool:
    """Whether a path lies among installed packages, which are other people's files."""
    return not {"node_modules", "vendor", "site-packages"}.isdisjoint(path.split("/"))


def down_to(folder: str) -> list[str]:
    """The folders from the root to this one."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[{")


def fixed_folder(pattern: str) -> str:
    """The folder that every match lies under."""
    return re.split(r"[*?\[{]", pattern, maxsplit=1)[0].rpartition("/")[0]


def matcher(pattern: str) -> Callable[[str], bool]:
    """A test of whether a path matches the pattern, in any Unicode normal form."""
    from wcmatch import glob

    # Our syntax has no escapes and no `[^a]`, `{a}` is a choice of one, and `a/**` matches `a` too.
    translated = re.sub(r"\\|(?<=\[)\^", r"\\\g<0>", normalize("NFC", pattern))
    translated = re.sub(r"/\*\*$", "{,/**}", re.sub(r"\{([^{},]*)\}", r"\1", translated))
    try:
        compiled = glob.compile(translated, flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX)
    except Exception:  # wcmatch raises only for its limit, and does not export that class.
        raise InputError(f"{clip(pattern)}: its braces make more than 1,000 patterns") from None
    return lambda path: compiled.match(normalize("NFC", path))


@cache
def gitignore_matcher(text: str) -> Callable[[str], bool]:
    """Says whether a `.gitignore` with this text covers a path."""
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in text.removeprefix("\ufeff").splitlines():
        with suppress(ValueError, re.error):  # Git too passes over a line that is no pattern.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns).match_file
