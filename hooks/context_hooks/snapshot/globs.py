"""Shell-style globs over paths: `*` stays in one folder, `**` crosses folders, `{a,b}` is a choice."""

import re
from fnmatch import fnmatchcase
from unicodedata import normalize

_MAX_CHOICES = 1000


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[{")


def fixed_folder(pattern: str) -> str:
    """The folder that every match lies under."""
    return re.split(r"[*?\[{]", pattern, maxsplit=1)[0].rpartition("/")[0]


def matches(pattern: str, path: str) -> bool:
    names = normalize("NFC", path).split("/")
    return any(_match(choice.split("/"), names) for choice in _choices(normalize("NFC", pattern)))


def _choices(pattern: str) -> list[str]:
    choices = [""]
    for index, piece in enumerate(re.split(r"\{([^{}]*)\}", pattern)):
        endings = piece.split(",") if index % 2 else [piece]
        choices = [start + ending for start in choices for ending in endings][:_MAX_CHOICES]
    return choices


def _match(parts: list[str], names: list[str]) -> bool:
    consumed = {0}
    for part in parts:
        if part == "**":
            consumed = set(range(min(consumed), len(names) + 1))
        else:
            consumed = {n + 1 for n in consumed if n < len(names) and fnmatchcase(names[n], part)}
        if not consumed:
            return False
    return len(names) in consumed
