"""plan and apply."""

import hashlib
import json
import os
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from context_hooks.cli.main import main
from support.scratch import CASES, Repo, bulk, entries

MEMORY = f"""\
# Memory

## Rules

{CASES}- Ask before spending. (lineage: 2026-01-05)

## Shipped

- The importer.
- The search.

## Greenhouse

Wiring, with [a map](map.png).

```
valve 1
```

## Open

- [ ] Call the plumber. <!-- context-hooks: keep -->
"""


def plan_for(repo, *steps, file="MEMORY.md"):
    sha256 = hashlib.sha256(repo.path(file).read_bytes()).hexdigest()
    return json.dumps({"version": 1, "file": str(repo.path(file)), "sha256": sha256, "steps": steps})


def apply(repo, *steps, file="MEMORY.md"):
    return repo.cli("apply", "-", "--write", stdin=plan_for(repo, *steps, file=file))


def test_one_filled_in_plan_folds_archives_and_moves(repo):
    repo.commit({"MEMORY.md": MEMORY, "map.png": ""})
    steps = """steps:
  - {fold: [[5, 7]], principle: "Report a thing as done only after seeing it."}
  - {archive: [[12, 13]], summary: "Importer and search."}
  - {move: [[15, 22]], to: reference/greenhouse.md, summary: Greenhouse wiring}"""
    repo.write({"../plan.yaml": re.sub("(?m)^steps:$", steps, repo.cli("plan", "MEMORY.md"))})
    assert "of 200 lines" in repo.cli("apply", "../plan.yaml")
    assert repo.git("status", "--porcelain") == ""
    repo.cli("apply", "../plan.yaml", "--write")
    assert repo.read("MEMORY.md") == (
        "# Memory\n\n## Rules\n\n"
        "- Report a thing as done only after seeing it. (lineage: 2026-04-11, 2026-05-02, 2026-06-19)\n"
        "- Ask before spending. (lineage: 2026-01-05)\n\n"
        "## Shipped\n\n- Importer and search. (archived in [MEMORY_archive.md](MEMORY_archive.md))\n\n"
        "- Greenhouse wiring: see [reference/greenhouse.md](reference/greenhouse.md)\n\n"
        "## Open\n\n- [ ] Call the plumber. <!-- context-hooks: keep -->\n"
    )
    assert (
        repo.read("MEMORY_archive.md")
        == f"## Rules\n\n{CASES}\n## Shipped\n\n- The importer.\n- The search.\n"
    )
    assert (
        repo.read("reference/greenhouse.md")
        == "## Greenhouse\n\nWiring, with [a map](../map.png).\n\n```\nvalve 1\n```\n"
    )
    assert "2 terms and 4 of 4 dates kept" in repo.cli("verify")


def test_into_adds_the_dates_to_a_lineage_and_an_emptied_heading_goes(repo):
    repo.write(
        {"MEMORY.md": f"## Rules\n\n- Look first. (lineage: 2026-04-11)\n\n## Slips\n\n{CASES}\n## End\n"}
    )
    apply(repo, {"fold": [[7, 9]], "into": 3})
    assert (
        repo.read("MEMORY.md")
        == "## Rules\n\n- Look first. (lineage: 2026-04-11, 2026-05-02, 2026-06-19)\n\n## End\n"
    )


def test_the_plan_gives_the_goal_and_each_entry_with_a_hint(repo):
    repo.write({"MEMORY.md": MEMORY + "\n## Notes\n\n" + "- [unclosed\n" * 200})
    assert "169 lines" in repo.cli("plan", "MEMORY.md")
    listed = repo.data("context-hooks", "plan", "MEMORY.md")["entries"]
    assert [each["hint"] for each in listed[:8]] == ["case"] * 3 + [
        "rule?",
        "finished",
        "finished",
        "",
        "keep",
    ]
    assert listed[4] == {
        "lines": [12, 12],
        "bytes": 16,
        "section": "Shipped",
        "start": "- The importer.",
        "hint": "finished",
    }
    plan = re.sub("(?m)^steps:$", "steps: [{archive: [[8, 8]]}]", repo.cli("plan", "MEMORY.md"))
    assert "8  rule?  - Ask before spending." in repo.cli("apply", "-", stdin=plan)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"archive": [[17, 17]]}], "only part of the entry at lines 15-21"),
        ([{"archive": [[12, 13]]}, {"move": [[13, 13]], "to": "a.md"}], "overlap"),
        ([{"archive": [[12, 12]]}, {"archive": [[23, 25]]}], "keep mark"),
        ([{"archive": [[10, 12]]}], "takes the heading at line 10 without this"),
        ([{"archive": [[12, 99]]}], "ends at line 25"),
        ([{"archive": [[9, 9]]}], "names no entry"),
        ([{"archive": [12, 13]}], "[[5, 7], [12, 12]]"),
        ([{"fold": [[5, 6]], "into": 6}], "an entry that stays"),
        ([{"fold": [[5, 6]], "principle": ""}], "either a `principle` or an `into`"),
        ([{"move": [[5, 6]], "too": "a.md"}], "did you mean 'to'"),
        ([{"move": [[5, 6]], "to": ".git/hooks/pre-commit"}], "git's own folder"),
        ([{"move": [[5, 6]], "to": ".claude/skills/배포/SKILL.md"}], "a-z, digits and hyphens"),
        ([], "at least one step"),
    ],
)
def test_a_bad_plan_changes_nothing(repo, steps, message):
    repo.commit({"MEMORY.md": MEMORY})
    assert message in repo.refusal("context-hooks", "apply", "-", "--write", stdin=plan_for(repo, *steps))
    assert repo.git("status", "--porcelain") == ""


