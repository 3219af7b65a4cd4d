"""Links and imports that lead nowhere."""

import re
from collections.abc import Iterator

from context_hooks.agents import PROFILES, imports
from context_hooks.base.findings import Finding
from context_hooks.base.text import clip
from context_hooks.markdown.document import parse
from context_hooks.markdown.inline import local_part
from context_hooks.project.context import Project
from context_hooks.snapshot.paths import MARKDOWN, is_outside, parent
from context_hooks.snapshot.view import Snapshot

_PLACEHOLDER = r"\bpath/to/|^\.\.\.|/\.\.\.|…|YYYY"


def _through_home(snapshot: Snapshot, target: str) -> str | None:
    """The file of the repository that a path through someone's home folder means."""
    parts = target.split("/") if re.match("/(?:Users|home)/", target) else []
    tails = ("/".join(parts[start:]) for start in range(4, min(len(parts), 40)))
    return next(
        (tail for tail in tails if tail and snapshot.resolve(tail) and not tail.startswith(".claude")), None
    )


def dead_links(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    for link in parse(snapshot.text(path)).links if path.endswith(MARKDOWN) else ():
        target = local_part(link.target.removeprefix("file://"))
        if not re.search("[./]", target) or re.search(_PLACEHOLDER, target):
            continue
        if meant := _through_home(snapshot, target):
            advice = f"write {snapshot.names.relative(meant, parent(path))}"
            yield Finding(
                "dead-link", path, link.line, f"{clip(target)} is there only on its author's machine", advice
            )
            continue
        # Agents also take a path from the root, where they start.
        places = [snapshot.names.join(parent(path), target), snapshot.names.join("", target.lstrip("/"))]
        # A short path from "/" means the root, and a long one some folder of the author's machine.
        leaves = is_outside(places[0]) and (not target.startswith("/") or target.count("/") > 2)
        present = (snapshot.resolve(place) is not None or snapshot.in_submodule(place) for place in places)
        if target and (snapshot.local or not leaves) and not any(present):
            advice = "correct the link, remove it, or add the file to git"
            yield Finding("dead-link", path, link.line, f"{clip(target)} is not there", advice)


def dead_links_and_imports(project: Project) -> Iterator[Finding]:
    """The profiles' own findings, dead links, and imports that no agent which reads them follows."""
    snapshot, sets = project.snapshot, project.boot_sets
    loaded = dict.fromkeys(file.path for boot in sets for file in boot.files)

    def is_reported(finding: Finding) -> bool:
        selector = project.selector  # A skill in a folder of templates is not meant to load.
        return bool((selector.live if finding.path not in loaded else selector.included)([finding.path]))

    for boot in sets:
        yield from (finding for finding in boot.findings if is_reported(finding))
    importing = {
        file.path
        for boot in sets
        if boot.agent not in PROFILES or PROFILES[boot.agent].follows_imports
        for file in boot.files
    }
    for path in project.selector.included(list(loaded)):
        yield from dead_links(snapshot, path)
        unfollowed = imports.plain_imports(snapshot.text(path)) if path not in importing else ()
        for line, target in dict.fromkeys(unfollowed):
            real = snapshot.file(snapshot.names.join(parent(path), target))
            alone = parse(snapshot.text(path)).lines[line - 1].strip("-* \t") == f"@{target}"
            if real and real not in loaded and alone:
                reason = "no agent that reads this file follows imports"
                yield imports.dead(
                    path, line, target, reason, "move the text here, or say when to read the file"
                )
