"""A throw-away home and repository, in which the installed commands run for real."""

import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from unittest import SkipTest

from support import in_process, stories

BIN = sysconfig.get_path("scripts")
HOOKS = ("boot-budget", "memory-size", "rule-list-detector", "announcement-date-monitor")
_OUR_PROGRAMS = [shutil.which(name, path=BIN) for name in (*HOOKS, "context-hooks")]
_READ_ONCE_BY_A_PROCESS = ("PYTHON", "TZ", "LANG", "LC_", "TIKTOKEN_", "CONTEXT_HOOKS_VOCABULARY_URL")
_INHERITED = ("PIP_", "UV_", "SSL_", "REQUESTS_", "CURL_", "HTTP", "NO_PROXY", "TMP")
_INHERITED += ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "WINE")  # Windows needs these to start a program.


def environment(home):
    """Nothing of the real user's gets in, except what an installer needs to reach its index."""
    inherited = {key: value for key, value in os.environ.items() if key.upper().startswith(_INHERITED)}
    people = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", "Test"), ("EMAIL", "test@example.invalid"))
    }
    return (
        inherited
        | people
        | {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "CONTEXT_HOOKS_OFFLINE": "1",
        }
    )


@functools.cache
def _has_a_posix_shell():
    shell = shutil.which("sh")
    return bool(shell) and subprocess.run([shell, "-c", "exit $((1 + 2))"]).returncode == 3


def need_a_posix_shell():
    """On Windows, Git Bash has one on its PATH, and other terminals do not."""
    if not _has_a_posix_shell():
        raise SkipTest("there is no POSIX shell on the PATH")


class Repo:
    def __init__(self, top, *init, name="ws/repo", git=True):
        self.top = Path(top).resolve()
        self.home, self.root = self.top / "home", self.top / name
        self.home.mkdir(exist_ok=True)
        self.root.mkdir(parents=True, exist_ok=True)
        self.memory = self.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(self.root)) / "memory"
        self.env = environment(self.home)
        if git:
            self.git("init", "-q", "--template=", "-b", "main", *init)

    def path(self, name):
        for prefix, base in (("~/", self.home), ("$MEMORY/", self.memory)):
            if name.startswith(prefix):
                return Path(os.path.normpath(base / name.removeprefix(prefix)))
        return Path(os.path.normpath(self.root / name))

    def write(self, files):
        for name, content in files.items():
            if os.name == "nt" and not os.path.isabs(name) and re.search(r'[\0-\x1f<>:"|?*]', name):
                raise SkipTest("Windows allows no such file name")
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            self.path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def link(self, name, target):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        if os.name == "nt":
            raise SkipTest("Git for Windows has no symlinks by default")
        self.path(name).symlink_to(target)

    def read(self, name):
        return self.path(name).read_bytes().decode()

    def stage(self, files=None):
        self.write(files or {})
        self.git("add", "-A")

    def commit(self, files=None, day="2026-12-01", message="Change"):
        self.stage(files)
        moment = f"{day}T12:00:00+0000"
        self.git(
            "commit",
            "-q",
            "--no-verify",
            "--allow-empty",
            "-m",
            message,
            GIT_AUTHOR_DATE=moment,
            GIT_COMMITTER_DATE=moment,
        )
        return self.git("rev-parse", "HEAD")

    def config(self, text):
        self.stage({".context-hooks.yaml": text})

    def story(self, name, state):
        stories.lay_out(name, state, self.root)
        self.stage()

    def run(self, *command, cwd=".", stdin=None, **env):
        """Runs any program. One of ours runs in this process, unless `env` calls for a new one."""
        if command[0] in ("sh", "bash"):
            need_a_posix_shell()
        argv = [shutil.which(command[0], path=self.env["PATH"]), *map(str, command[1:])]
        if argv[0] in _OUR_PROGRAMS and not any(key.startswith(_READ_ONCE_BY_A_PROCESS) for key in env):
            done = in_process.run(argv, self.path(cwd), self.env | env, stdin)
        else:
            options = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 600}
            done = subprocess.run(argv, cwd=self.path(cwd), env=self.env | env, input=stdin, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert "internal error" not in done.stderr, done.stderr
        return done

    def git(self, *arguments, **env):
        done = self.run("git", *arguments, **env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def cli(self, *arguments, **options):
        """A `context-hooks` command that must succeed."""
        done = self.run("context-hooks", *arguments, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def data(self, *command, **options):
        today = () if "--today" in command or "--rev" in command else ("--today", stories.TODAY)
        done = self.run(*command, *today, "--format", "json", **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def findings(self, *command, **options):
        return self.data(*command, **options)["findings"]

    def rules(self, *command, **options):
        return [finding["rule"] for finding in self.findings(*command, **options)]

    def refusal(self, *command, **options):
        """The one line of a run that could not check."""
        done = self.run(*command, **options)
        assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stdout + done.stderr
        return done.stderr

    def install(self, command):
        """As a plain git hook."""
        need_a_posix_shell()
        self.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {command}\n"})
        self.path(".git/hooks/pre-commit").chmod(0o755)


def publish(top):
    """This project as it stands on disk, committed to a repository of its own."""
    source = Repo(top, name="context-hooks")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(stories.ROOT / name, source.root)
    shutil.copytree(
        stories.ROOT / "hooks", source.root / "hooks", ignore=shutil.ignore_patterns("__pycache__")
    )
    return source.root.as_uri(), source.commit()


def pre_commit_config(url, rev, today=stories.TODAY):
    hooks = "".join(
        f"      - id: {hook}\n        args: [--today, '{today}']\n        verbose: true\n" for hook in HOOKS
    )
    return f"repos:\n  - repo: {url}\n    rev: {rev}\n    hooks:\n{hooks}"


def plan_for(repo, *steps, file="MEMORY.md"):
    sha256 = hashlib.sha256(repo.path(file).read_bytes()).hexdigest()
    return json.dumps({"version": 1, "file": str(repo.path(file)), "sha256": sha256, "steps": steps})


def bulk(size):
    """Text of exactly this many bytes, in which no line repeats."""
    return "".join(f"line {number:07} {'x' * 86}\n" for number in range(size // 100 + 1))[: size - 1] + "\n"


def entries(number):
    return "".join(f"- note {each}\n" for each in range(1, number + 1))


def tracker(*rows, header="Contest | Status | Announcement | Result"):
    lines = [header, " | ".join(["---"] * (header.count("|") + 1)), *rows]
    return "".join(f"| {line} |\n" for line in lines)


CASES = (
    "- 2026-04-11 violation: Never say that mail went out before the sent folder shows it.\n"
    "- 2026-05-02 violation: Do not call a deploy finished before opening the page.\n"
    "- 2026-06-19 violation: Always look at the calendar before saying a meeting is booked.\n"
)
OVERDUE = tracker("Alder Prize | Submitted | 2026-09-15 | ")
