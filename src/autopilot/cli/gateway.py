"""`autopilot preflight serve`, `token` and `check`: the gateway, and the CI side of it."""

import os
import signal
import sys
from contextlib import ExitStack, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from autopilot.cli.options import Models
from autopilot.errors import InputError
from autopilot.plane.location import locate
from autopilot.preflight.reporting.formats import Format, render

app = typer.Typer()

TOKEN_VARIABLE = "AUTOPILOT_GATEWAY_TOKEN"
Root = Annotated[Path, typer.Option(metavar="DIR", help="The suite's folder.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the verdict.")]
ConfigFile = Annotated[Path, typer.Option("--config", metavar="FILE", help="The principals and their hashed tokens.")]
SessionData = Annotated[
    str | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="The data plane for finished sessions. Default: $AUTOPILOT_DATA, then $FLIGHTDECK_DATA_URI, then none.",
    ),
]


def _require_extra() -> None:
    if missing := [name for name in ("fastapi", "uvicorn", "mcp") if find_spec(name) is None]:
        raise InputError(
            f"the gateway needs {', '.join(missing)}. Install Autopilot with its extra: autopilot[gateway]"
        )


def _configured_plane(data: str | None) -> Path | None:
    return locate(data) if data or os.environ.get("AUTOPILOT_DATA") or os.environ.get("FLIGHTDECK_DATA_URI") else None


@app.command()
def serve(
    config: ConfigFile = Path("gateway.yaml"),
    state: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sessions and the ledger. Default: gateway.db beside --config.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8080,
    mcp_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where runtimes reach /mcp, if not at the gateway's own address.")
    ] = None,
    max_running: Annotated[int, typer.Option(min=1, help="How many sessions run at once.")] = 4,
    max_queued: Annotated[int, typer.Option(min=0, help="How many more may wait. Past that, a launch gets 429.")] = 200,
    root: Root = Path("preflight"),
    data: SessionData = None,
    models: Models = None,
) -> None:
    """Serve the gateway. It runs candidate definitions in the clamp, scores them and keeps the ledger."""
    _require_extra()
    from autopilot.gateway.server import Options, serving
    from autopilot.gateway.setup import SetupFiles

    setup = SetupFiles(root, config)
    state = state or config.with_name("gateway.db")
    options = Options(state, _configured_plane(data), host, port, mcp_url, max_running, max_queued, config)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(setup, options) as (url, thread):
        print(f"Listening on {url}{' (scripted runtime)' if setup().runtime.scripted else ''}", flush=True)
        thread.join()
        raise InputError("the server stopped by itself")


@app.command()
def token(
    name: Annotated[str, typer.Argument(help="Who holds the token. Runs are recorded under this name.")],
    groups: Annotated[
        list[str] | None,
        typer.Option("--group", help="A group of the holder, as definitions spell `owner`. Repeatable."),
    ] = None,
    admin: Annotated[bool, typer.Option("--admin", help="Let the holder act on every agent, and on new ones.")] = False,
    config: ConfigFile = Path("gateway.yaml"),
) -> None:
    """Issue a gateway token. It is printed once, and the config file keeps only its hash."""
    from autopilot.gateway.config import issue_token

    print(issue_token(config, name, groups or [], admin))
    print(f"Added its hash to {config}. To revoke it, remove that entry.", file=sys.stderr)


@app.command()
def check(
    definitions: Annotated[
        list[Path] | None, typer.Argument(metavar="DEFINITION...", help="The candidate definition files.")
    ] = None,
    url: Annotated[
        str | None,
        typer.Option("--gateway", metavar="URL", help=f"Use this gateway, with the token in ${TOKEN_VARIABLE}."),
    ] = None,
    changed_since: Annotated[
        str | None, typer.Option(metavar="REF", help="Check the definitions changed since this git ref, on its suite.")
    ] = None,
    seeded_bad: Annotated[
        bool, typer.Option("--seeded-bad", help="Have the scripted runtime play each case's first bad run.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=0, max=86400, metavar="SECONDS", help="The deadline for all runs.")
    ] = 1800,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Fail an agent that is skipped, and any warning, such as unreported tokens."),
    ] = False,
    form: FormatOption = Format.text,
    root: Root = Path("preflight"),
    data: SessionData = None,
    models: Models = None,
) -> None:
    """Run candidate definitions against their cases. It exits 0 only if all pass."""
    from tempfile import TemporaryDirectory

    from autopilot.gateway.changes import Baseline
    from autopilot.gateway.check import Check, Proposal, own_gateway
    from autopilot.gateway.client import GatewayClient

    if not definitions and changed_since is None:
        raise InputError("Name a definition file, or give --changed-since REF")
    baseline = None if changed_since is None else Baseline(root, changed_since)
    with ExitStack() as stack:
        if baseline is None:
            proposals = [Proposal.read(path) for path in definitions or ()]
        else:
            root = Path(stack.enter_context(TemporaryDirectory(prefix="autopilot-suite-")))
            baseline.write_suite(root)
        if url is None:
            _require_extra()
            client = stack.enter_context(own_gateway(root, _configured_plane(data), seeded_bad))
        elif secret := os.environ.get(TOKEN_VARIABLE):
            client = GatewayClient(url, secret)
        else:
            raise InputError(f"--gateway needs a token in ${TOKEN_VARIABLE}")
        checker = Check(client, timeout, seeded_bad, strict)
        if baseline is None:
            verdict = checker.verdict(proposals)
        else:
            has_cases = cache(lambda agent: bool(checker.cases(agent)))
            proposals, notes = baseline.proposals(definitions or [], has_cases)
            verdict = checker.verdict(proposals, notes, baseline.removals(proposals, has_cases))
    print(render(verdict, form))
    raise typer.Exit(0 if verdict.passed else 1)
