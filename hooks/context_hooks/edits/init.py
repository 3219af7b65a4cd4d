"""The texts that `init` writes: our config, the pre-commit entry and Claude Code's hooks."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from context_hooks.agents.loader import dig
from context_hooks.base import yaml_nodes
from context_hooks.base.errors import InputError
from context_hooks.base.rules import RULES
from context_hooks.base.text import BOM, bom_of, join_truncated, printable, split_lines
from context_hooks.base.yaml_nodes import YamlError
from context_hooks.edits.lines import newline
from context_hooks.edits.write import Edit

HOOK_IDS = list(dict.fromkeys(rule.hook for rule in RULES.values()))
_CLAUDE_EVENTS = {"PostToolUse": {"matcher": "Edit|MultiEdit|Write"}, "SessionStart": {}}


def config(
    agents: Sequence[str],
    trackers: Sequence[str],
    local: bool,
    has_auto_memory: bool,
    caps: Mapping[str, Mapping[str, int]],
) -> str:
    lines = [
        "# context-hooks. Every key is optional; the values here are the defaults.",
        f"agents: auto  # found: {', '.join(agents) or 'none yet'}",
        "boot:",
        "  total: 60KB  # what one agent may load before any work starts",
        "  per_file: 17KB  # a warning above this",
        "announcements:",
        f"  soon_days: 7  # trackers found: {printable(join_truncated(trackers)) or 'none yet'}",
    ]
    if caps:
        lines += [
            "# Not defaults: these follow your agents' own settings, which a commit does not hold.",
            f"caps: {json.dumps(caps)}",
        ]
    if local or has_auto_memory:
        lines += ["# Also check what only this machine has, such as Claude Code's auto-memory."]
        lines += ["local: true" if local else "# local: true"]
    return "".join(f"{line}\n" for line in lines)


def _scalar(text: str) -> str:
    return (
        text
        if re.fullmatch(r"[A-Za-z/][\w./:@+-]*\w", text, re.ASCII)
        else json.dumps(text, ensure_ascii=False)
    )


def pre_commit_entry(repo: str, rev: str, hooks: Sequence[str], folder: str = "") -> list[str]:
    """The lines of our pre-commit entry. With a `folder`, it runs the commands installed there."""
    lines = ["- repo: local"] if folder else [f"- repo: {_scalar(repo)}", f"  rev: {_scalar(rev)}"]
    lines.append("  hooks:")
    for hook in hooks:
        lines.append(f"    - id: {hook}")
        if folder:
            import shlex

            fields = {"name": hook, "entry": _scalar(shlex.quote(f"{folder}/{hook}")), "language": "system"}
            fields |= {"always_run": "true", "pass_filenames": "false"}
            lines += [f"      {key}: {value}" for key, value in fields.items()]
        lines.append("      verbose: true")
    return lines


def missing_hooks(edit: Edit) -> list[str]:
    try:
        repos = dig(yaml_nodes.load(edit.after.removeprefix(BOM)).plain(), "repos")
    except YamlError as error:
        raise InputError(f"{edit.path}:{error.line}: {error}") from None
    hooks = (dig(repo, "hooks") for repo in (repos if isinstance(repos, list) else ()))
    present = [dig(hook, "id") for each in hooks if isinstance(each, list) for hook in each]
    return [hook for hook in HOOK_IDS if hook not in present]


def with_entry(edit: Edit, entry: Sequence[str]) -> Edit:
    """Adds an entry to a pre-commit config. No line is rewritten, so comments and quotes stay."""
    text, end = edit.after.removeprefix(BOM), newline(edit.after)
    root, lines = yaml_nodes.compose(text), split_lines(text)
    lines[-1:] = [line if line.endswith("\n") else line + end for line in lines[-1:]]
    if root is not None and (root.id != "mapping" or root.flow_style):
        raise InputError(f"{edit.path}: is not a block of keys with `repos:`; add the hooks by hand")
    key, repos = next(
        (pair for pair in (root.value if root else ()) if pair[0].value == "repos"), (None, None)
    )
    at, indent = len(lines), 2
    if key is None or repos is None:
        lines.append(f"repos:{end}")
        at += 1
    elif not repos.value or (repos.id == "scalar" and yaml_nodes.scalar(repos.value) is None):
        at = key.start_mark.line + 1
        lines[at - 1] = re.sub(r":\s*(?:\[\s*\]|null|~)", ":", lines[at - 1], count=1)
    elif repos.id == "sequence" and not repos.flow_style:
        indent = repos.start_mark.column
        later = (
            other.start_mark.line for other, _ in root.value if other.start_mark.line > key.start_mark.line
        )
        at = min(later, default=len(lines))
        while re.match(r"\s*$|#|\.\.\.", lines[at - 1]):
            at -= 1
    else:
        raise InputError(
            f"{edit.path}:{key.start_mark.line + 1}: `repos` is not a block list; add the hooks by hand"
        )
    lines[at:at] = [f"{' ' * indent}{line}{end}" for line in entry]
    return edit._replace(after=bom_of(edit.after) + "".join(lines))


def with_claude_hooks(edit: Edit, program: str) -> Edit:
    try:
        settings: Any = json.loads(edit.after.removeprefix(BOM).strip() or "{}")
        changed = False
        for event, fields in _CLAUDE_EVENTS.items():
            entries = settings.setdefault("hooks", {}).setdefault(event, [])
            if not re.search(r"context.hooks'? agent-hook", json.dumps(entries)):
                entries.append({**fields, "hooks": [{"type": "command", "command": f"{program} agent-hook"}]})
                changed = True
    except (ValueError, AttributeError):
        raise InputError(f"{edit.path}: is not valid Claude Code settings, so it was left alone") from None
    indent = re.search(r"\n([ \t]+)\S", edit.after)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    return edit._replace(after=text.replace("\n", newline(edit.after))) if changed else edit
