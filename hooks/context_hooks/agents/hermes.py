"""Hermes Agent: SOUL.md and two memories from its home, and one project file, cut from the middle."""

import re

from context_hooks.agents.boot_set import Cut, lost_between
from context_hooks.agents.loader import AgentFileFinder, Basis, Loader, Profile, dig
from context_hooks.base.findings import Finding
from context_hooks.base.sizes import Gauge
from context_hooks.base.text import BOM, Source
from context_hooks.snapshot.paths import child, down_to

CAPS = {"file_chars": 30_720, "memory_chars": 2200, "user_chars": 1375}
"""`file_chars` follows the model's window. This is its value at 128,000 tokens."""

_OWN_FILES = (".hermes.md", "HERMES.md")
_MEMORIES = {"MEMORY.md": "memory", "USER.md": "user"}
_INVISIBLE = "[\u200b-\u200d\u202a-\u202e\u2060\u2062-\u2064\u2066-\u2069\ufeff]"
_SEPARATOR = "\n§\n"


def homes(finder: AgentFileFinder) -> list[str]:
    folders = [*finder.folders("SOUL.md"), *finder.at_root(".hermes")]
    return [
        folder
        for folder in folders
        if finder.at_root(*(child(folder, f"memories/{name}") for name in _MEMORIES))
    ]


def starts(finder: AgentFileFinder) -> list[str]:
    return sorted({*homes(finder), *([""] if finder.at_root(*_OWN_FILES) else [])})


def load(loader: Loader) -> None:
    snapshot, folders = loader.snapshot, down_to(loader.start)[::-1]
    committed = homes(AgentFileFinder(snapshot, list))
    home = next((each for each in folders if each in committed), loader.home(".hermes", "HERMES_HOME"))
    settings = loader.settings(child(home, "config.yaml"))
    cap = loader.cap("file_chars", settings.get("context_file_max_chars"))
    own = (loader.first_of(folder, *_OWN_FILES) for folder in folders)
    project = next(filter(None, own), None) or loader.first_of(
        loader.start, "AGENTS.md", "CLAUDE.md", ".cursorrules"
    )
    for path, heading in (
        (child(home, "SOUL.md"), ""),
        (project, f"## {(project or '').rpartition('/')[2]}\n\n"),
    ):
        if path and (source := loader.read_once(path)):
            loader.add(source, "start", cut=_cut(source.text.rstrip(), len(heading), cap))
            _report_invisible(loader, source, "this whole file")
    for name, kind in _MEMORIES.items():
        if source := loader.read_once(child(home, f"memories/{name}")):
            limit = loader.cap(f"{kind}_chars", dig(settings, "memory", f"{kind}_char_limit"))
            entries = (entry.strip() for entry in source.text.replace("\r\n", "\n").split(_SEPARATOR))
            gauge = Gauge(len(_SEPARATOR.join(dict.fromkeys(filter(None, entries)))), limit, "chars")
            rule = f"Hermes loads all of it, but refuses to add a memory past {kind}_char_limit"
            loader.add(source, "memory", cut=Cut(rule, (gauge,), refuses=True, is_sure=False))
            _report_invisible(loader, source, "this entry")


def _cut(text: str, heading: int, cap: int) -> Cut:
    gauge = Gauge(heading + len(text), cap, "chars")
    lost = (
        lost_between(text, max(int(0.7 * cap) - heading, 0), len(text) - int(0.2 * cap)) if gauge.over else ()
    )
    rule = f"Hermes keeps {cap:,} chars of it and cuts the middle"
    setting = "the cap follows the model's window; put yours in the config: caps: {hermes: {file_chars: N}}"
    return Cut(rule, (gauge,), lost, is_sure=cap != CAPS["file_chars"], setting=setting)


def _report_invisible(loader: Loader, source: Source, what: str) -> None:
    text = source.text.removeprefix(BOM)
    if found := re.search(_INVISIBLE, text):
        message = f"Hermes drops {what} for the invisible character U+{ord(found[0]):04X} on this line"
        line = text.count("\n", 0, found.start()) + 1
        advice = "remove it; a joined emoji holds one"
        loader.findings.append(Finding("not-loaded", source.path, line, message, advice))


PROFILE = Profile(
    name="hermes",
    client="Hermes Agent 0.19.0",
    basis=Basis.OBSERVED,
    starts=starts,
    load=load,
    instruction_files=(".hermes.md", "HERMES.md"),
    follows_imports=False,
    caps=CAPS,
    identity_home="SOUL.md",
    homes=homes,
)
