import os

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


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path)


@pytest.fixture
def folder(tmp_path):
    """A folder that is in no repository."""
    return Repo(tmp_path, git=False)


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """For the tests that call the product in this process."""
    for key in list(os.environ):
        if key.startswith(("GIT_", "XDG_", "CLAUDE_", "CODEX_", "OPENCLAW_", "TIKTOKEN_", "PRE_COMMIT")):
            monkeypatch.delenv(key)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CONTEXT_HOOKS_OFFLINE", "1")


@pytest.fixture(scope="session")
def vocabulary():
    return languages.load({})


@pytest.fixture(scope="session")
def grammar(vocabulary):
    return Grammar(vocabulary["dates"])
