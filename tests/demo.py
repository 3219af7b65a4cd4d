"""Blocks a commit through real pre-commit, mends it and commits. Run it with `make demo`."""

import json
import re
import subprocess
import sys
import tempfile

from support import stories
from support.scratch import Repo, pre_commit_config, publish

MENDED = stories.ROOT / "fixtures/vault/mended"


def step(title):
    print(f"\n=== {title}", flush=True)


def show(repo, command, expected=0):
    print(f"\n$ {command}", flush=True)
    status = subprocess.run(
        command, shell=True, cwd=repo.root, env=repo.env, stderr=subprocess.STDOUT
    ).returncode
    if status != expected:
        sys.exit(f"demo: expected exit status {expected}, and got {status}")


def fold_steps():
    """The judgement that a committer would supply: the principles of the mended fixture, with their cases."""
    cases = (MENDED.parent / "failing/MEMORY.md").read_text("utf-8").splitlines()
    steps = ""
    for principle, days in re.findall(r"- (.*) \(lineage: (.*)\)", (MENDED / "MEMORY.md").read_text("utf-8")):
        lines = [[n, n] for n, case in enumerate(cases, 1) if any(day in case for day in days.split(", "))]
        steps += f"  - {{fold: {lines}, principle: {json.dumps(principle)}}}\n"
    return steps


def main(top):
    step(f"A scratch repository: an assistant's vault on {stories.TODAY}, after a year of small additions")
    repo = Repo(top, name="vault")
    repo.story("vault", "failing")
    repo.commit({".pre-commit-config.yaml": pre_commit_config(*publish(top))})
    show(repo, "pre-commit install --install-hooks")

    step("The next commit is blocked")
    show(repo, "echo '- Order more ink.' >> NOW.md")
    show(repo, "git commit -am 'Add a note'", expected=1)

    step("The mend, through a plan: eight cases become three principles, and two results are recorded")
    show(repo, "context-hooks plan MEMORY.md > ../plan.yaml; head -40 ../plan.yaml")
    repo.write({"../plan.yaml": repo.read("../plan.yaml").replace("\nsteps:\n", f"\nsteps:\n{fold_steps()}")})
    show(repo, "grep '^  - ' ../plan.yaml")
    show(repo, "context-hooks apply ../plan.yaml --write")
    repo.write({"state/tracker.md": (MENDED / "state/tracker.md").read_bytes()})
    show(repo, "git add MEMORY_archive.md")
    show(repo, "context-hooks verify MEMORY.md")

    step("Now it passes, with warnings for what is still tight")
    show(repo, "git commit -am 'Fold the reporting rules and record two results'")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
