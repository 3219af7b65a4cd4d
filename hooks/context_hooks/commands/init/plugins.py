"""Installs the plugins for the agents whose hooks are JavaScript, from the copies in `plugin_files/`."""

import os
import shutil
import sys
from collections.abc import Collection
from pathlib import Path

from context_hooks.edits import write
from context_hooks.edits.write import Edit
from context_hooks.project.context import Project
from context_hooks.project.shell import quote

AGENTS = ("openclaw", "opencode")

_FILES = Path(__file__).parent / "plugin_files"
_PROGRAM = "context-hooks"
_OPENCODE_FOLDER = ".opencode/plugins"


def install(project: Project, agents: Collection[str]) -> tuple[list[Edit], list[str]]:
    """The edits that put these agents' plugins in place, and what their user must know."""
    edits, advice = [], []
    if "opencode" in agents:
        edits += _copies(project, "opencode", _OPENCODE_FOLDER)
        if project.shell.program != _PROGRAM:
            advice.append(f"The opencode plugin runs {_PROGRAM}, which is not on your PATH yet.")
    if "openclaw" in agents:
        # OpenClaw links to the folder, so it must outlast this package's environment and the workspace.
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        folder = os.path.abspath(os.path.join(data, "context-hooks", "openclaw"))
        edits += _copies(project, "openclaw", folder)
        advice.append(
            "OpenClaw is guarded only once you enable its plugin. Run these, and restart its gateway:"
        )
        advice += (f"  {command}" for command in _openclaw_commands(folder))
    return edits, advice


def _copies(project: Project, agent: str, folder: str) -> list[Edit]:
    edits = []
    for source in sorted((_FILES / agent).iterdir()):
        edit = write.begin(project.snapshot, f"{folder}/{source.name}")
        edits.append(edit._replace(after=source.read_text("utf-8"), encoding="utf-8"))
    return edits


def _openclaw_commands(folder: str) -> list[str]:
    """These give the owner's consent, so they are printed and never run."""
    setting = "openclaw config set plugins.entries.context-hooks"
    commands = [
        f"openclaw plugins install --link {quote(folder)} --force --accept-capabilities",
        f"{setting}.hooks.allowConversationAccess true",
    ]
    # A gateway that runs as a service has a PATH of its own.
    program = shutil.which(_PROGRAM, path=os.path.dirname(sys.argv[0])) or shutil.which(_PROGRAM)
    if program:
        commands.append(f"{setting}.config.command {quote(os.path.abspath(program))}")
    return commands
