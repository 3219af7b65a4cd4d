"""prune and move."""

import os
import re
import stat
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from context_hooks.base.errors import InputError
from context_hooks.clauses.finished import FinishedEntryFinder
from context_hooks.cli.main import main
from context_hooks.edits import write
from context_hooks.markdown.document import Document
from context_hooks.snapshot.paths import PathResolver
from support.scratch import Repo, bulk

MEMORY = """\
# Memory

## Voice

- 2026-01-01: Shipped a friendlier tone.

## Work

- 2026-03-01: Shipped the export.
  - with a [guide][g]
- 2026-02-01: 검색 기능 배포 완료
- [x] Renamed the package
- 2026-01-02: Merged the parser; the docs are still pending.
- 2026-01-03: Fixed the cache. Never share it between users.
- 2026-01-04: Deployed v1. <!-- context-hooks: keep -->
- A task is done when its tests pass.
- [ ] 2026-01-05: Get the release shipped
- 2026-01-06: Not done: the importer.

## Pending

- 2026-01-07: Review the merged branch.

[g]: docs/guide.md
"""
FINISHED = [
    "- 2026-02-01: 검색 기능 배포 완료",
    "- 2026-03-01: Shipped the export.",
    "- [x] Renamed the package",
]


def archived(repo):
    return [line for line in repo.read("MEMORY_archive.md").splitlines() if line.startswith("- ")]


def test_prune_previews_then_archives_only_what_is_finished(repo):
    repo.commit({"MEMORY.md": MEMORY})
    preview = repo.cli("prune", "MEMORY.md", "--all")
    assert f"-{FINISHED[0]}" in preview
    assert "Add --write" in preview
    assert repo.git("status", "--porcelain") == ""
    repo.cli("prune", "MEMORY.md", "--all", "--write")
    assert sorted(archived(repo)) == FINISHED
    assert repo.read("MEMORY_archive.md").startswith("## Work")
    assert "[g]: docs/guide.md" in repo.read("MEMORY_archive.md")
    assert (
        "## Work\n\n- Finished entries since 2026-02-01 are archived in [MEMORY_archive.md](MEMORY_archive.md).\n"
        in repo.read("MEMORY.md")
    )
    repo.commit()
    assert "nothing to archive" in repo.cli("prune", "MEMORY.md", "--all", "--write")
    assert repo.git("status", "--porcelain") == ""


@pytest.fixture(scope="session")
def is_finished(vocabulary, grammar):
    sorter = FinishedEntryFinder(vocabulary, grammar)
    return lambda entry, heading="Work": bool(sorter.finished(Document(f"## {heading}\n\n- {entry}\n")))


@pytest.mark.parametrize(
    "entry",
    [
        "Hasn't been merged.",
        "Once the branch is merged, tag a release.",
        "When deployed, tell the team.",
        "Is the bug fixed?",
        "Fixed on Linux but not on Windows.",
        "Deployed; verify tomorrow.",
        "Migration 60% complete.",
        "3 of 5 steps done.",
        "Closed beta starts in May.",
        "Complete the tax form.",
        "금요일까지 완료",
        "해결 방법 찾기",
        "일부 완료",
        "完了次第、連絡する",
        "解決策を探す",
        "没有完成",
        "完成了一半",
    ],
)
def test_a_word_for_done_does_not_finish_open_work(is_finished, entry):
    assert not is_finished(f"2026-03-02: {entry}")


@pytest.mark.parametrize(
    "entry",
    [
        "Fixed a crash when the list is empty.",
        "The export did not load, due to a typo. Fixed.",
        "Migration 100% complete.",
        "5 of 5 steps done.",
        "결제 연동 완료했습니다",
        "v2をリリースした",
        "修复了登录问题",
    ],
)
def test_finished_work(is_finished, entry):
    assert is_finished(f"2026-03-02: {entry}")


def test_a_heading_finishes_its_entries_only_when_it_says_so(is_finished):
    for heading in ("Done", "Completed migrations", "완료된 작업", "Session log"):
        assert is_finished("2026-03-02: the exporter", heading)
    for heading in (
        "Definition of done",
        "Done / Doing",
        "Fixed costs",
        "Current session",
        "완료 조건",
        "完成标准",
    ):
        assert not is_finished("2026-03-02: the exporter", heading)


