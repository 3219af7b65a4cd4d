"""Blocks a commit through real pre-commit, mends it and commits. Run it with `make demo`."""

import subprocess
import sys
import tempfile

from support import stories
from support.scratch import Repo, pre_commit_config, publish


def step(title):
    print(f"\n=== {title}", flush=True)


def show(repo, command, expected=0):
    print(f"\n$ {command}", flush=True)
    status = subprocess.run(
        command, shell=True, cwd=repo.root, env=repo.env, stderr=subprocess.STDOUT
    ).returncode
    if status != expected:
        sys.exit(f"demo: expected exit status {expected}, and got {status}")


def main(top):
    step(f"A scratch repository: an assistant's vault on {stories.TODAY}, after a year of small additions")
    repo = Repo(top, name="vault")
    repo.story("vault", "failing")
    repo.commit({".pre-commit-config.yaml": pre_commit_config(*publish(top))})
    show(repo, "pre-commit install --install-hooks")

    step("The next commit is blocked")
    show(repo, "echo '- Order more ink.' >> NOW.md")
    show(repo, "git commit -am 'Add a note'", expected=1)

    step("The mend: eight cases become three principles, and two results are recorded")
    stories.lay_out("vault", "mended", repo.root)
    show(repo, "git --no-pager diff --stat")
    show(repo, "context-hooks verify MEMORY.md")

    step("Now it passes, with warnings for what is still tight")
    show(repo, "git commit -am 'Fold the reporting rules and record two results'")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
