"""Adds our hooks to the config of pre-commit or prek, and proves that nothing else in it changed."""

import contextlib
import json
import os
import re
import shlex
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from context_hooks.agents.loader import dig
from context_hooks.base import yaml_nodes
from context_hooks.base.errors import InputError
from context_hooks.base.rules import RULES
from context_hooks.base.text import BOM, bom_of, split_lines
from context_hooks.base.yaml_nodes import YamlError
from context_hooks.edits.lines import newline
from context_hooks.edits.write import Edit
from context_hooks.snapshot.git import Git, remote_head
from context_hooks.snapshot.recorder import Recorder

HOOK_IDS = list(dict.fromkeys(rule.hook for rule in RULES.values()))
_STAGES = ("pre-commit", "pre-merge-commit", "manual")


def _scalar(value: object) -> str:
    is_plain = isinstance(value, str) and re.fullmatch(r"[A-Za-z/][\w./:@+-]*\w", value, re.ASCII)
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def entry(repo: str, rev: str, hooks: Sequence[str], folder: str = "") -> dict[str, Any]:
    """Our entry under `repos`. With a `folder`, it runs the commands installed there."""

    def hook(name: str) -> dict[str, object]:
        if not folder:
            return {"id": name, "verbose": True}
        how = {"entry": shlex.quote(f"{folder}/{name}".replace(os.sep, "/")), "language": "system"}
        when = {"always_run": True, "pass_filenames": False, "stages": list(_STAGES)}
        return {"id": name, "name": name, **how, **when, "verbose": True}

    return ({"repo": "local"} if folder else {"repo": repo, "rev": rev}) | {"hooks": list(map(hook, hooks))}


def _yaml_lines(ours: dict[str, Any]) -> list[str]:
    def pairs(fields: dict[str, Any], indent: str) -> list[str]:
        lines = (f"{key}: {_scalar(value)}" for key, value in fields.items() if key != "hooks")
        return [f"{indent}{'  ' if number else '- '}{line}" for number, line in enumerate(lines)]

    return [*pairs(ours, ""), "  hooks:", *(line for hook in ours["hooks"] for line in pairs(hook, "    "))]


def _toml_lines(ours: dict[str, Any]) -> list[str]:
    tables = [("repos", ours), *(("repos.hooks", hook) for hook in ours["hooks"])]
    lines = []
    for name, fields in tables:
        pairs = (
            f"{key} = {json.dumps(value, ensure_ascii=False)}"
            for key, value in fields.items()
            if key != "hooks"
        )
        lines += ["", f"[[{name}]]", *pairs]
    return lines


def _values(edit: Edit) -> Any:
    text = edit.after.removeprefix(BOM)
    try:
        return tomllib.loads(text) if edit.path.endswith(".toml") else yaml_nodes.load(text).plain()
    except YamlError as error:
        raise InputError(f"{edit.path}:{error.line}: {error}") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{edit.path}: {error}") from None


def with_entry(edit: Edit, ours: dict[str, Any]) -> Edit:
    """Adds an entry, and reads the result back. No line is rewritten, so comments and quotes stay."""
    if edit.before is None:  # A clean merge runs only the second of these.
        edit = edit._replace(after="default_install_hook_types: [pre-commit, pre-merge-commit]\n")
    end, old = newline(edit.after), _values(edit) or {}
    if edit.path.endswith(".toml"):
        added = edit._replace(after=edit.after + end.join([*_toml_lines(ours), ""]))
    else:
        added = _inserted(edit, _yaml_lines(ours))
    with suppress(InputError, TypeError):
        if _values(added) == old | {"repos": [*(old.get("repos") or ()), ours]}:
            return added
    raise InputError(
        f"{edit.path}: an entry cannot be added to `repos` as it is written; add the hooks by hand"
    )


def missing_hooks(edit: Edit) -> list[str]:
    repos = dig(_values(edit), "repos")
    hooks = (dig(repo, "hooks") for repo in (repos if isinstance(repos, list) else ()))
    present = [dig(hook, "id") for each in hooks if isinstance(each, list) for hook in each]
    return [hook for hook in HOOK_IDS if hook not in present]


def _inserted(edit: Edit, added: Sequence[str]) -> Edit:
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
        indent = len(re.split(r"[^ ]", lines[_first_item(lines, key.start_mark.line)], maxsplit=1)[0])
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
    lines[at:at] = [f"{' ' * indent}{line}{end}" for line in added]
    return edit._replace(after=bom_of(edit.after) + "".join(lines))


def _first_item(lines: Sequence[str], after: int) -> int:
    return next((n for n in range(after + 1, len(lines)) if lines[n].lstrip().startswith("-")), after)


def pinned(repo: str | None, rev: str | None) -> tuple[str, str] | None:
    """The repository and commit for pre-commit to fetch, or None after an install from a wheel."""
    if repo is None:
        repo, installed_rev = _installed_from()
        rev = rev or installed_rev
    if repo is None:
        return None
    repo = os.path.abspath(repo) if os.path.isdir(repo) else repo
    if not (rev := rev or remote_head(repo)):
        raise InputError(f"{repo}: has no commit to pin")
    return repo, rev


def _installed_from() -> tuple[str | None, str | None]:
    with contextlib.suppress(metadata.PackageNotFoundError, ValueError, KeyError, InputError):
        record = json.loads(metadata.distribution("context-hooks").read_text("direct_url.json") or "{}")
        if "vcs_info" in record:
            return record["url"], record["vcs_info"]["commit_id"]
        folder = url2pathname(urlsplit(record["url"]).path)
        git = Git.find(folder, Recorder()) if os.path.exists(f"{folder}/.git") else None
        if git and (head := git.commit("HEAD")):
            # pre-commit installs from a shallow clone in its cache, which may be cleaned away.
            return (git.setting("remote.origin.url") if git.shallow else "") or folder, head.id
    return None, None