def test_a_stale_plan_is_refused(repo):
    repo.write({"MEMORY.md": MEMORY})
    plan = plan_for(repo, {"archive": [[12, 12]]})
    repo.write({"MEMORY.md": f"New.\n{MEMORY}"})
    assert "has changed since" in repo.refusal("context-hooks", "apply", "-", "--write", stdin=plan)


def test_private_memory_gets_topic_files_beside_it_and_no_link_to_it_is_published(repo):
    repo.commit(
        {"CLAUDE.md": "x", "$MEMORY/MEMORY.md": "- [tone](tone.md)\n" + entries(3), "$MEMORY/tone.md": "x"}
    )
    file = repo.data("context-hooks", "plan", "MEMORY.md")["file"]
    public = plan_for(repo, {"move": [[1, 1]], "to": ".claude/rules/voice.md"}, file=file)
    assert "links to the private" in repo.refusal("context-hooks", "apply", "-", "--write", stdin=public)
    apply(repo, {"move": [[1, 2]], "to": "topic.md"}, file=file)
    assert repo.read("$MEMORY/topic.md") == "- [tone](tone.md)\n- note 1\n"


def move(repo, to="docs/ops.md"):
    return repo.run("context-hooks", "move", "CLAUDE.md", "--section", "Deploy", "--to", to, "--write")


def test_footnotes_images_anchors_and_parent_headings_keep_their_meaning(repo):
    repo.commit(
        {
            "CLAUDE.md": '# P\n\n### Deploy\n\nNot on Friday.[^why] <img src="a.png">\n\n## Style\n\nTabs.[^why]\n\n[^why]: Nobody is on call.\n',
            "docs/ops.md": "# Ops\n\n## Obsolete\n\nFTP.\n",
            "README.md": "[how](CLAUDE.md#deploy)\n",
        }
    )
    move(repo)
    assert repo.read("docs/ops.md").endswith(
        'FTP.\n\n## From CLAUDE.md\n\n### Deploy\n\nNot on Friday.[^why] <img src="../a.png">\n\n[^why]: Nobody is on call.\n'
    )
    assert '- <a id="deploy"></a>Deploy: see' in repo.read("CLAUDE.md")
    assert "[^why]: Nobody" in repo.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("source", "destination", "message"),
    [
        ("## Deploy\n\n[a][1]\n\n[1]: x\n", "[b][1]\n\n[1]: y\n", "defines [1] as something else"),
        ("<details>\n\n## Deploy\n\nSteps.\n\n</details>\n", "", "divides the HTML block"),
        ("## Deploy\n\nSteps.\n", "```\nopen\n", "ends inside a code block"),
        ("<!-- context-hooks: keep -->\n\n## Deploy\n\nSteps.\n", "", "keep mark"),
    ],
)
def test_a_move_that_would_change_a_meaning_is_refused(repo, source, destination, message):
    repo.commit({"CLAUDE.md": source, "docs/ops.md": destination})
    assert message in move(repo).stderr
    assert repo.git("status", "--porcelain") == ""


def test_a_file_off_the_disk_and_a_hard_link_are_refused(repo):
    repo.commit({"CLAUDE.md": "## Deploy\n\nSteps.\n", "docs/ops.md": "Old.\n"})
    repo.git("sparse-checkout", "set", "src")
    assert "not on disk" in move(repo).stderr
    os.link(repo.path("CLAUDE.md"), repo.path("AGENTS.md"))
    assert "hard link" in move(repo, "new.md").stderr
    assert not repo.path("new.md").exists()


