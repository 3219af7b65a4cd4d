import os
import shutil

import pytest
from hypothesis import HealthCheck, Phase, settings

from context_hooks import languages
from context_hooks.dates.grammar import Grammar
from support.scratch import Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    phases=[Phase.explicit, Phase.generate],  # Shrinking through real commands takes many minutes.
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def set_home(patch, folder):
    patch.setenv("HOME", str(folder))
    patch.setenv("USERPROFILE", str(folder))  # Windows goes by this one.


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """Keeps the user's own settings from the tests that call the product's functions."""
    with pytest.MonkeyPatch.context() as patch:
        for key in list(os.environ):
            if key.startswith(("GIT_", "XDG_", "CLAUDE_", "CODEX_", "OPENCLAW_", "TIKTOKEN_", "PRE_COMMIT")):
                patch.delenv(key)
        set_home(patch, tmp_path_factory.mktemp("home"))
        patch.setenv("CONTEXT_HOOKS_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def empty_git_folder(tmp_path_factory):
    """A .git with no commit, in whose cache a first run has left the built-in word lists."""
    repo = Repo(tmp_path_factory.mktemp("empty"))
    repo.write({"CLAUDE.md": "Submitted on 2026-01-01.\n"})
    repo.cli("report")
    assert any(repo.path(".git/context-hooks").iterdir())
    repo.git("config", "maintenance.auto", "false")  # Or each commit would start one more process.
    return repo.path(".git")


@pytest.fixture
def repo(tmp_path, monkeypatch, empty_git_folder):
    """A repository with no commit."""
    repo = Repo(tmp_path, git=False)
    shutil.copytree(empty_git_folder, repo.path(".git"))
    set_home(monkeypatch, repo.home)
    return repo


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder that is in no repository."""
    folder = Repo(tmp_path, git=False)
    set_home(monkeypatch, folder.home)
    return folder


@pytest.fixture(scope="session")
def vocabulary():
    return languages.load({})


@pytest.fixture(scope="session")
def grammar(vocabulary):
    return Grammar(vocabulary["dates"])
