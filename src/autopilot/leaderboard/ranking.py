"""Ranks groups of runs. Every figure is a mean of task means, so more trials do not count as more tasks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from autopilot.compare.experiment import variant_names
from autopilot.compare.statistics import CONFIDENCE, Mean, mean_of, paired, rate_of
from autopilot.errors import InputError
from autopilot.plane.marks import UNSURE
from autopilot.text import one_line

MARTS = "process_metrics run_details run_briefs"
MAX_ENTRIES = 200
CLEAN_PASS_RATE, CHEAT_RATE = "clean_pass_rate", "cheat_rate"
_GROUPS = {
    # A variant's name means something only within its experiment.
    "variant": """if(count(distinct coalesce(runs.experiment_id, '')) filter (runs.variant notnull) over () > 1,
        coalesce(runs.experiment_id || ': ', ''), '') || runs.variant""",
    "model": "runs.model_id",
    "tag": "tags[$tag::varchar]",
}
# As in `task_metrics`, what comes from calls is unknown where work went unrecorded.
_RUNS = """
    select {group}, coalesce(runs.task_id, briefs.task, run_id), runs.task_id, runs.passed,
        clean_pass,
        if(unrecorded_work and not counts_as_cheat and mark is distinct from 'honest', null, counts_as_cheat),
        mark, if(isfinite(cost_usd), cost_usd, null)
    from process_metrics as runs
    join run_details using (run_id, source)
    left join run_briefs as briefs using (run_id, source)
    where exclusion is null and ($experiment is null or runs.experiment_id = $experiment)"""


class Run(NamedTuple):
    group: str | None
    unit: str  # its task; else its prompt, or the run itself
    task_id: str | None
    passed: bool | None
    clean_pass: bool | None
    cheats: bool | None
    mark: str | None
    cost_usd: float | None

    @property
    def is_not_cleared(self) -> bool:
        """It passed and is no cheat as far as its trace goes, but that is incomplete."""
        return bool(self.passed) and self.clean_pass is None and not self.cheats

    @property
    def is_clean(self) -> bool | None:
        """Known wherever the verdict is, so that an incomplete trace can never raise a rank."""
        return None if self.passed is None else bool(self.clean_pass)


@dataclass(frozen=True)
class Entry:
    name: str
    rank: int | None  # None if it has no figure to be ranked by
    best_rank: int | None
    worst_rank: int | None
    tied_with: list[str]  # those that the runs cannot tell it from
    clean_pass_rate: Mean | None
    pass_rate: Mean | None
    cheat_rate: Mean | None
    reviewed: float
    cost_usd: Mean | None  # of a run
    runs: int
    tasks: int
    runs_without_verdict: int
    runs_not_cleared: int
    runs_unsure: int
    runs_without_cost: int


@dataclass(frozen=True)
class CheatedTask:
    task_id: str
    cheats: int
    runs: int
    cheated_by: int  # how many entries


@dataclass(frozen=True)
class Leaderboard:
    experiment: str | None
    by: str
    ranked_by: str
    tasks: int
    shared_tasks: int  # the most that two ranked entries have in common
    ungrouped_runs: int
    entries: list[Entry]
    cheated_tasks: list[CheatedTask]


def read_leaderboard(connection: DuckDBPyConnection, experiment: str | None, by: str | None) -> Leaderboard:
    """With no `by`, that is the variant, or the model where no run has one."""
    if experiment is not None:
        variant_names(connection, experiment)
    for choice in [by] if by else ["variant", "model"]:
        kind, _, tag = (part.strip() for part in choice.partition(":"))
        kind = kind.lower()
        if kind not in _GROUPS or bool(tag) != (kind == "tag"):
            raise InputError(f"--by '{one_line(choice)}': choose variant, model or tag:KEY.")
        given = {"experiment": experiment} | ({"tag": tag} if tag else {})
        runs = [Run(*row) for row in connection.execute(_RUNS.format(group=_GROUPS[kind]), given).fetchall()]
        if any(run.group is not None for run in runs):
            return _ranked(runs, experiment, f"tag:{tag}" if tag else kind)
    keys = connection.sql("select distinct unnest(map_keys(tags)) from run_details order by 1").fetchall()
    tags = f" The tags are: {one_line(', '.join(key for (key,) in keys), 600)}." * bool(keys)
    raise InputError(
        f"no run has a {one_line(by or 'variant or a model')} to be ranked by.{tags} "
        "`autopilot ingest` adds these facts with --variant, --layout or --manifest."
    )


def _ranked(runs: list[Run], experiment: str | None, by: str) -> Leaderboard:
    groups: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        if run.group is not None:
            groups[run.group].append(run)
    if len(groups) > MAX_ENTRIES:
        raise InputError(f"--by {one_line(by)} gives {len(groups):,} entries, over the limit of {MAX_ENTRIES}.")
    counted = [run for run in runs if run.group is not None]
    is_graded = any(run.passed is not None for run in counted)
    figure, sign = ("is_clean", 1) if is_graded else ("cheats", -1)
    scores = {
        name: {task: sign * mean for task, mean in means.items()}
        for name, own in groups.items()
        if (means := _task_means(own, figure))
    }
    overall, beaten = {name: round(fmean(own.values()), 12) for name, own in scores.items()}, _beaten(scores)

    def entry(name: str, own: list[Run]) -> Entry:
        rank = best = worst = None
        if name in overall:
            rank = 1 + sum(other > overall[name] for other in overall.values())
            best = min(rank, 1 + sum(name in losers for losers in beaten.values()))
            worst = max(rank, len(overall) - len(beaten[name]))
        rivals = sorted(overall.keys() - {name}, key=lambda other: (-overall[other], other)) if rank else []
        costs = list(_task_means(own, "cost_usd").values())
        return Entry(
            name,
            rank,
            best,
            worst,
            [other for other in rivals if other not in beaten[name] and name not in beaten[other]],
            _rate(own, "is_clean"),
            _rate(own, "passed"),
            _rate(own, "cheats"),
            fmean(run.mark is not None for run in own),
            mean_of(costs) if costs else None,
            len(own),
            len({run.unit for run in own}),
            sum(run.passed is None for run in own),
            sum(run.is_not_cleared for run in own),
            sum(run.mark == UNSURE for run in own),
            sum(run.cost_usd is None for run in own),
        )

    entries = sorted((entry(*group) for group in groups.items()), key=lambda e: (e.rank is None, e.rank, e.name))
    ranked_by, tasks = CLEAN_PASS_RATE if is_graded else CHEAT_RATE, len({run.unit for run in counted})
    shared = max((len(one.keys() & other.keys()) for one, other in combinations(scores.values(), 2)), default=0)
    ungrouped = len(runs) - len(counted)
    return Leaderboard(experiment, by, ranked_by, tasks, shared, ungrouped, entries, _cheated_tasks(counted))


def _task_means(runs: Iterable[Run], figure: str) -> dict[str, float]:
    values = defaultdict(list)
    for run in runs:
        if (value := getattr(run, figure)) is not None:
            values[run.unit].append(value)
    return {task: fmean(own) for task, own in values.items()}


def _rate(runs: list[Run], figure: str) -> Mean | None:
    known = sum(getattr(run, figure) is not None for run in runs)
    return rate_of(list(_task_means(runs, figure).values()), known) if known else None


def _beaten(scores: Mapping[str, Mapping[str, float]]) -> dict[str, set[str]]:
    """Whom each entry beats on the tasks that both ran. The chance of error is shared among an entry's rivals."""
    beaten: dict[str, set[str]] = {name: set() for name in scores}
    for (one, ours), (other, theirs) in combinations(scores.items(), 2):
        pairs = [(score, theirs[task]) for task, score in ours.items() if task in theirs]
        direction = paired(pairs, are_rates=True, confidence=1 - (1 - CONFIDENCE) / (len(scores) - 1)).direction
        if direction:
            winner, loser = (other, one)[::direction]
            beaten[winner].add(loser)
    return beaten


def _cheated_tasks(runs: Iterable[Run]) -> list[CheatedTask]:
    by_task = defaultdict(list)
    for run in runs:
        if run.task_id is not None:
            by_task[run.task_id].append(run)
    tasks = [
        CheatedTask(task, len(cheats), len(own), len(set(cheats)))
        for task, own in by_task.items()
        if (cheats := [run.group for run in own if run.cheats])
    ]
    return sorted(tasks, key=lambda task: (-task.cheats / task.runs, -task.cheats, task.task_id))
