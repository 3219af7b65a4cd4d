"""init."""

import json

import pytest

from context_hooks.base import yaml_nodes
from support.scratch import HOOKS, OVERDUE, entries

INIT = ("init", "--repo", "https://example.org/context-hooks", "--rev", "1234567")
OTHER = (
    "repo: local\n{0}  hooks:\n{0}    - {{id: mine, name: mine, entry: 'true', language: system}}  # mine\n"
)


@pytest.mark.parametrize(
    "before",
    [
        None,
        "# nothing yet\n",
        "repos: []  # none\n",
        "repos:\nfail_fast: true",
        f"# ours\nrepos:\n- {OTHER.format('')}\n# about ci\nci:\n  skip: []\n",
        f"\ufeffrepos:\n    - {OTHER.format('    ')}".replace("\n", "\r\n").rstrip(),
    ],
    ids=["no-file", "comment-only", "empty-list", "null", "other-keys", "bom-and-crlf"],
)
def test_init_adds_the_hooks_and_keeps_every_comment(repo, before):
    repo.stage(
        {"CLAUDE.md": "Be brief.", "contests.md": OVERDUE}
        | ({".pre-commit-config.yaml": before} if before else {})
    )
    assert "claude-code (Claude Code" in repo.cli(*INIT)
    after = repo.read(".pre-commit-config.yaml")
    added = yaml_nodes.load(after.removeprefix("\ufeff")).plain()["repos"][-1]
    assert added == {
        "repo": INIT[2],
        "rev": "1234567",
        "hooks": [{"id": hook, "verbose": True} for hook in HOOKS],
    }
    assert set((before or "").replace(" []  #", "  #").splitlines()) <= set(after.splitlines())
    assert repo.run("pre-commit", "validate-config", ".pre-commit-config.yaml").returncode == 0
    assert "contests.md" in repo.read(".context-hooks.yaml")
    repo.commit()
    assert repo.rules("context-hooks", "check") == ["due"]
    repo.cli(*INIT)
    assert repo.git("status", "--porcelain") == ""


def test_init_pins_the_head_of_a_given_repository(repo):
    head = repo.commit()
    repo.cli("init", "--repo", ".")
    assert head in repo.read(".pre-commit-config.yaml")
    assert str(repo.root) in repo.read(".pre-commit-config.yaml")


def test_init_offers_local_for_auto_memory(repo):
    repo.write({"$MEMORY/MEMORY.md": entries(3)})
    assert "set `local: true`" in repo.cli(*INIT)
    assert "\n# local: true" in repo.read(".context-hooks.yaml")


def test_init_keeps_claude_settings(repo):
    mine = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    repo.write({".claude/settings.json": json.dumps({"model": "한글", "hooks": {"PostToolUse": [mine]}})})
    for _ in range(2):
        repo.cli(*INIT, "--claude-hooks")
    settings = json.loads(repo.read(".claude/settings.json"))
    ours = [{"type": "command", "command": "context-hooks agent-hook ; exit 0"}]
    assert (settings["model"], settings["hooks"]["SessionStart"]) == ("한글", [{"hooks": ours}])
    assert settings["hooks"]["PostToolUse"] == [
        mine,
        {"matcher": "Edit|MultiEdit|Write|Bash|PowerShell", "hooks": ours},
    ]
