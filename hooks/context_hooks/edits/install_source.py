"""Where this installation came from, as a repo and rev that pre-commit can fetch."""

import contextlib
import json
import os
from importlib import metadata
from urllib.parse import urlsplit
from urllib.request import url2pathname

from context_hooks.base.errors import InputError
from context_hooks.snapshot.git import Git, remote_head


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
        git = Git.find(folder) if os.path.exists(f"{folder}/.git") else None
        if git and (head := git.commit("HEAD")):
            # pre-commit installs from a shallow clone in its cache, which may be cleaned away.
            is_cache = os.path.exists(f"{os.path.dirname(folder)}/db.db") or git.shallow
            return (git.setting("remote.origin.url") if is_cache else "") or folder, head.id
    return None, None
