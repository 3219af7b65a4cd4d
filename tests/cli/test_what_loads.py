"""What each agent loads beyond the recordings, and what it silently loses."""

import json

import pytest

from support.scratch import bulk, entries

SKILL = "---\nname: knead\ndescription: Kneads dough.\n---\nSteps.\n"
BLOCK = "---\nname: persona\ndescription: Who I am.\n---\n"
CLAW = {"SOUL.md": "Kind.", "IDENTITY.md": "Pip."}
HERMES = {"SOUL.md": "Kind.", "memories/USER.md": "Likes tea."}
NANOBOT = {"SOUL.md": "Kind.", "HEARTBEAT.md": "Tick.", "memory/MEMORY.md": "Ferry at nine."}


def settings(**values):
    return {"CLAUDE.md": "Hi.", ".claude/settings.json": json.dumps(values)}


@pytest.mark.parametrize(
    ("files", "agent", "paths"),
    [
        (
            HERMES | {"AGENTS.md": "A", ".hermes.md": "B"},
            "hermes",
            ["SOUL.md", ".hermes.md", "memories/USER.md"],
        ),
        ({"MEMORY.md": "A", "persona.md": BLOCK, "a/b.md": BLOCK}, "letta", ["persona.md", "MEMORY.md"]),
        ({"system/human.md": "---\ndescription: x\n---\nA"}, "letta", ["system/human.md"]),
        (NANOBOT, "nanobot", ["SOUL.md", "memory/MEMORY.md"]),
        ({".clinerules/a.md": "A", ".clinerules/b/c.md": "B"}, "cline", [".clinerules/a.md"]),
        (
            {".kiro/steering/a.md": "A", ".kiro/steering/b.md": "---\ninclusion: manual\n---\nB"},
            "kiro",
            [".kiro/steering/a.md"],
        ),
        ({".windsurfrules": "A", ".windsurf/rules/b.md": "B"}, "windsurf", [".windsurfrules"]),
        ({".cursorrules": "A", "CLAUDE.md": "B"}, "cursor", ["CLAUDE.md", ".cursorrules"]),
        (
            {
                ".github/copilot-instructions.md": "A",
                "CLAUDE.md": "A",
                ".claude/rules/b.md": "B",
                ".agents/skills/k/SKILL.md": SKILL,
            },
            "copilot",
            [".github/copilot-instructions.md", ".claude/rules/b.md", ".agents/skills/k/SKILL.md"],
        ),
        (
            {
                ".codex/config.toml": 'model_instructions_file = "../a.md"\ndeveloper_instructions = "B"',
                "a.md": "A",
            },
            "codex",
            ["a.md", ".codex/config.toml"],
        ),
        (
            settings(outputStyle="mine") | {".claude/output-styles/mine.md": "A"},
            "claude-code",
            ["CLAUDE.md", ".claude/output-styles/mine.md"],
        ),
        (
            settings(agent="a") | {".claude/agents/a.md": "A"},
            "claude-code",
            ["CLAUDE.md", ".claude/agents/a.md"],
        ),
        (
            settings(skillOverrides={"k": "off"}) | {".claude/skills/k/SKILL.md": SKILL},
            "claude-code",
            ["CLAUDE.md"],
        ),
        (
            {
                "CLAUDE.md": "@~/.claude/a.md",
                "a.md": "A",
                "settings.json": '{"permissions": {}}',
                "rules/b.md": "B",
                "skills/k/SKILL.md": SKILL,
            },
            "claude-code",
            ["CLAUDE.md", "a.md", "rules/b.md", "skills/k/SKILL.md"],
        ),
    ],
)
def test_an_agent_loads(repo, files, agent, paths):
    repo.stage(files)
    sets = {boot["agent"]: boot for boot in repo.data("boot-budget")["boot"]}
    assert [each["path"] for each in sets[agent]["files"] + sets[agent]["listed"]] == paths
    assert not sets.keys() & {"vault", "openclaw"}


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (HERMES | {"memories/MEMORY.md": bulk(2300)}, ["warning over-limit"]),
        (HERMES | {"SOUL.md": "A \U0001f469\u200d\U0001f4bb."}, ["warning not-loaded"]),
        (
            {"MEMORY.md": "A", "persona.md": BLOCK + "한" * 20_000},
            ["warning near-budget", "warning file-soft-cap", "error over-limit"],
        ),
        ({"MEMORY.md": "A", "SKILL.md": SKILL, "README.md": bulk(26_000)}, []),
        ({".windsurfrules": bulk(13_000)}, ["warning truncated"]),
        (NANOBOT | {"USER.md": bulk(5000)}, []),
        (
            CLAW
            | {
                "USER.md": "A",
                "MEMORY.md": bulk(9000),
                "openclaw.json": '{"agents": {"defaults": {"bootstrapMaxChars": 8000}}}',
            },
            ["error truncated"],
        ),
        (
            {".gitattributes": "*.md eol=crlf", "AGENTS.md": "- n 1234\n" * 3500},
            ["warning file-soft-cap", "error truncated"],
        ),
        ({"AGENTS.md": "Be brief.".encode("utf-16")}, ["warning not-loaded"]),
        ({"agents.md": "A"}, ["warning not-loaded"]),
        ({"docs/agents.md": "A", "AGENTS.md": "A", "CLAUDE.md": "B"}, []),
        ({"AGENTS.md": "A", "CLAUDE.md": "AGENTS.md"}, ["warning not-loaded"]),
        ({"AGENTS.md": "A", "CLAUDE.local.md": "B"}, ["warning not-loaded"]),
        ({".cursor/rules/a.md": "A", ".cursor/rules/README.md": "B"}, ["warning not-loaded"]),
        ({"AGENTS.md": "A", ".agents/skills/k/SKILL.md": "No front matter."}, ["warning not-loaded"]),
        ({"GEMINI.md": "Add @param and `@returns`."}, ["warning not-loaded"]),
        ({".claude/skills/k/SKILL.md": SKILL.replace("dough", "dough " * 300)}, ["warning listing-cut"]),
        ({"CLAUDE.md": "[a](url) and [b](path/to/b.md)"}, []),
        ({"CLAUDE.md": "[a](/Users/mina/app/docs/a.md)", "docs/a.md": "A"}, ["warning dead-link"]),
        ({"CLAUDE.md": "## Every session\n\n1. Read `a.md`.", "a.md": bulk(70_000)}, ["note read-first"]),
        ({"CLAUDE.md": "작업 전에 a.md를 읽을 것.", "a.md": bulk(70_000)}, ["note read-first"]),
        ({"CLAUDE.md": "## Every session\n\nIf you deploy, read a.md.", "a.md": bulk(70_000)}, []),
    ],
)
def test_what_is_lost_is_found(repo, files, found):
    repo.stage(files)
    assert [f"{each['severity']} {each['rule']}" for each in repo.findings("context-hooks", "check")] == found


