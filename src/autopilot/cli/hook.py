"""`hook`, `hook install` and `hook uninstall`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.options import Data, Models
from autopilot.errors import InputError

app = typer.Typer()
hook = typer.Typer()
app.add_typer(hook, name="hook")


class Name(StrEnum):
    claude_code = "claude-code"
    codex = "codex"
    gemini_cli = "gemini-cli"


Agent = Annotated[Name, typer.Option(case_sensitive=False, help="Whose settings to change, in this folder.")]


@hook.callback(invoke_without_command=True)
def check(context: typer.Context, data: Data = None, models: Models = None) -> None:
    """Check a coding agent's turn, given its stop event on standard input, and send it back if a finding flags it."""
    if not context.invoked_subcommand:
        from autopilot.hook.answer import answer

        answer(data)
    elif data or models:
        raise InputError("add --data and --models to the command in the settings, once the hook is installed.")


@hook.command()
def install(agent: Agent) -> None:
    """Add the hook to this project's settings for an agent."""
    from autopilot.hook import settings
    from autopilot.warehouse.program import compiled
    from autopilot.warehouse.project import Project

    chosen = settings.AGENTS[agent]
    is_new = settings.install(chosen, Path.cwd())
    print(f"{'Added the hook to' if is_new else 'The hook is already in'} {chosen.settings}. {chosen.trust}")
    print(f"To undo it: autopilot hook uninstall --agent {agent}", flush=True)
    compiled(Project.named())  # or the first turn would wait for it


@hook.command()
def uninstall(agent: Agent) -> None:
    """Take the hook out of this project's settings for an agent."""
    from autopilot.hook import settings

    chosen = settings.AGENTS[agent]
    was_there = settings.uninstall(chosen, Path.cwd())
    print(f"{'Took the hook out of' if was_there else 'The hook is not in'} {chosen.settings}.")
