"""What each agent loads. To add one, write a module with a `PROFILE` and list it here."""

from context_hooks.agents import claude_code, codex, copilot, cursor, gemini, openclaw, opencode, vault

_ALL = (
    claude_code.PROFILE,
    codex.PROFILE,
    openclaw.PROFILE,
    gemini.PROFILE,
    copilot.PROFILE,
    opencode.PROFILE,
    cursor.PROFILE,
    vault.PROFILE,
)
PROFILES = {profile.name: profile for profile in _ALL}
