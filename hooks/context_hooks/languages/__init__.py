"""The phrases of each language: one data file a language, all of them in force at once.

The files use TOML's literal strings, which tomllib reads several times as fast as the others.
"""

import os
from collections.abc import Mapping

from context_hooks.base.errors import InputError

Groups = dict[str, list[str]]
"""Phrases by what they mean."""
Phrasebook = dict[str, Groups]
"""By topic: dates, columns, status, trackers, rules, entries."""

_RETIRED = {
    "entries.not_before",
    "entries.not_yet",
    "entries.other",
    "rules.actor",
    "rules.added",
    "rules.ban",
    "rules.condition",
    "rules.ending",
    "rules.no_verb_suffix",
    "rules.object",
    "rules.stamp",
    "rules.verb_suffix",
    "trackers.reviews",
}
"""Keys that no longer decide anything. A user's file may still have them."""


def load(own_files: Mapping[str, str]) -> Phrasebook:
    """The built-in languages with a user's own files, whose text is given by path."""
    folder = os.path.dirname(__file__)
    phrasebook: Phrasebook = {}
    for name in sorted(os.listdir(folder)):
        if name.endswith(".toml"):
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                _merge(phrasebook, name, file.read(), built_in=True)
    for path, text in own_files.items():
        _merge(phrasebook, path, text, built_in=False)
    return phrasebook


def _merge(phrasebook: Phrasebook, path: str, text: str, built_in: bool) -> None:
    import tomllib

    try:
        topics = tomllib.loads(text.removeprefix("\ufeff"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    for topic, groups in topics.items():
        if not isinstance(groups, dict):
            raise InputError(f"{path}: {topic} is not a key of a language file")
        for group, phrases in groups.items():
            if f"{topic}.{group}" in _RETIRED:
                continue
            if not built_in and group not in phrasebook.get(topic, {}):
                raise InputError(f"{path}: {topic}.{group} is not a key of a language file")
            listed = phrases.split(",") if isinstance(phrases, str) else phrases
            if not isinstance(listed, list) or not all(isinstance(phrase, str) for phrase in listed):
                raise InputError(f"{path}: {topic}.{group} must be phrases with commas between them")
            known = phrasebook.setdefault(topic, {}).setdefault(group, [])
            known += filter(None, map(str.strip, listed))