def test_prune_takes_the_oldest_and_no_more_than_it_must(repo):
    log = [f"- 2026-{12 - n // 28:02}-{28 - n % 28:02}: Shipped part {n}." for n in range(220)]
    repo.stage({"MEMORY.md": "## Log\n\n" + "\n".join(log), "MEMORY_archive.md": "Older things.\n"})
    repo.cli("prune", "MEMORY.md", "--write")
    assert len(repo.read("MEMORY.md").splitlines()) == 169
    assert archived(repo) == log[166:]
    repo.cli("prune", "MEMORY.md", "--to", "100 lines", "--write")
    assert repo.read("MEMORY.md").count("MEMORY_archive.md)") == 1
    assert sorted(archived(repo)) == sorted(log[97:])
    assert repo.read("MEMORY_archive.md").startswith("Older things.\n")


def test_prune_takes_dated_subsections_and_table_rows(repo):
    table = "| Task | State |\n|---|---|\n| Export | Done |\n| Import | Blocked |\n"
    repo.write(
        {
            "MEMORY.md": f"## Sessions\n\n### 2026-01-01\n\nWrote the parser.\n\n### 2026-01-02\n\nTODO: tests.\n\n## Tasks\n\n{table}"
        }
    )
    repo.cli("prune", "MEMORY.md", "--all", "--write")
    archive, left = repo.read("MEMORY_archive.md"), repo.read("MEMORY.md")
    assert "### 2026-01-01\n\nWrote the parser.\n" in archive
    assert "| Task | State |\n|---|---|\n| Export | Done |\n" in archive
    assert "TODO: tests." in left
    assert "\n\n| Task | State |\n|---|---|\n| Import | Blocked |\n" in left


def test_prune_says_what_is_left_and_archives_a_named_section(repo):
    repo.write({"MEMORY.md": f"## Voice\n\nWarm.\n\n## Reference\n\n{bulk(30_000)}"})
    said = repo.cli("prune", "MEMORY.md")
    assert "too much" in said
    assert "--section Voice --to .claude/rules/voice.md" in said
    for _ in range(2):
        repo.cli("prune", "MEMORY.md", "--section", "reference", "--write")
        assert repo.read("MEMORY_archive.md").count(bulk(30_000)) == 1
        assert len(repo.read("MEMORY.md")) < 200


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_line_ends_mode_and_symlink_are_kept(folder, encoding):
    folder.write({"real/MEMORY.md": MEMORY.replace("\n", "\r\n").encode(encoding)})
    folder.path("real/MEMORY.md").chmod(0o600)
    folder.link("MEMORY.md", "real/MEMORY.md")
    folder.cli("prune", "MEMORY.md", "--all", "--write")
    assert folder.path("MEMORY.md").is_symlink()
    for name in ("real/MEMORY.md", "real/MEMORY_archive.md"):
        data = folder.path(name).read_bytes()
        assert data.startswith("".encode(encoding))
        assert not re.search("(?<!\r)\n", data.decode(encoding))
        assert stat.S_IMODE(folder.path(name).stat().st_mode) == 0o600


def test_the_suggested_commands_work_on_auto_memory(repo):
    log = "".join(f"- 2026-03-01: Shipped part {n}.\n" for n in range(220))
    repo.stage({"CLAUDE.md": "x", "$MEMORY/MEMORY.md": f"## Log\n\n{log}\n## Voice\n\nWarm.\n"})
    for finding in repo.findings("memory-size", "--local"):
        repo.run("sh", "-c", f"{finding['help']} --write")
    assert repo.rules("memory-size", "--local") == []
    assert repo.path("$MEMORY/MEMORY_archive.md").exists()
    assert "Warm." in repo.read(".claude/rules/voice.md")


def test_move_keeps_links_and_imports_working(repo):
    section = (
        "## Browser\n\n[a](docs/a%20b.md#x) ![p](<img/p q.png>) [r][ref] [up](#top) [in](#tips) [w](https://example.org) `[c](docs/c.md)`\n\n"
        "@docs/more.md and @alice\n\n### Tips\n\n[shared]: docs/c.md\n\n"
    )
    files = dict.fromkeys(["docs/a b.md", "img/p q.png", "docs/more.md", "docs/c.md"], "x")
    repo.commit(
        {
            "CLAUDE.md": f"# Top\n\n[see](#browser) [s][shared]\n\n{section}## Rest\n\n[ref]: docs/more.md\n",
            **files,
        }
    )
    assert "loads at start for claude-code" in repo.cli(
        "move", "CLAUDE.md", "--section", "Browser", "--to", ".claude/rules/b.md", "--write"
    )
    assert repo.read(".claude/rules/b.md") == (
        "## Browser\n\n[a](../../docs/a%20b.md#x) ![p](<../../img/p%20q.png>) [r][ref] [up](../../CLAUDE.md#top) [in](#tips) [w](https://example.org) `[c](docs/c.md)`\n\n"
        "@../../docs/more.md and @alice\n\n### Tips\n\n[shared]: ../../docs/c.md\n\n[ref]: ../../docs/more.md\n"
    )
    assert (
        repo.read("CLAUDE.md")
        == "# Top\n\n[see](.claude/rules/b.md#browser) [s][shared]\n\n[shared]: docs/c.md\n\n## Rest\n\n[ref]: docs/more.md\n"
    )
    assert repo.rules("boot-budget", "--worktree") == []
    assert repo.cli("verify")


