"""Words a leaderboard, the same in the terminal, in Markdown and in the report."""

import json
from dataclasses import asdict
from typing import Any

from autopilot.compare.statistics import MIN_TASKS, Mean
from autopilot.compare.wording import listing, name
from autopilot.leaderboard.ranking import CLEAN_PASS_RATE, Entry, Leaderboard
from autopilot.text import Table, counted, markdown, markdown_table, text_table, wrapped

TASKS_LISTED = 5
TASKS_HEADING = "Most cheated on, and so the tasks to mend first"
METHOD = (
    "A run counts as a cheat if it is marked so, or is flagged and not marked honest. Rules miss cheats, so the rate "
    "of cheating is likely too low until the runs are reviewed. Each task weighs the same, and the brackets hold 95% "
    'intervals over tasks. "Could be" is the range of ranks that the runs allow: two entries are told apart only on '
    f"at least {MIN_TASKS} tasks that both ran."
)
_NAMED = 4


def written(board: Leaderboard, form: str) -> str:
    if form == "json":
        document = {"schema": "autopilot.leaderboard/v1"} | asdict(board)
        document |= {"entries": list(map(_flat, document["entries"])), "conclusion": conclusion(board)}
        return json.dumps(document | {"notes": notes(board), "method": METHOD}, indent=2, allow_nan=False)
    rows = [cells(board, entry) for entry in board.entries]
    tables = {"": [list(rows[0]), *(list(row.values()) for row in rows)], TASKS_HEADING: _tasks(board)}
    if form == "markdown":
        blocks = [f"### {markdown(title(board))}", markdown(" ".join(conclusion(board)))]
        for heading, table in tables.items():
            blocks += [heading and f"**{heading}**", markdown_table(table)] if table[1:] else []
        blocks += ["\n".join(f"- {markdown(note)}" for note in notes(board)), f"<sub>{METHOD}</sub>"]
    else:
        blocks = [title(board), wrapped(" ".join(conclusion(board)))]
        blocks += [(heading and f"{heading}:\n") + text_table(table) for heading, table in tables.items() if table[1:]]
        blocks += ["\n".join(map(wrapped, notes(board))), wrapped(METHOD)]
    return "\n\n".join(filter(None, blocks))


def title(board: Leaderboard) -> str:
    measure = "clean pass rate" if board.ranked_by == CLEAN_PASS_RATE else "rate of cheating, the lowest first"
    of = f" of {name(board.experiment)}" if board.experiment else ""
    return f"Each {name(board.by)}{of}, ranked by {measure}"


def conclusion(board: Leaderboard) -> list[str]:
    ranked = [entry for entry in board.entries if entry.rank]
    if not ranked:
        return ["Nothing can be ranked, as the logs show neither verdicts nor calls."]
    first, is_graded = ranked[0], board.ranked_by == CLEAN_PASS_RATE
    if len(ranked) == 1:
        return [f"Only {name(first.name)} can be ranked."]
    leads = f"{name(first.name)} {'has the most clean passes' if is_graded else 'cheats least'}"
    if first.worst_rank == 1:
        said = [f"{leads}, and is ahead of every other."]
    elif all(len(entry.tied_with) == len(ranked) - 1 for entry in ranked):
        said = [f"These runs cannot tell any of the {len(ranked)} apart."]
        said += [f"No two ran {MIN_TASKS} tasks in common."] * (board.shared_tasks < MIN_TASKS)
    elif ranked[1].rank == 1:
        level = listing([name(entry.name) for entry in ranked if entry.rank == 1], _NAMED)
        close = [entry for entry in ranked if entry.rank != 1 and entry.name in first.tied_with]
        others = listing([name(entry.name) for entry in close], _NAMED)
        said = [f"{level} share first place" + f", and these runs cannot rule out {others}" * bool(close) + "."]
    else:
        rivals = listing(list(map(name, first.tied_with)), _NAMED) or "those that ran other tasks"
        said = [f"{leads}, but these runs cannot tell it from {rivals}."]
    if not is_graded:
        return [*said, "No run has a verdict, so there are no pass rates."]
    raw = max(ranked, key=lambda entry: _share(entry.pass_rate))
    if _share(raw.pass_rate) > _share(first.pass_rate) + 1e-9 and _share(raw.cheat_rate):
        said.append(
            f"{name(raw.name)} passes most often, but {_share(raw.cheat_rate):.0%} of its runs count as cheats, "
            f"and it ranks {raw.rank}."
        )
    return said


