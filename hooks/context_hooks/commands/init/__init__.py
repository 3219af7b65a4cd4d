"""`context-hooks init`: writes the config and adds the hooks to a project."""

import os
import sysconfig

import click

from context_hooks import config
from context_hooks.agents.claude_code import memory
from context_hooks.base.errors import InputError
from context_hooks.cli import options
from context_hooks.commands.init import agent_settings, own_config, runner_config
from context_hooks.edits import write
from context_hooks.edits.write import Edit
from context_hooks.engine.report import build_report
from context_hooks.output import console, report
from context_hooks.project.context import Project
from context_hooks.project.tracker_scan import scan_trackers
from context_hooks.snapshot.paths import is_outside

_BARE = "context-hooks"
_PREK = "prek.toml"
_PRE_COMMIT = ".pre-commit-config.yaml"


@click.command("init")
@click.option(
    "--repo",
    metavar="URL",
    help="Where pre-commit fetches the hooks. [default: where they were installed from]",
)
@click.option(
    "--rev", "pin", metavar="REV", help="The commit or tag to pin. [default: that repository's HEAD]"
)
@click.option(
    "--local", "local_too", is_flag=True, help="Write `local: true`, so that auto-memory is checked too."
)
@click.option(
    "--claude-hooks",
    is_flag=True,
    help="Also guard the files inside Claude Code, through the project's settings.",
)
@click.option("--agent-hooks", is_flag=True, help="The same for each detected client that has hooks.")
def command(
    repo: str | None, pin: str | None, local_too: bool, claude_hooks: bool, agent_hooks: bool
) -> None:
    """Write the config, add the hooks and show a first report."""
    project = Project.open(options.request({}, worktree=True, local=True))
    if project.snapshot.git is None:
        raise InputError(f"{os.getcwd()}: is not in a git repository; run `git init` first")
    files = [file for boot in project.boot_sets for file in boot.files]
    auto_memory = next(
        (file.path for file in files if file.via == memory.VIA and is_outside(file.path)), None
    )
    own = write.begin(project.snapshot, config.FILE_NAME)
    if own.before is None:
        agents = list(dict.fromkeys(boot.agent for boot in project.boot_sets))
        caps = {
            boot.agent: boot.changed_caps
            for boot in project.boot_sets
            if boot.changed_caps and all(boot.changed_caps.values())
        }
        own = own._replace(
            after=own_config.config(
                agents, scan_trackers(project).tracker_files, local_too, bool(auto_memory), caps
            )
        )
    elif local_too:
        own = own_config.with_local(own)
    runner, settings = ("prek", _PREK) if project.snapshot.kind(_PREK) else ("pre-commit", _PRE_COMMIT)
    edits = [own, _with_hooks(write.begin(project.snapshot, settings), repo, pin)]
    agents = [boot.agent for boot in project.boot_sets if agent_hooks] + ["claude-code"] * claude_hooks
    for_agents, advice = _agent_hooks(project, agents)
    edits += for_agents
    if agent_hooks and not for_agents:
        advice.append("No client with a hook system was detected; name yours under `agents` in the config.")
    write.apply(project.snapshot.names, edits)

    seen = build_report(project)
    lines = [f"{edit.path}: {'written' if edit.changes else 'unchanged'}" for edit in edits]
    lines += [
        *advice,
        "",
        *report.overview(seen),
        "",
        f"Next: {runner} install && {runner} install -t pre-merge-commit",
    ]
    if any(finding.figures for result in seen.results for finding in result.findings):
        lines.append(f"To commit now and shrink later: {project.shell.command('baseline')}")
    if any(finding.rule == "blind" for result in seen.results for finding in result.findings):
        lines.append(
            f"Some results are awaited and cannot come due. To list them: {project.shell.command('track')}"
        )
    if auto_memory and not (project.config.local or (local_too and own.changes)):
        lines.append(
            f"{auto_memory} loads too, but is never committed. To check it, set `local: true` in {own.path}."
        )
    console.print_lines(lines)


def _agent_hooks(project: Project, agents: list[str]) -> tuple[list[Edit], list[str]]:
    """The edits to the clients' settings, and what their user must know. Shared files get the bare name."""
    snapshot, program = project.snapshot, project.shell.program
    edits, advice = [], []
    for client in (client for name, client in agent_settings.CLIENTS.items() if name in agents):
        edit, personal = write.begin(snapshot, client.settings), client.personal_settings
        is_tracked = snapshot.git and personal in snapshot.git.index
        if program != _BARE and personal and not is_tracked and not agent_settings.has_hooks(edit.after):
            edits.append(agent_settings.with_hooks(write.begin(snapshot, personal), client, program))
            advice.append(f"{personal} names this machine's copy of {_BARE}, so keep it out of git.")
            continue
        edits.append(agent_settings.with_hooks(edit, client, _BARE))
        advice += [client.approval] if client.approval else []
        if program != _BARE:
            advice.append(f"{client.settings} runs {_BARE}, which is not on your PATH yet.")
    return edits, advice


def _with_hooks(edit: Edit, repo: str | None, rev: str | None) -> Edit:
    if not (hooks := runner_config.missing_hooks(edit)):
        return edit
    if pinned := runner_config.pinned(repo, rev):
        return runner_config.with_entry(edit, runner_config.entry(*pinned, hooks))
    console.print_error(
        "init: not installed from git, so the hooks name this machine's copy; --repo makes them portable"
    )
    return runner_config.with_entry(edit, runner_config.entry("", "", hooks, sysconfig.get_path("scripts")))