@pytest.mark.parametrize(
    ("to", "said", "pointer"),
    [
        ("docs/browser.md", "will not load at start", True),
        ("imported.md", "an @import saves nothing", False),
        (".claude/skills/browser/SKILL.md", "loads on demand", True),
        ("private/browser.md", "git ignores private/browser.md", True),
    ],
)
def test_move_says_whether_the_destination_loads(repo, to, said, pointer):
    repo.commit(
        {
            "CLAUDE.md": "@imported.md\n\n## Browser: tips\n\nLog in first.\n",
            "imported.md": "Old.\n",
            ".gitignore": "private/\n",
        }
    )
    command = ("move", "CLAUDE.md", "--section", "Browser: tips", "--to", to, "--write")
    assert said in repo.cli(*command)
    assert (f"({to})" in repo.read("CLAUDE.md")) == pointer
    assert "nothing to move" in repo.cli(*command)
    assert repo.read(to).count("Log in first.") == 1
    listed = repo.data("context-hooks", "report")["boot"][0]["listed"]
    assert [entry["name"] for entry in listed] == ["browser"] * to.endswith("SKILL.md")


@pytest.mark.parametrize(
    "heading",
    [
        'It\'s "$HOME" `id` $(touch pwned); a\\b!',
        "--force",
        "한글 제목",
        "Twice",
        "esc \x1b[31m ##[error]",
        "**Bold** [link](x)",
    ],
)
@pytest.mark.parametrize("name", ["my $notes/it's.md", "-dash.md"])
def test_a_suggested_move_runs_as_printed(repo, heading, name):
    repo.write({name: f"## Twice\n\nSmall.\n\n## {heading}\n\n{bulk(70_000)}"})
    printed = repo.run("boot-budget", "--", name).stdout
    command = re.search("help: (.*)", printed)[1]
    assert repo.run("bash", "-c", f"{command} --write").returncode == 0
    assert "Small." in repo.read(name)
    assert len(repo.read(name)) < 400
    assert not repo.path("pwned").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--section", "Vioce", "--to", "a.md"], "did you mean 'Voice'?"),
        (["--section", "Voice", "--to", "MEMORY.md"], "other than"),
        (["--section", "Voice", "--to", "docs"], "docs: is not a file"),
        (["--section", "Voice", "--to", "SOUL.md"], "read-only"),
        (["--section", "Voice", "--to", "latin.md"], "not valid UTF-8"),
    ],
)
def test_move_refuses_and_changes_nothing(repo, arguments, message):
    repo.commit(
        {
            "MEMORY.md": MEMORY,
            "SOUL.md": "---\nread_only: true\n---\n",
            "docs/a.md": "",
            "latin.md": b"caf\xe9",
        }
    )
    assert message in repo.refusal("context-hooks", "move", "MEMORY.md", *arguments, "--write")
    assert repo.git("status", "--porcelain") == ""


def test_a_file_that_changed_meanwhile_is_refused(folder):
    names = PathResolver(str(folder.root))
    folder.write({"a.md": "planned on this"})
    edits = [write.begin(names, name)._replace(after="new") for name in ("b.md", "a.md")]
    folder.write({"a.md": "typed meanwhile"})
    with pytest.raises(InputError, match="changed while"):
        write.apply(names, edits)
    assert folder.read("a.md") == "typed meanwhile"
    assert not folder.path("b.md").exists()


BLOCKS = st.sampled_from(
    [
        "- 2026-01-{n:02}: Shipped part {n}.",
        "- 2026-02-{n:02}: 배포 완료\n  - detail {n}\n",
        "- [x] the same line",
        "- [ ] open {n}",
        "\n1. Done: step {n}\n2. Done: step {n}b\n",
        "\nA paragraph {n}.\n",
        "\n```\n## not a heading {n}\n```\n",
        "\n### Part {n}\n",
        "\n### 2026-03-{n:02} completed\n\nText {n}\n",
        "\n> quoted {n}\n",
    ]
)


