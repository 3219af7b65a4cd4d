"""What a run says about a change: quiet commits, --base, the markdown report, wiped and stale-path."""

import json

import pytest
from markdown_it import MarkdownIt

from support.scratch import CASES, bulk

LINK = "See [the guide](docs/guide.md).\n"
NOTES = "".join(
    f"- The {word} service is owned by team {word[::-1]}, who want a day's notice{'!' * 200}\n"
    for word in ["billing", "search", "mailer", "export", "upload", "ledger", "gateway", "thumbnail"]
)


def test_pre_commit_shows_a_warning_once_and_then_counts_it(repo):
    hook = {"id": "b", "name": "b", "entry": "boot-budget", "language": "system", "verbose": True}
    hook |= {"always_run": True, "pass_filenames": False}
    repo.commit({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})})
    repo.run("pre-commit", "install")

    def commit(text):
        repo.stage({"CLAUDE.md": text})
        return repo.run("git", "commit", "-qm", "Change").stderr

    assert "CLAUDE.md:1: warning dead-link" in commit(LINK)
    shifted = commit(f"Be brief.\n\n{LINK}")
    assert "dead-link" not in shifted
    assert "+11 B (CLAUDE.md +11 B); 1 older warning" in shifted
    assert "CLAUDE.md:3: warning dead-link" in repo.run("pre-commit", "run", "--all-files").stdout


@pytest.fixture
def branch(repo):
    repo.commit({"CLAUDE.md": LINK + bulk(18_000), "SOUL.md": "Kind."})
    repo.git("switch", "-qc", "work")
    return repo


@pytest.mark.parametrize(("size", "new"), [(19_000, True), (17_900, False)])
def test_a_finding_is_new_when_its_figure_has_grown_since_the_merge_base(branch, size, new):
    base = branch.git("rev-parse", "HEAD")
    branch.commit({"CLAUDE.md": LINK + bulk(size)})
    branch.git("switch", "-q", "main")
    branch.commit({"CLAUDE.md": "Short."})
    branch.git("switch", "-q", "work")
    data = branch.data("boot-budget", "--base", "main")
    assert {each["rule"]: each["new"] for each in data["findings"]} == {
        "file-soft-cap": new,
        "dead-link": False,
    }
    (file,) = data["change"]["boot"][0]["files"]
    assert (data["change"]["base"], file["bytes_after"] - file["bytes_before"]) == (base, size - 18_000)
    assert "dead-link" not in branch.run("boot-budget", "--base", "main").stdout
    assert "dead-link" in branch.run("boot-budget", "--base", "main", "--all").stdout


def test_read_only_and_new_case_see_the_base(repo):
    repo.commit({"CLAUDE.md": "---\nread_only: true\n---\nBe brief.\n"})
    repo.commit({"CLAUDE.md": CASES.splitlines()[0]})
    assert repo.rules("context-hooks", "check") == []
    assert repo.rules("context-hooks", "check", "--base", "HEAD^") == ["read-only", "new-case"]


def test_a_shallow_clone_is_told_what_to_fetch(branch):
    branch.commit({"CLAUDE.md": "Short."})
    branch.git("clone", "-q", "--depth=1", branch.root.as_uri(), "../clone")
    assert "git fetch --unshallow" in branch.refusal("boot-budget", "--base", "origin/main", cwd="../clone")


def test_a_blocked_commit_opens_with_what_blocks(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n"})
    repo.install("context-hooks check")
    repo.stage({"CLAUDE.md": LINK + "\n" + CASES})
    assert "error case-list" in repo.run("git", "commit", "-qm", "Change").stderr.splitlines()[0]


def test_users_text_stays_text_in_the_markdown_report(branch):
    name = ".claude/rules/<img src=x>|`@team [a](b) #1.md"
    branch.commit({name: "[x](@someone`.md)\n"})
    report = branch.run("context-hooks", "check", "--base", "main", "--format", "markdown").stdout
    tokens = [each for block in MarkdownIt().enable("table").parse(report) for each in block.children or ()]
    assert name in [each.content for each in tokens if each.type == "code_inline"]
    assert not [each for each in tokens if each.type != "code_inline" and set(each.content) & set("@<#")]
    assert "<details><summary>2 older findings" in report


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        ({"MEMORY.md": "- Likes tea.\n"}, ["wiped"]),
        ({"MEMORY.md": NOTES[:1400] + "\n... (rest unchanged)\n"}, ["wiped"]),
        ({"MEMORY.md": NOTES[:1400] + "\n(이하 동일)\n"}, ["wiped"]),
        ({"MEMORY.md": "- See teams.md.\n", "teams.md": NOTES}, []),
        ({"MEMORY.md": NOTES[:1400]}, []),
    ],
)
def test_wiped(repo, files, rules):
    repo.commit({"MEMORY.md": NOTES})
    repo.stage(files)
    assert repo.rules("memory-size") == rules


@pytest.mark.parametrize(
    ("before", "after", "rules"),
    [(4000, 1999, ["wiped"]), (4000, 2000, []), (2048, 100, ["wiped"]), (2047, 100, [])],
)
def test_wiped_needs_a_file_of_2_kb_to_lose_more_than_half(repo, before, after, rules):
    repo.commit({"MEMORY.md": bulk(before)})
    repo.stage({"MEMORY.md": "z" * after})
    assert repo.rules("memory-size") == rules


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("Run `build.sh`.", ["stale-path"]),
        ("Run `scripts/gone.py`.", ["stale-path"]),
        ("Run `scripts/never.py`.", []),
        ("Track the time of each check in `scripts/heartbeat-state.py`.", []),
        ("- [ ] Weekly price sync. New script: `scripts/sync-prices.py`", []),
        ("Run `scripts/keep.py`, or `keep.py`, or `scripts/*.py`.", []),
        ("Create `scripts/new.py`.", []),
        ("Track it in `scripts/state.json`.", []),
        ("Run `scripts/local.py`, `scripts/foo.py` or `other/gone.py`.", []),
        ("```\n`scripts/gone.py`\n```", []),
    ],
)
def test_stale_path(repo, line, rules):
    repo.commit({"scripts/gone.py": "", "scripts/local.py": ""})
    repo.git("rm", "-q", "scripts/gone.py", "scripts/local.py")
    repo.commit({"CLAUDE.md": line, "build.sh": "", "scripts/keep.py": "", ".gitignore": "local.py"})
    repo.git("rm", "-q", "build.sh")
    assert repo.rules("boot-budget") == rules


def test_the_report_opens_with_the_last_day_and_week(repo):
    repo.commit({"CLAUDE.md": bulk(1000)}, day="2026-12-01")
    repo.commit({"CLAUDE.md": bulk(1500)}, day="2026-12-22")
    lines = repo.cli("report", "--today", "2026-12-25").splitlines()
    assert lines[:2] == ["In the last day: no change", "In the last week: +500 B (CLAUDE.md +500 B)"]
