"""The entry points. Only the module of the command that was asked for is imported, so that each starts quickly."""

import atexit
import gc
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

from autopilot.errors import InputError
from autopilot.forgetting import finish_forget
from autopilot.plane.location import locate
from autopilot.streams import outlive_readers
from autopilot.text import printable

if TYPE_CHECKING:
    import typer

# Each command's module in this package, which has a Typer `app` that holds the command.
COMMANDS = {
    "demo": "demo",
    "ingest": "ingest",
    "forget": "ingest",
    "build": "warehouse",
    "query": "warehouse",
    "docs": "warehouse",
    "export": "export",
    "labels": "labels",
    "findings": "findings",
    "mark": "review",
    "review": "review",
    "compare": "compare",
    "leaderboard": "compare",
    "digest": "digest",
    "usage": "usage",
    "report": "report",
    "show": "report",
    "preflight": "preflight",
    "hook": "hook",
}


def application(commands: Iterable[str] = COMMANDS) -> "typer.Typer":
    import typer

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def autopilot(
        version: Annotated[
            bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
        ] = False,
    ) -> None:
        """Show how agent runs got their results, and gate agent definitions on it."""

    for module in dict.fromkeys(COMMANDS[command] for command in commands):
        app.add_typer(import_module(f"autopilot.cli.{module}").app)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"autopilot {version('autopilot')}")
        sys.exit(0)


def main() -> None:
    gc.set_threshold(100_000)  # at the default, collecting takes a fifth of the time to start
    atexit.register(gc.freeze)  # and a last collection takes as long again
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Arrow imports NumPy, whose idle threads spin
    asked = [word for word in sys.argv[1:2] if word in COMMANDS]
    if asked == ["hook"] and all(word.startswith("-") for word in sys.argv[2:3]):  # an agent calls it
        from autopilot.hook.answer import answer, guarded

        guarded(lambda: application(asked)(standalone_mode=False) if sys.argv[2:] else answer(None))
    else:
        _run(application(asked or COMMANDS))


def flightdeck() -> None:
    """`flightdeck query`, a second name for `autopilot query`."""
    _run(application(["query"]))


def _run(app: "typer.Typer") -> None:
    outlive_readers()
    try:
        _finish_forget(sys.argv[1:])
        app()
    except KeyboardInterrupt:
        sys.exit(130)
    except (InputError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)


def _finish_forget(arguments: list[str]) -> None:
    """Done here, so that no command can leave it out. `forget` does it itself, to count those runs as its own."""
    words = [part for word in arguments for part in word.split("=", word.startswith("--data="))]
    try:
        plane = locate(dict(pairwise(words)).get("--data"))
    except InputError:  # a command that needs the plane will say so
        return
    if arguments[:1] != ["forget"]:
        finish_forget(plane)
