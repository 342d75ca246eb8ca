"""`compare` and `leaderboard`."""

from enum import StrEnum
from typing import Annotated

import typer

from autopilot.cli.options import Data, Models
from autopilot.plane.location import locate_to_read

app = typer.Typer()


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"


@app.command()
def compare(
    experiment: Annotated[str, typer.Option(metavar="NAME", help="The experiment.")],
    baseline: Annotated[str, typer.Option(metavar="VARIANT", help="The variant to compare against.")],
    candidate: Annotated[str, typer.Option(metavar="VARIANT", help="The variant under test.")],
    fail_if: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RULE",
            help="Exit 1 if the 95% interval shows this, such as 'test_runs falls' or 'cost_usd rises by over 20%'. "
            "'FINDING appears' fails on one run with that finding, on a task where the baseline has none. "
            "'flagged appears' does the same for any sign of cheating. "
            "Repeat it for more rules.",
        ),
    ] = None,
    allow_inconclusive: Annotated[
        bool,
        typer.Option(
            "--allow-inconclusive",
            help="Let the intervals alone decide, even with under five paired tasks, a candidate that lost more runs "
            "or has more incomplete traces, no recorded calls, or a metric that is often unknown.",
        ),
    ] = False,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print it. Markdown fits a PR comment.")
    ] = Format.table,
    data: Data = None,
    models: Models = None,
) -> None:
    """Compare two variants task by task, with intervals, and gate on the result."""
    from autopilot.compare.comparison import compare_variants
    from autopilot.compare.experiment import MARTS
    from autopilot.compare.formats import as_json, as_markdown, as_table
    from autopilot.compare.gate import decide
    from autopilot.compare.rules import parse_rule
    from autopilot.warehouse.connection import open_fresh

    rules = [parse_rule(rule) for rule in fail_if or []]
    comparison = compare_variants(open_fresh(locate_to_read(data), MARTS), experiment, baseline, candidate)
    gate = decide(comparison, rules, allow_inconclusive=allow_inconclusive) if rules else None
    print({Format.table: as_table, Format.json: as_json, Format.markdown: as_markdown}[form](comparison, gate))
    if gate and gate.status != "passed":
        raise typer.Exit(1)


@app.command()
def leaderboard(
    experiment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this experiment. Default: every run in the plane.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="GROUP",
            help="What to rank: variant, model or tag:KEY. Default: variant, or model if there is none.",
        ),
    ] = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print it.")] = Format.table,
    data: Data = None,
    models: Models = None,
) -> None:
    """Rank variants or models by their clean passes, and say which ranks the runs cannot tell apart."""
    from autopilot.leaderboard.formats import written
    from autopilot.leaderboard.ranking import MARTS, read_leaderboard
    from autopilot.warehouse.connection import open_fresh

    print(written(read_leaderboard(open_fresh(locate_to_read(data), MARTS), experiment, by), form))
