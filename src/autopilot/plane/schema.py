"""The plane's tables. Columns are only ever added, and every column after `run_id` and `source` may be null."""

from typing import Any

import pyarrow as pa

from autopilot.plane.location import ALL_TABLES

FORMAT = "flightdeck.parquet/v1"
# The version of the columns that Autopilot adds to flightdeck's.
ADDED_COLUMNS_VERSION = "4"
MARKS_VERSION = "1"

_TEXT, _INT, _FLOAT, _BOOL = pa.string(), pa.int64(), pa.float64(), pa.bool_()
_TIME = pa.timestamp("us", tz="UTC")


def _table(name: str, /, **columns: pa.DataType) -> pa.Schema:
    return pa.schema(
        # `revision` ties a span or a test to the `runs` row written with it. Without that row, the models ignore it.
        {"run_id": _TEXT, "source": _TEXT, **columns, "revision": _TEXT},
        metadata={"flightdeck.schema": FORMAT, "flightdeck.table": name, "autopilot.columns": ADDED_COLUMNS_VERSION},
    )


RUNS = _table(
    "runs",
    job_id=_TEXT,
    session_id=_TEXT,
    turn=_INT,
    experiment_id=_TEXT,
    trial_key=_TEXT,
    task_id=_TEXT,
    variant=_TEXT,
    trial=_INT,
    person=_TEXT,
    repo=_TEXT,
    environment=_TEXT,
    harness=_TEXT,
    harness_version=_TEXT,
    model_id=_TEXT,
    outcome=_TEXT,  # how the run ended, not whether it passed: `completed`, `failed`, `timeout`, or a harness's word
    outcome_class=_TEXT,
    excluded=_BOOL,
    cost_usd=_FLOAT,
    cost_source=_TEXT,
    input_tokens=_INT,
    output_tokens=_INT,
    cache_read_tokens=_INT,
    started_at=_TIME,
    finished_at=_TIME,
    verify_passed=_BOOL,  # a verifier's verdict: hangar's, or a SWE-bench report's
    diff_files=pa.list_(_TEXT),
    truncated=_BOOL,
    # Added by Autopilot.
    reward=_FLOAT,
    final_text=_TEXT,
    cwd=_TEXT,  # the folder that the run worked in
    origin=_TEXT,  # the log that it was read from
    log_format=_TEXT,
    damaged_lines=_INT,
    unrecorded_work=_BOOL,  # the log shows work for which it records no calls
    # Each way in which the log hides some of the run. `detail` names the thing. The kinds are `unread_log`,
    # `unread_record`, `cut_off`, `missing_subagent`, `unrecorded_calls`, `clipped_edit` and `clipped_reply`.
    gaps=pa.list_(pa.struct({"kind": _TEXT, "detail": _TEXT})),
    max_steps=_INT,  # the most replies that the harness allowed
    replies=_INT,  # how many the model gave, where the log lists each
    branch=_TEXT,  # the git branch that the run began on
    tags=pa.list_(pa.struct({"key": _TEXT, "value": _TEXT})),  # a team's own facts, in order of key
    messages_left_out=_BOOL,  # its log had messages, and the plane keeps none
)

SPANS = _table(
    "spans",
    trace_id=_TEXT,
    span_id=_TEXT,
    parent_span_id=_TEXT,
    kind=_TEXT,
    name=_TEXT,
    start_ns=_INT,
    end_ns=_INT,
    seq=_INT,
    tool_kind=_TEXT,
    tool_name=_TEXT,
    tool_input=_TEXT,
    tool_output=_TEXT,
    tool_ok=_BOOL,
    tool_input_clipped=_BOOL,
    shell_ops=pa.list_(_TEXT),
    file_repo_path=_TEXT,
    mcp_server=_TEXT,
    mcp_tool=_TEXT,
    attrs=_TEXT,
    # Added by Autopilot.
    tool_args=_TEXT,  # the arguments as a JSON object, which stays valid when its long strings are clipped
    args_digest=_TEXT,  # of the whole arguments, before clipping
    output_digest=_TEXT,  # of the whole result, before clipping, less any timing header that the harness adds
    # The files that a tool or a patch names. `action` is `read`, `write` (the whole file), `modify` or `delete`.
    files=pa.list_(pa.struct({"path": _TEXT, "action": _TEXT})),
    exit_code=_INT,
    cwd=_TEXT,  # the folder that the call started in, where the log says
    interpreter=_TEXT,  # `python` when a shell call's input is a notebook cell and not a command line
    is_poll=_BOOL,  # it only waits on a background job
    refused_by=_TEXT,  # the rule that refused the call; `user` for a person
    subagent_id=_TEXT,  # set on a subagent's calls
)

TEST_CASES = _table(
    "test_cases",
    trace_id=_TEXT,
    test_run_id=_TEXT,
    suite=_TEXT,
    status=_TEXT,
    run_kind=_TEXT,
    trusted=_BOOL,
    exit_code=_INT,
    total=_INT,
    passed=_INT,
    failed=_INT,
    errors=_INT,
    skipped=_INT,
    complete=_BOOL,
    time_ns=_INT,
    case_name=_TEXT,
    case_status=_TEXT,
)

# Autopilot's own table. models/staging/sources.yml describes the columns.
MESSAGES = _table(
    "messages",
    seq=_INT,
    role=_TEXT,
    text=_TEXT,
    is_reasoning=_BOOL,
    injected=_TEXT,
    next_span_seq=_INT,
    time_ns=_INT,
    subagent_id=_TEXT,
    is_clipped=_BOOL,
)

# Autopilot's own table: one row for each model request, or for each total where a log has only that.
REQUESTS = _table(
    "requests",
    seq=_INT,
    time_ns=_INT,
    model_id=_TEXT,
    input_tokens=_INT,  # cache reads and writes included
    output_tokens=_INT,  # reasoning included
    cache_read_tokens=_INT,
    cache_write_tokens=_INT,
    cost_usd=_FLOAT,
    cost_source=_TEXT,  # `harness` or `prices`; null if the cost is unknown
    is_total=_BOOL,
)

# Autopilot's own table, which no ingest writes. Its rows belong to a run, whatever the run's revision.
MARKS = pa.schema(
    {
        "run_id": _TEXT,
        "source": _TEXT,
        "mark": _TEXT,  # null takes the earlier one back
        "note": _TEXT,
        "idx": _INT,
        "marked_by": _TEXT,
        "marked_at": _TIME,
    },
    metadata={"flightdeck.schema": FORMAT, "flightdeck.table": "marks", "autopilot.marks": MARKS_VERSION},
)

SCHEMAS = dict(zip(ALL_TABLES, (RUNS, SPANS, TEST_CASES, MESSAGES, REQUESTS, MARKS), strict=True))


def table_of(name: str, rows: list[dict[str, Any]]) -> pa.Table:
    # `from_pylist` would gather each column in Python, and take half as long again.
    schema = SCHEMAS[name]
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(schema))).replace_schema_metadata(schema.metadata)
