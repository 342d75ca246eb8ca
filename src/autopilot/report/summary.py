"""The first screen: a leaderboard where there are over two to rank, and a comparison of each pair; or a digest."""

from contextlib import suppress

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from autopilot.compare import evidence, wording
from autopilot.compare.conclusion import conclusion
from autopilot.compare.details import by_topic
from autopilot.compare.experiment import MARTS as COMPARED
from autopilot.digest import wording as digest_wording
from autopilot.digest.reading import MARTS as DIGESTED
from autopilot.digest.reading import read_digest
from autopilot.errors import InputError
from autopilot.leaderboard import formats
from autopilot.leaderboard.ranking import MARTS as RANKED
from autopilot.leaderboard.ranking import Leaderboard, read_leaderboard
from autopilot.report import proofs
from autopilot.report.overview import read_overview
from autopilot.report.pairs import names_of, plot, select_comparisons
from autopilot.report.templates import rendered
from autopilot.text import printable
from autopilot.usage.period import Period

MARTS = f"{COMPARED} {RANKED} {DIGESTED}"
_BOARDS = 5


def summary_of(
    connection: DuckDBPyConnection, experiment: str | None, baseline: str | None, candidate: str | None, most: int
) -> Markup:
    """Empty if there is nothing to compare. It offers `most` pairs of variants."""
    comparisons, omissions = select_comparisons(connection, experiment, baseline, candidate, most)
    boards = _boards(connection, experiment)
    shared = {"wording": wording, "printable": printable}
    parts = [rendered("leaderboard.html", board=board, formats=formats, **shared) for board in boards]
    if comparisons:
        parts.append(
            rendered(
                "comparison.html",
                comparisons=comparisons,
                omissions=omissions,
                pairs=list(map(names_of, comparisons)),
                overview=read_overview(connection),
                conclusion=conclusion,
                details=by_topic,
                plot=plot,
                evidence=evidence,
                proofs=proofs,
                **shared,
            )
        )
    return Markup().join(parts)


def digest_of(connection: DuckDBPyConnection, period: Period) -> Markup:
    """Empty if some run is of an experiment."""
    if connection.sql("from run_details where experiment_id is not null limit 1").fetchall():
        return Markup()
    return rendered("digest.html", digest=read_digest(connection, period), wording=digest_wording, printable=printable)


def _boards(connection: DuckDBPyConnection, experiment: str | None) -> list[Leaderboard]:
    """Of an experiment's variants or, where it names none, of the models that ran its tasks."""
    wanted = connection.execute(
        """
        select experiment_id, if(count(variant) > 0, 'variant', 'model') from run_details
        where ($experiment is null or experiment_id = $experiment)
            and (experiment_id is not null or not exists (from run_details where experiment_id is not null))
        group by experiment_id
        having count(distinct variant) > 2
            or count(variant) = 0 and count(distinct model_id) filter (task_id is not null) > 2
        order by count(*) desc, experiment_id limit $most""",
        {"experiment": experiment, "most": _BOARDS},
    ).fetchall()
    boards = []
    for name, by in wanted:
        with suppress(InputError):  # there are too many to rank, or none of the runs counts
            boards.append(read_leaderboard(connection, name, by))
    return [board for board in boards if board.shared_tasks]
