"""What every reader yields: what one log says about one run."""

from typing import Any

from msgspec import Struct, field


class Call(Struct, omit_defaults=True):
    """One tool call. `kind`, `input`, `files` and the MCP names are worked out from `name` and `args` if left unset."""

    name: str
    args: Any = None
    # The same in every copy of the call. It need only be unique among the logs of one session and its forks.
    id: str = ""
    kind: str | None = None  # a `tool_kind`, or `subagent`
    input: str | None = None
    output: str | None = None
    ok: bool | None = None
    exit_code: int | None = None
    start_ns: int | None = None
    end_ns: int | None = None
    cwd: str | None = None
    files: list[tuple[str, str]] | None = None  # (path, action)
    interpreter: str | None = None
    is_poll: bool = False
    refused_by: str | None = None
    mcp_server: str | None = None
    mcp_tool: str | None = None
    subagent_id: str | None = None
    spawned: str | None = None  # the `subagent_id` of the subagent that this call started
    spawned_calls: int = 0  # how many calls that subagent made, by its own report
    columns: dict[str, Any] | None = None  # `spans` columns that the log states outright, as hangar's does
    input_clipped: bool = False
    # Set by `seal`, which drops `args` and `output`. They stay UTF-8 from there to the Parquet file, for speed.
    stored_args: bytes | None = None
    stored_output: bytes | None = None
    args_digest: str | None = None
    output_digest: str | None = None

    def exited(self, code: int | None) -> None:
        """Record an exit code, if there is one."""
        if code is not None:
            self.exit_code, self.ok = code, code == 0


class Usage(Struct, array_like=True):
    """The tokens of one model response, or of several if `is_total`."""

    id: str = ""  # the same in every copy of the response
    model: str | None = None
    input: int = 0  # cache reads and writes included
    output: int = 0  # reasoning included
    cache_read: int | None = None
    cache_write: int = 0
    cache_write_1h: int = 0  # the part of `cache_write` that is kept for an hour, at a higher price
    cost: float | None = None
    time_ns: int | None = None
    is_total: bool = False


class Trial(Struct, omit_defaults=True):
    """The Harbor trial that a log lies in."""

    run_id: str
    name: str
    columns: dict[str, Any]  # `runs` columns
    step: str = ""  # of a task with several steps
    usage: list[Usage] = field(default_factory=list)
    created_ns: int | None = None
    start_ns: int | None = None
    end_ns: int | None = None


class Run(Struct, omit_defaults=True):
    """A run, or the part of it that one log holds. Parts with one `run_id` and `source` are merged."""

    run_id: str
    log_format: str = "api"
    source: str = "local"
    calls: list[Call] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    harness: str | None = None
    harness_version: str | None = None
    model_id: str | None = None
    session_id: str | None = None
    task_id: str | None = None
    outcome: str | None = None
    final_text: str | None = None
    cwd: str | None = None
    verify_passed: bool | None = None
    start_ns: int | None = None
    end_ns: int | None = None
    damaged_lines: int = 0
    unrecorded_work: bool = False
    columns: dict[str, Any] = field(default_factory=dict)  # any other `runs` columns
    tests: list[dict[str, Any]] = field(default_factory=list)  # `test_cases` rows
    origin: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # `runs` columns that the user gave

    # How it relates to other logs.
    trial: Trial | None = None
    piece: str = ""  # tells apart the logs of one run that are not copies of each other; empty for the main log
    aliases: list[str] = field(default_factory=list)  # a part whose `run_id` is one of these belongs to this run
    absorbs: list[str] = field(default_factory=list)  # a part whose `run_id` is one of these is already counted here
    forked_from: str | None = None
    shares: list[str] = field(default_factory=list)  # runs with a word in common here may share history
    history: list[int] = field(default_factory=list)  # a digest of each step, where `run_id` digests only the first
    span_parents: dict[str, str] = field(default_factory=dict)  # usage that repeats on a parent span counts once
    implies_calls: bool = False  # work went unrecorded if no part of the run has a call
    is_fragment: bool = False  # no run by itself
    is_last_resort: bool = False  # any other record of the run is better

    def saw(self, time_ns: int | None) -> None:
        """Stretch the run to take in a moment."""
        if time_ns is not None:
            if self.start_ns is None or time_ns < self.start_ns:
                self.start_ns = time_ns
            if self.end_ns is None or time_ns > self.end_ns:
                self.end_ns = time_ns
