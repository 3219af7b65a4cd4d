"""The whole output of each reading command on both fixtures. `make golden` records it anew."""

import os
from html.parser import HTMLParser

import pytest

from support.scratch import Repo
from support.stories import ROOT, TODAY

RUNS = {
    "check.txt": ["check"],
    "check.json": ["check", "--format", "json"],
    "check.github.txt": ["check", "--format", "github"],
    "check.sarif.json": ["check", "--format", "sarif"],
    "report.txt": ["report"],
    "report.json": ["report", "--format", "json"],
    "page.txt": ["report", "--html", "../page.html"],
    "fold.txt": ["fold"],
    "fold.json": ["fold", "--format", "json"],
    "fold.brief.txt": ["fold", "--brief"],
    "history.txt": ["history"],
    "history.json": ["history", "--format", "json"],
}


class Outline(HTMLParser):
    """A page as one line for each tag and text, without its style sheet."""

    def __init__(self, html):
        super().__init__()
        self.lines = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.lines.append(
            " ".join([f"<{tag}", *(f"{key}={value or ''}" for key, value in sorted(attrs))]) + ">"
        )

    def handle_data(self, data):
        if data.strip() and self.lasttag != "style":
            self.lines.append(" ".join(data.split()))


@pytest.fixture(scope="module", params=["vault", "claude-memory"])
def story(request, tmp_path_factory):
    """A project that was healthy in March and has grown into its failing state."""
    repo = Repo(tmp_path_factory.mktemp("golden"), name=request.param)
    repo.story(request.param, "mended")
    repo.commit(day="2026-03-01", message="Start")
    repo.git("rm", "-qr", ".")
    repo.story(request.param, "failing")
    repo.commit(day="2026-12-01", message="Add the year's notes")
    return repo


@pytest.mark.parametrize("name", RUNS)
def test_the_output_is_as_recorded(story, name):
    output = story.run("context-hooks", *RUNS[name], "--today", TODAY).stdout
    if name == "page.txt":
        output = "".join(f"{line}\n" for line in Outline(story.read("../page.html")).lines)
    golden = ROOT / "tests/data/golden" / story.root.name / name
    if os.environ.get("RECORD_GOLDEN"):
        golden.parent.mkdir(parents=True, exist_ok=True)
        golden.write_text(output, "utf-8")
    assert output == golden.read_text("utf-8")
