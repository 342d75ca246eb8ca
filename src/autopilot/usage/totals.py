"""Adds up `run_usage`, for the command and for the report's trend."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.text import counted, one_line
from autopilot.usage.period import Period

Row = dict[str, Any]

TAG = "tag:"
GROUPS = {
    "day": {"day": "day"},
    "week": {"week": "date_trunc('week', day)::date"},
    "model": {"model": "model_id"},
    "harness": {"harness": "harness"},
    "harness-version": {"harness": "harness", "harness_version": "harness_version"},
    "repo": {"repo": "repo"},
}
RUN = "run"  # a group too, but none for the trend
_OF_A_RUN = {"run": "run_id", "source": "source", "day": "day", "repo": "repo"}
_KNOWN_COST = "sum(known_cost_usd::decimal(28, 10))::double"
FIGURES = {
    "runs": "count(*)",
    "input_tokens": "sum(input_tokens)",
    "output_tokens": "sum(output_tokens)",
    "cache_read_tokens": "sum(cache_read_tokens)",
    "runs_without_tokens": "count(*) filter (input_tokens is null or output_tokens is null)",
    "cost_usd": f"case when bool_and(is_cost_whole) then {_KNOWN_COST} end",
    "known_cost_usd": _KNOWN_COST,
    "runs_without_cost": "count(*) filter (not is_cost_whole)",
    "test_rate": "avg(has_tests::int)",
    "finding_rate": "avg(has_findings::int)",
    "flagged_rate": "avg(flagged::int)",
    "incomplete_runs": "count(*) filter (not complete)",
}


@dataclass(frozen=True)
class Scope:
    """The runs that were asked for."""

    period: Period
    experiment: str | None = None
    tasks: Sequence[str] = ()

    CONDITION: ClassVar[str] = """
        ($experiment is null or experiment_id = $experiment)
        and (len($tasks::varchar[]) = 0 or list_contains($tasks::varchar[], task_id))
        and ($since::date is null or day >= $since::date) and ($until::date is null or day <= $until::date)"""

    @property
    def parameters(self) -> dict[str, Any]:
        return {"experiment": self.experiment, "tasks": list(self.tasks)} | vars(self.period)


def tag_keys(connection: DuckDBPyConnection, scope: Scope) -> list[str]:
    sql = f"select distinct unnest(map_keys(tags)) from run_usage where {scope.CONDITION} order by 1"
    return [key for (key,) in connection.execute(sql, scope.parameters).fetchall()]


def read_groups(connection: DuckDBPyConnection, typed: Sequence[str]) -> list[str]:
    """The groups that `--by` names: each is a key of `GROUPS`, or `tag:KEY`."""
    keys, groups = tag_keys(connection, Scope(Period())), []
    for word in (part.strip() for words in typed for part in words.split(",")):
        name = re.sub("[ _]", "-", word.lower())
        if name in (*GROUPS, RUN):
            groups.append(name)
        elif name == "tag" or name.startswith(TAG):
            wanted = keys if name == "tag" else [key for key in keys if key == word[len(TAG) :].strip()]
            if not wanted:
                known = f"The tags are: {one_line(', '.join(keys))}." if keys else "`ingest --tag` adds tags."
                raise InputError(f"--by '{one_line(word)}': no run has such a tag. {known}")
            groups += [TAG + key for key in wanted]
        else:
            raise InputError(f"--by '{one_line(word)}': choose from {', '.join(GROUPS)}, run, tag and tag:KEY.")
    return groups


def totals(connection: DuckDBPyConnection, scope: Scope, groups: Sequence[str]) -> tuple[list[str], list[Row]]:
    """The columns that name a group, and a row for each group, with unknown ones last. Runs come dearest first."""
    keys: dict[str, str] = {}
    parameters = scope.parameters
    for place, group in enumerate(dict.fromkeys(groups)):
        if group in (*GROUPS, RUN):
            keys |= GROUPS.get(group, _OF_A_RUN)
        else:
            keys[group], parameters[f"tag{place}"] = f"tags[$tag{place}::varchar]", group.removeprefix(TAG)
    columns = keys | FIGURES
    rows = connection.execute(
        f"""select {", ".join(columns.values())} from run_usage where {scope.CONDITION}
        group by all having count(*) > 0 order by all nulls last""",
        parameters,
    ).fetchall()
    found = [dict(zip(columns, row, strict=True)) for row in rows]
    if RUN in groups:
        found.sort(key=lambda row: (row["known_cost_usd"] or 0, row["input_tokens"] or 0), reverse=True)
    return list(keys), found


def period_notes(connection: DuckDBPyConnection, scope: Scope) -> list[str]:
    """Names the period, and then the runs that it can neither take nor rule out."""
    if not scope.period.is_bounded:
        return []
    ((undated,),) = connection.execute(
        f"select count(*) from run_usage where day is null and {scope.CONDITION}",
        replace(scope, period=Period()).parameters,
    ).fetchall()
    notes = [f"Only runs dated {scope.period} (UTC) are shown."]
    return [*notes, f"Left out: {counted(undated, 'run')} with no date."] if undated else notes
