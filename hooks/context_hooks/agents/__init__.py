"""What each agent loads. To add one, write a module with a `PROFILE` and list it here."""

from context_hooks.agents import (
    claude_code,
    cline,
    codex,
    copilot,
    cursor,
    gemini,
    hermes,
    kiro,
    letta,
    nanobot,
    openclaw,
    opencode,
    vault,
    windsurf,
)

_ALL = (
    claude_code.PROFILE,
    codex.PROFILE,
    openclaw.PROFILE,
    gemini.PROFILE,
    copilot.PROFILE,
    opencode.PROFILE,
    cursor.PROFILE,
    hermes.PROFILE,
    letta.PROFILE,
    nanobot.PROFILE,
    cline.PROFILE,
    kiro.PROFILE,
    windsurf.PROFILE,
    vault.PROFILE,
)
PROFILES = {profile.name: profile for profile in _ALL}