def test_a_wrong_letter_case_loads_where_git_ignores_case(repo):
    repo.stage({"agents.md": "A"})
    repo.git("config", "core.ignorecase", "true")
    data = repo.data("boot-budget")
    assert (data["findings"], data["boot"][0]["files"][0]["path"]) == ([], "agents.md")


@pytest.mark.parametrize(
    ("folder", "is_live"),
    [
        ("backups/x", False),
        ("backup-2026-05-01", False),
        ("app-templates", False),
        ("backup-service", True),
        ("tests", True),
    ],
)
def test_only_live_places_are_starting_points(repo, folder, is_live):
    repo.stage({f"{folder}/MEMORY.md": entries(250), f"{folder}/CLAUDE.md": "A"})
    data = repo.data("context-hooks", "check")
    assert (bool(data["findings"]), bool(data["notes"])) == (is_live, not is_live)
    repo.config(f"files: {{{folder}/MEMORY.md: {{description: Notes}}}}")
    assert repo.rules("memory-size") == ["truncated"]


def test_a_topic_file_that_the_index_does_not_lead_to(repo):
    repo.write(
        {
            "$MEMORY/MEMORY.md": "[A](a.md)",
            "$MEMORY/a.md": "See [[b]].",
            "$MEMORY/b.md": "B",
            "$MEMORY/c.md": "C",
        }
    )
    assert [each["path"][-4:] for each in repo.findings("memory-size", "--local")] == ["c.md"]
    repo.stage(settings(env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}))
    assert repo.rules("memory-size", "--local") == []


def test_a_worktree_inside_the_repository_counts_its_own_files_only(repo):
    repo.commit({"CLAUDE.md": "A"})
    repo.git("worktree", "add", "-q", ".worktrees/a")
    (boot,) = repo.data("boot-budget", "--local", cwd=".worktrees/a")["boot"]
    assert [file["path"] for file in boot["files"]] == ["CLAUDE.md"]


def test_init_copies_a_raised_cap(repo):
    repo.stage(CLAW | {"MEMORY.md": bulk(27_000)})
    repo.write({"~/.openclaw/openclaw.json": '{"agents": {"defaults": {"bootstrapMaxChars": 50000}}}'})
    assert "bootstrapMaxChars" in repo.findings("memory-size")[0]["message"]
    repo.cli("init", "--repo", "https://example.invalid/hooks", "--rev", "v1")
    repo.stage()
    assert repo.rules("memory-size") == []


def test_counting_more_does_not_block_what_an_older_baseline_let_pass(repo):
    ceiling = {"rule": "over-budget", "subject": "claude-code", "unit": "bytes", "value": 69_999}
    files = {"CLAUDE.md": bulk(70_000), ".claude/output-styles/a.md": bulk(5000), ".clinerules": bulk(70_000)}
    record = json.dumps({"version": 1, "commit": None, "ceilings": [ceiling]})
    repo.commit(settings(outputStyle="a") | files | {".context-hooks-baseline.json": record})
    assert repo.run("boot-budget").returncode == 0
    for name in ("CLAUDE.md", ".clinerules"):
        repo.stage(files | {name: bulk(70_100)})
        assert repo.run("boot-budget").returncode == 1