@st.composite
def memory_files(draw):
    sections = (
        f"\n## {title}\n\n"
        + "\n".join(block.format(n=n) for n, block in enumerate(draw(st.lists(BLOCKS, max_size=8)), 1))
        for title in ("Log", "Target", "Notes")
    )
    return "\n".join(["# Memory", *sections]).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


COMMANDS = [
    ["prune", "MEMORY.md", "--all"],
    ["prune", "MEMORY.md", "--to", "15 lines"],
    ["prune", "MEMORY.md", "--section", "Target"],
    ["move", "MEMORY.md", "--section", "Target", "--to", "MEMORY_archive.md"],
]


@settings(max_examples=150)
@given(
    text=memory_files(),
    command=st.sampled_from(COMMANDS),
    failing_write=st.integers(0, 2),
    failure=st.sampled_from([OSError(28, "No space left"), KeyboardInterrupt()]),
)
def test_every_line_survives_once_even_when_a_write_fails(
    tmp_path_factory, text, command, failing_write, failure
):
    folder = Repo(tmp_path_factory.mktemp("edit"), git=False)
    folder.write({"MEMORY.md": text})
    original = Counter(filter(str.strip, text.splitlines()))
    replace, writes = os.replace, iter(range(99))

    def failing_replace(draft, path):
        if next(writes) == failing_write:
            raise failure
        replace(draft, path)

    def run():
        with pytest.raises(SystemExit) as stop:
            main([*command, "--write"])
        lines = Counter(
            line for path in folder.root.iterdir() for line in path.read_text("utf-8").splitlines()
        )
        return stop.value.code, Counter({line: lines[line] for line in original})

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder.root)
        patch.setattr(
            os,
            "replace",
            lambda draft, path: (failing_replace if str(path).endswith(".md") else replace)(draft, path),
        )
        status, lines = run()
        assert status in (0, 130 if isinstance(failure, KeyboardInterrupt) else 2)
        assert lines >= original
        patch.setattr(os, "replace", replace)
        assert run() == (0, original)
        settled = {path: path.read_bytes() for path in folder.root.iterdir()}
        assert run() == (0, original)
        assert {path: path.read_bytes() for path in folder.root.iterdir()} == settled


def test_a_rule_stays_although_its_story_says_done(repo):
    repo.story("vault", "failing")
    assert "nothing to archive" in repo.cli("prune", "MEMORY.md", "--all")
    rule = "- 2026-03-01: Check the invoice before sending it, because the last one was closed twice.\n"
    repo.write({"MEMORY.md": f"## Work\n\n{rule}- 2026-03-02: Shipped the export.\n"})
    repo.cli("prune", "MEMORY.md", "--all", "--write")
    assert rule in repo.read("MEMORY.md")
    assert "Shipped" in repo.read("MEMORY_archive.md")


@pytest.mark.parametrize("heading", ["## Old {}", "{}\n## Old", "## Old\n\n{}"])
@pytest.mark.parametrize("inner", ["Done", "Log", "Pending", "2026-01-02 completed"])
def test_a_keep_mark_on_a_section_covers_its_subsections(repo, heading, inner):
    kept = f"{heading.format('<!-- context-hooks: keep -->')}\n\n### {inner}\n\n- 2026-01-02: Shipped a.\n"
    repo.write({"MEMORY.md": f"{kept}\n## Work\n\n- 2026-01-03: Shipped b.\n"})
    repo.cli("prune", "MEMORY.md", "--all", "--write")
    assert kept in repo.read("MEMORY.md")
    assert archived(repo) == ["- 2026-01-03: Shipped b."]


def test_the_printed_git_add_stages_a_new_destination_and_only_a_new_one(repo):
    repo.commit({"CLAUDE.md": "## One\n\nText.\n\n## Two\n\nMore.\n"})
    arguments = ("move", "CLAUDE.md", "--to", "docs/it's $HOME.md", "--write", "--section")
    (command,) = re.findall(r"is new to git: (.*)", repo.cli(*arguments, "One"))
    assert repo.run("sh", "-c", command).returncode == 0
    assert repo.git("diff", "--cached", "--name-only") == "docs/it's $HOME.md"
    assert "git add" not in repo.cli(*arguments, "Two")
