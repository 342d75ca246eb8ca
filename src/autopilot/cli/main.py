"""The entry points. Only the module of the command that was asked for is imported, so that each starts quickly."""

import gc
import io
import os
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from autopilot.errors import InputError
from autopilot.text import printable

# Each command's module in this package, which has a Typer `app` that holds the command.
COMMANDS = {
    "demo": "demo",
    "ingest": "ingest",
    "forget": "ingest",
    "build": "warehouse",
    "query": "warehouse",
    "docs": "warehouse",
    "labels": "labels",
    "compare": "compare",
    "report": "report",
    "show": "report",
    "preflight": "preflight",
}


def application(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def autopilot() -> None:
        """Show how agent runs got their results, and gate agent definitions on it."""

    for module in dict.fromkeys(COMMANDS[command] for command in commands):
        app.add_typer(import_module(f"autopilot.cli.{module}").app)
    return app


def main() -> None:
    gc.set_threshold(100_000)  # at the default, collecting takes a fifth of the time to start
    asked = [word for word in sys.argv[1:2] if word in COMMANDS]
    _run(application(asked or COMMANDS))


def flightdeck() -> None:
    """`flightdeck query`, a second name for `autopilot query`."""
    _run(application(["query"]))


def _run(app: typer.Typer) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
