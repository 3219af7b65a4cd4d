"""The `read-only` finding. HEAD says which files are locked, so a commit cannot unlock what it changes."""

from collections.abc import Iterator

from context_hooks.base.errors import InputError
from context_hooks.base.findings import Finding
from context_hooks.config.files import read_config
from context_hooks.project import guarded_files
from context_hooks.project.context import UNLOCK_VARIABLE, Project
from context_hooks.project.shell import quote
from context_hooks.snapshot.paths import MARKDOWN
from context_hooks.snapshot.recorder import FileKind


def violations(project: Project) -> Iterator[Finding]:
    snapshot, change = project.snapshot, project.change
    if not change or not change.paths:
        return
    before = change.before
    untracked = snapshot.file(project.config.path) is None and before.file(project.config.path) is None
    try:
        settings = (
            project.config if untracked else read_config(before.read(project.config.path), project.cache)
        )
    except InputError:
        settings = project.config  # The commit that mends a broken config must be able to pass.
    head = project.at(before, config=settings)
    changed = sorted(
        path for path in change.paths if path.endswith(MARKDOWN) and before.kind(path) == FileKind.FILE
    )
    flagged = [source.path for source in before.read_all(changed) if "read_only" in source.text]
    if flagged:
        flagged = sorted({*flagged}.intersection(guarded_files.sized_files(head)))
    links = sorted(path for path in change.paths if before.kind(path) == FileKind.LINK and before.file(path))
    for path in dict.fromkeys([*flagged, *filter(change.paths.__contains__, head.configured), *links]):
        old, new = before.text(path), snapshot.read(path)
        # A checkout may have CRLF where the commit has LF.
        same = new and new.text in (old, old if snapshot.blob_id(path) else old.replace("\n", "\r\n"))
        same = snapshot.file(path) == before.file(path) if path in links else same
        if same or project.is_unlocked(path) or (project.paths and path not in project.paths):
            continue
        try:
            declared = head.declared(before.file(path) or path)
        except InputError:
            continue
        if declared.read_only:
            about = f" ({declared.description})" if declared.description else ""
            message = (
                f"this {'changes' if new else 'deletes'} a file that"
                f" {'the base' if project.request.base else 'HEAD'} declares read-only{about}"
            )
            advice = (
                f"restore it, or if its owner means the change: {UNLOCK_VARIABLE}={quote(path)} git commit"
            )
            yield Finding("read-only", path, 1, message, advice)
