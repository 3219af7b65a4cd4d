"""What differs on Windows and macOS, as far as any machine can show it."""

import errno
import io
import ntpath
import os
import re
import shutil
import subprocess
import sys
import unicodedata

import pytest

from context_hooks.output import console
from context_hooks.project import shell
from support.scratch import Repo, bulk, entries

pytestmark = pytest.mark.slow

SHELLS = {
    "sh": ["-c"],
    "pwsh": ["-NoProfile", "-Command"],
    "powershell": ["-NoProfile", "-Command"],
    "cmd": ["/s", "/c"],
}


@pytest.fixture(params=SHELLS)
def obey(request, repo):
    """Runs a suggested command in one of the shells that this machine has."""
    program = shutil.which(request.param)

    def run(command):
        argv = [program, *SHELLS[request.param], command]
        if request.param == "cmd":  # It does not read the escapes that a list of arguments would get.
            argv = f'{subprocess.list2cmdline(argv[:-1])} "{command}"'
        env = repo.env | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        return subprocess.run(argv, cwd=repo.root, env=env, stdin=subprocess.DEVNULL).returncode

    if not program or run("exit 3") != 3:
        pytest.skip(f"there is no working {request.param}")
    return run


def test_the_help_of_wiped_runs_in_any_shell(repo, obey):
    name, text = ".claude/rules/내 규칙.md", "- 존댓말을 쓴다.\n" + bulk(3000)
    repo.commit({name: text})
    repo.stage({name: "- Likes tea.\r\n"})
    [finding] = repo.findings("memory-size")
    assert obey(finding["help"]) == 0
    assert repo.read(name) == f"- Likes tea.\n\n{text}".replace("\n", "\r\n")


def test_the_help_of_read_only_runs_in_any_shell_and_unlocks_one_file(repo, obey):
    name, locked = ".claude/rules/my soul.md", "---\nread_only: true\n---\nBe kind.\n"
    repo.commit({name: locked, "CLAUDE.md": locked})
    repo.install("memory-size")
    repo.stage({name: locked + "Be brief.\n"})
    [finding] = repo.findings("memory-size")
    command = finding["help"].partition("change: ")[2] + " -m Edit"
    repo.stage({"CLAUDE.md": locked + "Be curt.\n"})
    assert obey(command) == 1
    repo.stage({"CLAUDE.md": locked})
    assert obey(command) == 0


def test_restore_previews_refuses_what_has_no_text_and_can_be_undone(repo):
    empty = repo.commit()
    repo.commit({"CLAUDE.md": "Be kind.\n"})
    repo.write({"CLAUDE.md": "Be brief.\n"})
    restore = ("restore", "CLAUDE.md", "--from")
    assert "has no text of CLAUDE.md" in repo.refusal("context-hooks", *restore, empty, "--write")
    assert "no such commit" in repo.refusal("context-hooks", *restore, "gone.md", "--write")
    assert "Nothing was changed" in repo.cli(*restore, "HEAD")
    repo.cli(*restore, "HEAD", "--write")
    assert repo.read("CLAUDE.md") == "Be brief.\n\nBe kind.\n"
    repo.cli("undo", "--write")
    assert repo.read("CLAUDE.md") == "Be brief.\n"


@pytest.mark.parametrize(
    ("path", "word"),
    [
        ("C:\\Tools\\context-hooks.exe", "C:/Tools/context-hooks.exe"),
        ("C:\\My Tools\\context-hooks.exe", 'C:"/My Tools/context-hooks.exe"'),
    ],
)
def test_a_windows_command_never_starts_with_a_quote(monkeypatch, path, word):
    with monkeypatch.context() as patch:
        patch.setattr(os, "path", ntpath)
        found = shell.quote_program(path), shell.quote("a “b” c")
    assert found == (word, "'a “b” c'")  # To PowerShell, a curly quote would end a double-quoted word.


def test_a_pipe_that_closes_as_on_windows_is_no_error(monkeypatch, tmp_path):
    class ClosedPipe(io.TextIOWrapper):
        def write(self, text):
            refused.append(text)
            raise OSError(errno.EINVAL, "Invalid argument")

    refused = []
    with ClosedPipe(open(tmp_path / "pipe", "wb"), "utf-8") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        console.print_lines(["Passed"])
    assert refused == ["Passed\n"]


@pytest.mark.parametrize(
    ("link", "target", "is_named"),
    [
        ("CLAUDE.md", "AGENTS.md", True),
        (".claude/rules", "../shared", True),
        ("README.md", "AGENTS.md", False),
    ],
)
def test_a_symlink_checked_out_as_text_is_named_under_local(repo, link, target, is_named):
    repo.stage({"AGENTS.md": "Be brief.\n", "shared/tone.md": "Be kind.\n", link: target})
    repo.git("config", "core.symlinks", "false")
    repo.git("update-index", "--cacheinfo", f"120000,{repo.git('rev-parse', f':{link}')},{link}")
    found = [(each["rule"], each["path"]) for each in repo.findings("context-hooks", "check", "--local")]
    assert found == [("not-loaded", link)] * is_named
    assert repo.rules("context-hooks", "check") == []


def test_a_real_symlink_is_not_named_under_local(repo):
    repo.link("CLAUDE.md", "AGENTS.md")
    repo.stage({"AGENTS.md": "Be brief.\n"})
    assert repo.rules("boot-budget", "--local") == []


def test_a_decomposed_folder_finds_its_auto_memory(tmp_path):
    repo = Repo(tmp_path, name=unicodedata.normalize("NFD", "내 노트"))
    slug = re.sub("[^A-Za-z0-9]", "-", str(repo.top / "내 노트"))
    repo.stage({"CLAUDE.md": "Be brief.\n", f"~/.claude/projects/{slug}/memory/MEMORY.md": entries(230)})
    assert repo.rules("memory-size", "--local") == ["truncated"]