def test_the_archives_text_is_trusted_and_not_its_mark_and_a_stale_draft_goes(repo):
    archive = "## Done\n\n- [x] a\n\n<!-- context-hooks: archive 0123456789ab -->\n"
    repo.write(
        {
            "MEMORY.md": "## Done\n\n- [x] a\n- [x] b\n",
            "MEMORY_archive.md": archive,
            ".context-hooks-x.draft": "x",
        }
    )
    repo.cli("prune", "MEMORY.md", "--all", "--write")
    assert repo.read("MEMORY_archive.md") == f"{archive}\n## Done\n\n- [x] b\n"
    assert not repo.path(".context-hooks-x.draft").exists()


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"CLAUDE.md": "@guide.md", "guide.md": bulk(70_000)}, "CLAUDE.md:1 imports guide.md; drop the @"),
        ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": bulk(70_000)}, "context-hooks plan AGENTS.md"),
        ({"CLAUDE.md": "@a.md", "a.md": "- Never skip this.\n" * 4000}, "context-hooks plan a.md"),
        (
            {
                "CLAUDE.md": "x",
                "a/CLAUDE.md": "x",
                ".claude/agents/a.md": f"---\nname: a\ndescription: {'d' * 70_000}\n---\n",
            },
            "shorten the 1 description",
        ),
    ],
    ids=["import", "agent-file", "rules", "descriptions"],
)
def test_over_budget_names_its_cause_once(repo, files, advice):
    repo.stage(files)
    (finding,) = [
        each
        for each in repo.findings("boot-budget", "--agent", "claude-code")
        if each["rule"] == "over-budget"
    ]
    assert finding["help"].startswith(advice)
    assert "context-hooks baseline" in finding["message"]


BLOCKS = st.sampled_from(
    [
        "- 2026-01-{n:02} Done: part {s}{n}.",
        "- 2026-02-{n:02}: 배포 {s}\n  - detail {s}{n}\n",
        "- [x] the same line",
        "- [ ] open {s}{n}",
        "- parent {s}{n}\n  - 2026-03-01: slip {s}{n}\n  - 2026-03-02: slip {s}{n}",
        "\n1. Done: step {s}{n}\n2. Done: step {s}{n}b\n",
        "\nA paragraph {s}{n}.\n",
        "\n```\n## not a heading {s}{n}\n\n\nmore {s}{n}\n```\n",
        "\n### Part {s}{n}\n",
        "\n### 2026-03-{n:02} completed\n\nText {s}{n}\n",
        "\n> quoted {s}{n}\n",
        "\n| Head |\n|---|\n| row {s}{n} |\n| row {s}{n}b |\n",
        "\n<!-- aside {s}{n} -->\n",
    ]
)
STEPS = [
    {"archive": []},
    {"fold": [], "principle": "One"},
    {"move": [], "to": "a.md"},
    {"move": [], "to": "b/c.md"},
]


@st.composite
def memory_files(draw):
    sections = (
        f"\n## {title}\n\n"
        + "\n".join(
            block.format(s=title, n=n) for n, block in enumerate(draw(st.lists(BLOCKS, max_size=6)), 1)
        )
        for title in ("Log", "Target", "Notes")
    )
    return "\n".join(["# Memory\n\n- first", *sections]).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@settings(max_examples=120)
@given(
    text=memory_files(),
    random=st.randoms(),
    failing_write=st.integers(0, 4),
    failure=st.sampled_from([OSError(28, "No space left"), KeyboardInterrupt()]),
)
def test_every_line_is_in_exactly_one_file_even_when_a_write_fails(
    tmp_path_factory, capsys, text, random, failing_write, failure
):
    folder = Repo(tmp_path_factory.mktemp("edit"), git=False)
    folder.write({"MEMORY.md": text})
    copied = ("#", "| Head", "|---", "- parent")  # What leaving text stands under goes along as a copy.
    original = Counter(line for line in text.splitlines() if line.strip() and not line.startswith(copied))
    replace, writes = os.replace, iter(range(99))

    def failing_replace(draft, path):
        if str(path).endswith(".md") and next(writes) == failing_write:
            raise failure
        replace(draft, path)

    def run(*command):
        with pytest.raises(SystemExit) as stop:
            main(list(command))
        return stop.value.code

    def held():
        lines = Counter(
            line for path in folder.root.rglob("*.md") for line in path.read_text("utf-8").splitlines()
        )
        assert lines.keys() >= set(filter(None, text.splitlines()))
        return Counter({line: lines[line] for line in original})

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder.root)
        capsys.readouterr()
        run("plan", "MEMORY.md", "--format", "json")
        listed = [
            each
            for each in json.loads(capsys.readouterr().out)["entries"]
            if not each["start"].startswith("- parent") or each["lines"][1] > each["lines"][0]
        ]
        steps = json.loads(json.dumps(STEPS))
        for entry in random.sample(listed, random.randint(1, len(listed))):
            next(iter(random.choice(steps).values())).append(entry["lines"])
        folder.write(
            {"../plan.json": plan_for(folder, *(step for step in steps if next(iter(step.values()))))}
        )
        patch.setattr(os, "replace", failing_replace)
        status = run("apply", "../plan.json", "--write")
        assert held() >= original
        patch.setattr(os, "replace", replace)
        assert run("apply", "../plan.json", "--write") == (0 if status else 2), capsys.readouterr().err
        assert held() == original
        assert not list(folder.root.rglob("*.draft"))
