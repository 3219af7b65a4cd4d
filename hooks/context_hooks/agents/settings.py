"""Reads an agent's own settings, which may be JSON, JSON5, TOML or YAML."""

import json
from functools import lru_cache
from typing import Any

from context_hooks.base import yaml_nodes
from context_hooks.base.errors import MAX_JSON5_CHARS, MAX_SETTINGS_CHARS, InputError
from context_hooks.base.sizes import format_limit
from context_hooks.base.text import BOM, Source
from context_hooks.base.yaml_nodes import YamlError


@lru_cache(maxsize=64)
def read_settings(source: Source) -> dict[str, Any] | str:
    """The settings, or why they cannot be used."""
    if max(source.unread, len(source.text)) > MAX_SETTINGS_CHARS:
        return f"over {format_limit(MAX_SETTINGS_CHARS)} of settings are not read"
    try:
        values = _parse(source.path, source.checked().removeprefix(BOM))
        json.dumps(values, ensure_ascii=False, default=str, skipkeys=True).encode()
    except UnicodeEncodeError:
        return "holds half of a surrogate pair"
    except RecursionError:
        return "is nested too deeply"
    except OverflowError as error:
        return str(error)
    except (InputError, ValueError, YamlError):
        return "not valid settings"
    return values if isinstance(values, dict) else "not valid settings"


def _parse(path: str, text: str) -> object:
    if path.endswith(".toml"):
        import tomllib

        return tomllib.loads(text)
    if path.endswith(".yaml"):
        return yaml_nodes.load(text).plain()
    try:
        return json.loads(text)
    except ValueError:
        if len(text) > MAX_JSON5_CHARS:
            raise OverflowError(
                f"is not plain JSON, and over {format_limit(MAX_JSON5_CHARS)} of JSON5 are not read"
            ) from None
        import json5

        return json5.loads(text)