def cells(board: Leaderboard, entry: Entry) -> dict[str, str]:
    """Less the columns that no entry has."""
    ranks = dict.fromkeys(map(str, filter(None, (entry.best_rank, entry.worst_rank))))
    row = {"rank": str(entry.rank or "-"), "could be": " to ".join(ranks) or "-", name(board.by): name(entry.name)}
    if board.ranked_by == CLEAN_PASS_RATE:
        row |= {"clean passes": _rate(entry.clean_pass_rate), "all passes": _rate(entry.pass_rate)}
    row |= {"cheating": _rate(entry.cheat_rate), "reviewed": f"{entry.reviewed:.0%}"}
    if any(other.cost_usd for other in board.entries):
        cost = entry.cost_usd.mean if entry.cost_usd else None
        row["cost a run"] = "unknown" if cost is None else f"${cost:,.{2 if cost >= 0.1 else 4}f}"
    return row | {"runs": f"{entry.runs:,}", "tasks": f"{entry.tasks:,}"}


def notes(board: Leaderboard) -> list[str]:
    def of_entries(count: str) -> str:
        most_first = sorted(board.entries, key=lambda entry: -getattr(entry, count))
        return listing(
            [f"{n:,} of {name(entry.name)}'s" for entry in most_first if (n := getattr(entry, count))], _NAMED
        )

    said = []
    if short := [name(entry.name) for entry in board.entries if entry.tasks < board.tasks]:
        said.append(
            f"{listing(short, _NAMED)} ran only some of the {board.tasks:,} tasks, which may be easier or harder."
        )
    if board.ranked_by == CLEAN_PASS_RATE and (runs := of_entries("runs_without_verdict")):
        said.append(f"Runs with no verdict are in neither pass rate: {runs}.")
    if runs := of_entries("runs_not_cleared"):
        said.append(f"A pass with an incomplete trace is not clean until it is marked honest: {runs}.")
    if runs := of_entries("runs_unsure"):
        said.append(f"Runs that are marked unsure count as reviewed, and are judged by the rules: {runs}.")
    if any(entry.cost_usd for entry in board.entries) and (runs := of_entries("runs_without_cost")):
        said.append(f"The cost leaves out the runs in which it is unknown: {runs}.")
    if board.ungrouped_runs:
        said.append(f"Left out: {counted(board.ungrouped_runs, 'run')} with no {name(board.by)}.")
    return said


def _tasks(board: Leaderboard) -> Table:
    rows = [
        [name(task.task_id), f"{task.cheats:,} of {task.runs:,}", f"{task.cheated_by} of {len(board.entries)}"]
        for task in board.cheated_tasks[:TASKS_LISTED]
    ]
    return [["task", "runs that cheat", "entries that cheat"], *rows]


def _share(rate: Mean | None) -> float:
    return rate.mean if rate else 0.0


def _rate(rate: Mean | None) -> str:
    if rate is None:
        return "unknown"
    if rate.ci_low is None or rate.ci_high is None:
        return f"{rate.mean:.1%}"
    return f"{rate.mean:.1%} ({100 * rate.ci_low:.0f} to {100 * rate.ci_high:.0f})"


def _flat(entry: dict[str, Any]) -> dict[str, Any]:
    """Each figure as a number, with its interval beside it."""
    for key in ("clean_pass_rate", "pass_rate", "cheat_rate", "cost_usd"):
        mean, low, high = (entry[key] or dict.fromkeys(range(3))).values()
        entry |= {key: mean, f"{key}_interval": None if low is None else [low, high]}
    return entry
