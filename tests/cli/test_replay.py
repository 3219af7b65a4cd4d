"""A repeated answer always equals that of a run with no cache."""

import random
import re
import shutil

import pytest

from support.scratch import CASES, HOOKS, bulk, entries, tracker

SKILL = "---\nname: a\ndescription: Kneads.\n---\n"
VERSIONS = {
    "CLAUDE.md": [
        "Run `src/a.py`; see [b](lib), [c](src/c.py) and @notes.txt",
        CASES,
        bulk(55_000),
        "@docs/a.md",
    ],
    "docs/a.md": ["A", tracker("Prize | Submitted | Dec 27 | ")],
    "MEMORY.md": [entries(50), entries(250)],
    "notes.txt": ["A", bulk(18_000)],
    "src/a.py": ["1", "2", "3"],
    "src/c.py": ["1", "2"],
    "lib/b.py": ["1", "2"],
    "app.py": ["1", "2", "3"],
    ".claude/skills/a/SKILL.md": [SKILL],
    ".claude/settings.json": ["{}", '{"autoMemoryEnabled": false}'],
    ".context-hooks.yaml": ["local: true", "boot: {total: 1KB}", "exclude: [docs]"],
    "$MEMORY/MEMORY.md": [entries(5), entries(210)],
    "~/.claude/CLAUDE.md": ["A", bulk(20_000)],
}
CODE = [name for name in VERSIONS if name.endswith(".py")]


def change(repo, rng):
    name = rng.choice(rng.choice([CODE, list(VERSIONS)]))
    step = rng.choice(["write"] * 5 + ["delete", "rename", "commit", "commit", "undo", "unstage"])
    if step == "write":
        repo.write({name: rng.choice(VERSIONS[name])})
    elif step == "delete":
        repo.path(name).unlink(missing_ok=True)
    elif step == "rename" and repo.path(name).exists():
        repo.path(name).replace(repo.path(rng.choice(["moved.py", "AGENTS.md"])))
    elif step == "commit":
        repo.commit(day=rng.choice(["2025-12-01", "2026-12-01"]))
    elif step != "rename":
        repo.run("git", "reset", "-q", "--hard", "HEAD^" if step == "undo" else "HEAD")
    if rng.random() < 0.8:
        repo.stage()


@pytest.mark.parametrize("seed", range(6))
def test_every_answer_equals_that_of_a_run_with_no_cache(repo, seed):
    rng, cache = random.Random(seed), repo.path(".git/context-hooks")
    repo.commit({name: versions[0] for name, versions in VERSIONS.items() if name[0] not in "$~."})
    flags = [["--format", "json"], ["--local"], []][seed % 3]
    committing = {"GIT_INDEX_FILE": ".git/index"} if seed < 4 else {}

    def answer(day):
        repo.env |= committing
        done = repo.run("context-hooks", "check", "--today", day, *flags)
        repo.env.pop("GIT_INDEX_FILE", None)
        return done.returncode, done.stdout, done.stderr

    for _ in range(15):
        change(repo, rng)
        day = rng.choice(["2026-12-25"] * 9 + ["2026-12-28"])
        remembered = answer(day)
        kept = cache.rename(repo.top / "kept")
        assert answer(day) == remembered
        shutil.rmtree(cache)
        kept.rename(cache)


@pytest.mark.parametrize("command", [*HOOKS, "context-hooks check --local"])
def test_a_commit_that_edits_only_code_imports_no_parser(repo, command):
    repo.commit({name: versions[-1 if "docs" in name else 0] for name, versions in VERSIONS.items()})
    repo.install(command + " --today 2026-12-25")
    said = []
    for files in ({"src/a.py": "2"}, {"src/a.py": "3", "src/new.py": ""}):
        repo.stage(files)
        said.append(repo.run("git", "commit", "-qm", "Code", PYTHONPROFILEIMPORTTIME="1").stderr)
    assert [bool(re.search(r"\| +(click|pyromark|ruamel)", each)) for each in said] == [True, False]
    assert len({re.sub("import time.*\n", "", each) for each in said}) == 1


def test_a_file_whose_scan_was_cached_still_counts_as_read(repo):
    def row(year):
        return {"t.txt": tracker(f"Prize | Submitted | {year}-09-01 | ")}

    repo.commit({".context-hooks.yaml": "announcements: {files: [t.txt]}"} | row(2030))
    repo.run("announcement-date-monitor")
    assert repo.rules("announcement-date-monitor") == []
    repo.stage(row(2020))
    assert repo.rules("announcement-date-monitor") == ["due"]
