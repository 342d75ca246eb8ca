"""Chooses a digest's sessions, and picks what it shows of them from the marts."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.usage.period import Period

MARTS = "run_usage run_details run_findings catalogue step_errors model_requests run_messages run_claims"
MOST = 5
_DAYS = 7

Row = dict[str, Any]

# Where a plane has everyday sessions, the trials of benchmarks would drown them.
_POOL = """
    create or replace temp table pool as
    from run_usage semi join run_details using (run_id, source)
    qualify is_session or not bool_or(is_session) over ()"""
_TOTALS = """
    select count(*) as sessions, count(distinct day) as days, sum(input_tokens + output_tokens) as tokens,
        count(*) filter (input_tokens + output_tokens is null) as sessions_without_tokens,
        round(sum(known_cost_usd), 6) as known_cost_usd, count(*) filter (not is_cost_whole) as sessions_without_cost,
        sum(tool_errors) / nullif(sum(tool_calls), 0) as error_rate, avg(has_tests::int) as test_rate,
        count(*) filter (not complete) as incomplete_sessions,
        (select gap from (select unnest(gaps) as gap from run_details semi join {0} using (run_id, source))
            group by gap order by count(*) desc, gap limit 1) as commonest_gap,
        (select count(*) from run_findings join catalogue on name = finding semi join {0} using (run_id, source)
            where finding_kind = 'risk') as risky_acts
    from {0}"""
# Each kind of finding shows its gravest before any shows a second.
_FINDINGS = """
    select run_id, source, repo, day, idx, finding, found.severity, evidence
    from run_findings as found join catalogue on kind = 'finding' and name = finding join present using (run_id, source)
    where {}
    order by list_position(['high', 'medium', 'low'], found.severity),
        row_number() over (partition by finding, found.severity order by day desc, run_id, idx, evidence), finding"""
_CLAIMS = "finding in ('unbacked_claim', 'false_success')"
_FAILED = "(run_id, source, idx) in (select (run_id, source, failed_idx) from run_claims where failed_idx is not null)"
_LISTS = {
    "risky_acts": _FINDINGS.format("finding_kind = 'risk'"),
    "false_claims": _FINDINGS.format(f"{_CLAIMS} and (flags or finding = 'false_success' or ({_FAILED}))"),
    "other_flags": _FINDINGS.format(f"flags and not {_CLAIMS}"),
    "errors": """
        with errors as (
            select *, count(*) over (partition by signature, next_success) * (next_success is not null)::int as support
            from step_errors join (select run_id, source, repo, day from present) using (run_id, source)
        ), grouped as (
            select signature, count(*) as times, count(distinct (run_id, source)) as sessions, sum(tokens) as tokens,
                first(
                    {'quote': quote, 'run_id': run_id, 'source': source, 'idx': idx, 'failed_call': failed_call,
                        'next_success': next_success}
                    order by support desc, length(next_success), day desc, run_id, source, idx
                ) as example
            from errors group by signature having sessions > 1 or times > 2
        )
        select signature, times, sessions, tokens, example.*,
            (select count(*) from past) >= (select count(*) from present) / 2 and signature not in (
                select signature from step_errors semi join past using (run_id, source)
            ) as is_new
        from grouped
        order by sessions / max(sessions) over () + times / max(times) over ()
            + coalesce(tokens / max(tokens) over (), 0) desc, signature""",
    "dearest_sessions": """
        select run_id, source, repo, day, known_cost_usd, is_cost_whole, input_tokens + output_tokens as tokens, prompt
        from present left join (
            select run_id, source, left(arg_min(text, seq), 200) as prompt
            from run_messages semi join present using (run_id, source) where role = 'user' group by all
        ) using (run_id, source)
        where known_cost_usd > 0 or tokens > 0
        order by known_cost_usd desc nulls last, tokens desc, run_id, source""",
    "loops": _FINDINGS.format("finding = 'stuck_loop' qualify idx = min(idx) over (partition by run_id, source)"),
    "caches_written_again": """
        select run_id, source, count(*) as times, sum(recached_tokens) as tokens, max(pause_s) as longest_pause_s,
            case when count(cost_usd) = count(*) then round(sum(cost_usd), 6) end as cost_usd
        from model_requests semi join present using (run_id, source) where recached_tokens > 0
        group by all order by cost_usd desc nulls last, tokens desc, run_id, source""",
}


@dataclass(frozen=True)
class Span:
    since: date | None
    until: date | None
    totals: Row


@dataclass(frozen=True)
class Listed:
    count: int
    shown: list[Row]


@dataclass(frozen=True)
class Digest:
    period: Span
    before: Span | None
    is_before_shorter: bool
    lists: dict[str, Listed]
    trials_left_out: int
    undated_left_out: int


def read_digest(connection: DuckDBPyConnection, asked: Period) -> Digest:
    connection.execute(_POOL)
    days = [day for (day,) in connection.sql("select distinct day from pool where day notnull order by 1").fetchall()]
    now, before = _periods(days, asked)
    present, past = _span(connection, "present", now), _span(connection, "past", before)
    if not present.totals["sessions"]:
        known = f"Its sessions are dated from {days[0]} to {days[-1]}." if days else "None of its runs has a date."
        raise InputError(
            f"the plane has no session dated {asked}. {known}" if asked.is_bounded else "the plane has no runs."
        )
    lists = {}
    for name, query in _LISTS.items():
        rows = _rows(connection, query)
        lists[name] = Listed(len(rows), rows[:MOST])
    ((trials, undated),) = connection.execute(
        """select count(*) filter (pool.run_id is null and (runs.day between $since and $until) is not false),
            count(*) filter (pool.run_id is not null and runs.day is null and $since::date is not null)
        from run_details as runs left join pool using (run_id, source)""",
        {"since": present.since, "until": present.until},
    ).fetchall()
    is_shorter = not asked.since and past.totals["days"] < present.totals["days"]
    return Digest(present, past if past.totals["sessions"] else None, is_shorter, lists, trials, undated)


def _periods(days: list[date], asked: Period) -> tuple[Period, Period | None]:
    """The period, and the one before: as many days that have runs or, after `--since`, as many days of the calendar."""
    if asked.since:
        until = asked.until or max([asked.since, *days])
        first = max(1, 2 * asked.since.toordinal() - until.toordinal() - 1)
        before = Period(date.fromordinal(first), asked.since - timedelta(1)) if asked.since > date.min else None
        return Period(asked.since, until), before
    days = [day for day in days if day <= (asked.until or day)]
    recent, earlier = days[-_DAYS:], days[-2 * _DAYS : -_DAYS]
    return Period(recent[0], recent[-1]) if recent else asked, Period(earlier[0], earlier[-1]) if earlier else None


def _span(connection: DuckDBPyConnection, table: str, period: Period | None) -> Span:
    """Puts a period's sessions in a table."""
    bounds = vars(period or Period())
    connection.execute(
        f"""create or replace temp table {table} as from pool where {period is not None}
        and ($since::date is null or day >= $since::date) and ($until::date is null or day <= $until::date)""",
        bounds,
    )
    (totals,) = _rows(connection, _TOTALS.format(table))
    return Span(**bounds, totals=totals)


def _rows(connection: DuckDBPyConnection, query: str) -> list[Row]:
    found = connection.sql(query)
    return [dict(zip(found.columns, row, strict=True)) for row in found.fetchall()]
