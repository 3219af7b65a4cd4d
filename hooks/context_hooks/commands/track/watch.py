"""`track FILE --field NAME`: previews the verdicts that a field would give, and adds it to the config."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from context_hooks.agents.loader import dig
from context_hooks.base import yaml_nodes
from context_hooks.base.errors import InputError
from context_hooks.base.text import BOM, bom_of, clip, first_few, split_lines
from context_hooks.base.yaml_nodes import YamlError
from context_hooks.edits.lines import newline
from context_hooks.edits.write import Edit
from context_hooks.trackers.verdicts import Item, Verdict

_MOST_SHOWN = 12


def verdicts(items: Sequence[Item]) -> Iterator[str]:
    yield from first_few(list(map(_verdict_line, items)), _MOST_SHOWN)
    counts = Counter(item.verdict for item in items)
    yield "That makes " + ", ".join(f"{counts[verdict]} {verdict.upper()}" for verdict in Verdict) + "."
    if counts[Verdict.DUE]:
        yield "Each DUE item blocks commits until it is done, or its date is cleared, moved or struck out."


def _verdict_line(item: Item) -> str:
    name, when = clip(item.submission.name, 60), item.period.latest or item.cause
    return f"{item.path}:{item.submission.line}: {item.verdict.upper()}: {name}: {when}"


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
    if "watch" in keys:
        at, pattern, addition = keys["watch"].line, r"watch['\"]? *: *\[", f"{entry}, "
    else:
        at, pattern, addition = section.line, r": *\{", f" watch: [{entry}], "
    if opening := re.search(pattern, lines[at - 1].partition(" #")[0]):  # It is written on one line.
        lines[at - 1] = lines[at - 1][: opening.end()] + addition + lines[at - 1][opening.end() :]
        return "".join(lines)
    below = next((line for line in lines[at:] if line.strip() and not line.lstrip().startswith("#")), "")
    indent = below[: len(below) - len(below.lstrip(" "))] or "  "
    added = [f"- {entry}"] if "watch" in keys else ["watch:", f"  - {entry}"]
    lines[at:at] = [f"{indent}{line}{end}" for line in added]
    return "".join(lines)
