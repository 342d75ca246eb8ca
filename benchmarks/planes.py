"""Makes large planes: 50 calls a run, 70% of them shell commands that are all distinct, over 20 days."""

import os
from pathlib import Path

import duckdb

from autopilot import connect
from autopilot.ingest import ingest
from autopilot.warehouse.build import scratch_plane
from autopilot.warehouse.program import literal

ROOT = Path(__file__).resolve().parents[1]
CORPUS = Path(os.environ.get("AUTOPILOT_CORPUS", ROOT.parent / "shared" / "corpus"))
CALLS_PER_RUN, DAYS = 50, 20

_SEED_CALLS = f"""
    select tool_kind, tool_kind as tool_name, tool_input, outputs.tool_output, true as tool_ok
    from read_csv({literal(ROOT / "seeds/gold_calls.csv")}) as calls
    join (select id, tool_output from read_csv({literal(ROOT / "seeds/gold_test_outputs.csv")})) as outputs
        on outputs.id = calls.id % 100 + 1
"""


def write_samples(path: Path) -> str:
    """Write the calls that planes are drawn from, and say where they come from."""
    if not CORPUS.is_dir():
        duckdb.sql(_SEED_CALLS).to_parquet(str(path))
        return "the gold seeds, which are shorter than real calls: set AUTOPILOT_CORPUS to a folder of logs"
    with scratch_plane() as plane:
        ingest([CORPUS], plane)
        with connect(plane) as connection:
            columns = "tool_kind, tool_name, tool_input, tool_output, tool_ok"
            connection.sql(f"select {columns} from step_labels where tool_input <> ''").to_parquet(str(path))
    return f"the logs in {CORPUS}"


def add_runs(plane: Path, samples: Path, runs: range, name: str = "0") -> None:
    """Write these runs as one file for each table and day. Outputs keep their last 300 characters, as hangar's do."""
    connection = duckdb.connect()
    connection.execute(f"""
        create table samples as
        select * replace (right(tool_output, 300) as tool_output), tool_kind = 'shell' as is_shell,
               row_number() over (partition by tool_kind = 'shell' order by tool_input, tool_output) - 1 as pick
        from {literal(samples)}
    """)
    sizes = dict(connection.sql("select is_shell, count(*) from samples group by all").fetchall())
    for day in range(min(DAYS, len(runs))):
        connection.execute(f"""
            create or replace view day_runs as
            select 'run-' || md5(n::varchar) as run_id, 'experiment' as source, n,
                   timestamptz '2026-01-01 00:00:00+00' + to_days({day}) + to_seconds(n % 80000) as started_at
            from range({runs.start + day}, {runs.stop}, {DAYS}) as numbers(n)
        """)
        tables = {
            "runs": """
                select run_id, source, 'bench' as experiment_id, 'task-' || n // 20 % 500 as task_id,
                       'variant-' || n // 10000 % 4 as variant, n % 20 as trial, 'completed' as outcome, started_at,
                       started_at + interval 10 minute as finished_at, 100000 + n % 9973 as input_tokens,
                       2000 + n % 997 as output_tokens, n % 3 > 0 as verify_passed
                from day_runs""",
            "spans": f"""
                with calls as (
                    select *, n * {CALLS_PER_RUN} + seq as call, hash(call, 1) % 10 < 7 as is_shell,
                           hash(call, 2) % if(is_shell, {sizes[True]}, {sizes[False]}) as pick
                    from day_runs, range({CALLS_PER_RUN}) as steps(seq)
                )
                select run_id, source, md5(run_id) as trace_id, left(md5(call::varchar), 16) as span_id,
                       'tool.call' as kind, epoch_ns(started_at) + seq * 1000000000 as start_ns, seq,
                       tool_kind, tool_name,
                       if(is_shell, 'CALL=' || call || ' ', 'call-' || call || '/') || tool_input as tool_input,
                       call || chr(10) || tool_output as tool_output, tool_ok
                from calls join samples using (is_shell, pick)
                order by call""",
        }
        for table, query in tables.items():
            folder = plane / table / f"dt=2026-01-{day + 1:02}"
            folder.mkdir(parents=True, exist_ok=True)
            connection.execute(f"copy ({query}) to {literal(folder / f'part-{name}.parquet')} (compression zstd)")
