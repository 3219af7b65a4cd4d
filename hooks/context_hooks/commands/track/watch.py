"""`track FILE --field NAME`: previews the verdicts that a field would give, and adds it to the config."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from context_hooks.agents.loader import dig
from context_hooks.base import yaml_nodes
from context_hooks.base.errors import InputError
from context_hooks.base.text import BOM, bom_of, clip, split_lines
from context_hooks.base.yaml_nodes import YamlError
from context_hooks.edits.lines import newline
from context_hooks.edits.write import Edit
from context_hooks.trackers.verdicts import Item, Verdict

_MOST_SHOWN = 12


def verdicts(items: Sequence[Item]) -> Iterator[str]:
    for item in items[:_MOST_SHOWN]:
        name, when = clip(item.submission.name, 60), item.period.latest or item.cause
        yield f"{item.path}:{item.submission.line}: {item.verdict.upper()}: {name}: {when}"
    if len(items) > _MOST_SHOWN:
        yield f"and {len(items) - _MOST_SHOWN:,} more"
    counts = Counter(item.verdict for item in items)
    yield "That makes " + ", ".join(f"{counts[verdict]} {verdict.upper()}" for verdict in Verdict) + "."
    if counts[Verdict.DUE]:
        yield "Each DUE item blocks commits until it is done, or its date is cleared, moved or struck out."


def with_watch(config: Edit, files: str, field: str) -> Edit:
    """Puts one entry first under `announcements.watch`, and reads the result back. No line is rewritten."""
    text, entry = config.after.removeprefix(BOM), {"files": files, "field": field}
    expected = yaml_nodes.load(text).plain() or {}
    earlier = dig(expected, "announcements", "watch") or []
    expected["announcements"] = (expected.get("announcements") or {}) | {"watch": [entry, *earlier]}
    pairs = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items())
    written = f"{{ {', '.join(pairs)} }}"
    text = _inserted(text, written)
    with suppress(YamlError):
        if yaml_nodes.load(text).plain() == expected:
            return config._replace(after=bom_of(config.after) + text)
    raise InputError(
        f"{config.path}: cannot be added to as it is written; put this under announcements.watch: - {written}"
    )


def _inserted(text: str, entry: str) -> str:
    end, lines = newline(text), split_lines(text)
    if lines and not lines[-1].endswith(end):
        lines[-1] += end
    section = (yaml_nodes.load(text).value or {}).get("announcements")
    if section is None:
        return "".join(lines) + end.join(["announcements:", "  watch:", f"    - {entry}", ""])
    keys = section.value or {}
    at = keys["watch"].line if "watch" in keys else section.line
    pattern, addition = (
        (r"watch['\"]? *: *\[", f"{entry}, ") if "watch" in keys else (r": *\{", f" watch: [{entry}], ")
    )
    if opening := re.search(pattern, lines[at - 1].partition(" #")[0]):  # It is written on one line.
        lines[at - 1] = lines[at - 1][: opening.end()] + addition + lines[at - 1][opening.end() :]
        return "".join(lines)
    below = next((line for line in lines[at:] if line.strip() and not line.lstrip().startswith("#")), "")
    indent = below[: len(below) - len(below.lstrip(" "))] or "  "
    lines[at:at] = (
        [f"{indent}- {entry}{end}"] if "watch" in keys else [f"{indent}watch:{end}{indent}  - {entry}{end}"]
    )
    return "".join(lines)
