"""Reads an agent's own settings, which may be JSON, JSON5, TOML or YAML."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any

from context_hooks.base import yaml_nodes
from context_hooks.base.errors import MAX_JSON5_CHARS, MAX_SETTINGS_CHARS, InputError
from context_hooks.base.sizes import format_limit
from context_hooks.base.text import BOM, Source


class SettingsError(Exception):
    """A settings file cannot be used. The message says why, and quotes nothing from the file."""


@lru_cache(maxsize=64)
def read_settings(source: Source) -> dict[str, Any]:
    """The settings in a file. Raises SettingsError if they cannot be used."""
    if max(source.unread, len(source.text)) > MAX_SETTINGS_CHARS:
        raise SettingsError(f"over {format_limit(MAX_SETTINGS_CHARS)} of settings are not read")
    try:
        values = _parse(source.path, source.checked().removeprefix(BOM))
        json.dumps(values, ensure_ascii=False, default=str, skipkeys=True).encode()
    except UnicodeEncodeError:
        raise SettingsError("holds half of a surrogate pair") from None
    except RecursionError:
        raise SettingsError("is nested too deeply") from None
    except (InputError, ValueError):
        values = None
    if not isinstance(values, dict):
        raise SettingsError("not valid settings")
    return values


@lru_cache(maxsize=64)
def _parse(path: str, text: str) -> object:
    """The parsed text, or None for bad syntax. Both are cached, since each boot set asks again."""
    with suppress(ValueError, OverflowError):
        if path.endswith(".toml"):
            import tomllib

            return tomllib.loads(text)
        if path.endswith(".yaml"):
            return yaml_nodes.load(text).plain()
        with suppress(ValueError):
            return json.loads(text)
        if len(text) > MAX_JSON5_CHARS:
            limit = format_limit(MAX_JSON5_CHARS)
            raise SettingsError(f"is not plain JSON, and over {limit} of JSON5 are not read")
        import json5

        return json5.loads(text)
    return None
