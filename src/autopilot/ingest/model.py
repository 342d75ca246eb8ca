"""What every reader yields: what one log says about one run."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

GapKind = Literal[
    "unread_log", "unread_record", "cut_off", "missing_subagent", "unrecorded_calls", "clipped_edit", "clipped_reply"
]
Role = Literal["system", "user", "assistant"]
# What a harness writes in a person's place. `context` is its view of the project, such as AGENTS.md or the environment.
Injection = Literal["context", "reminder", "summary", "format_error", "interruption", "notice"]


class Gap(NamedTuple):
    """One way in which a log hides some of its run."""

    kind: GapKind
    detail: str  # names the thing: a record's type, a subagent's id, a line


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

    hides_nothing: bool = False  # the subagent that it started made no calls, or they are in this log unnamed
    spawned_each: list[str] = field(default_factory=list)  # a digest of each subagent's id, if `spawned` is a workflow

    def exited(self, code: int | None) -> None:
        """Record an exit code, if there is one."""
        if code is not None:
            self.exit_code, self.ok = code, code == 0


class Message(Struct, omit_defaults=True):
    """Something that was said. Readers make one with `Run.say`."""

    role: Role
    text: str
    id: str = ""  # the same in every copy. If unset, it comes from the text and the call before it
    is_reasoning: bool = False
    injected: Injection | None = None
    time_ns: int | None = None
    subagent_id: str | None = None
    calls_before: int = 0  # its place in the run's `calls`
    # Set by `seal`. Merging moves the calls, so the message holds on to its neighbours.
    previous_call: str | None = None
    next_call: str | None = None
    is_clipped: bool = False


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
    carried: int = 0  # at most this much of a total's input comes from the session's earlier totals
    is_fast: bool = False  # served in Claude's fast mode, at a higher price
    response: str = ""  # the same in spans that record one response, whose `id`s differ
    tier: str | None = None  # the service tier, as the provider names it: `priority`, `flex`, `batch`
    provider: str | None = None  # who served it, where the log says so apart from the model's name
    is_inexact: bool = False  # its counts are known to be short or mixed up, so no price follows from them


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
    final_text: str | None = None  # `seal` takes it from `messages`, so a reader leaves it unset
    cwd: str | None = None
    verify_passed: bool | None = None
    start_ns: int | None = None
    end_ns: int | None = None
    damaged_lines: int = 0
    unrecorded_work: bool = False
    columns: dict[str, Any] = field(default_factory=dict)  # any other `runs` columns
    tests: list[dict[str, Any]] = field(default_factory=list)  # `test_cases` rows
    origin: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # `runs` columns that a ready-made run is given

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

    # What it may lack.
    gaps: list[Gap] = field(default_factory=list)
    subagents: list[str] = field(default_factory=list)  # those whose replies the log holds, with calls or without
    is_accounted: bool = False  # it was held against a layout: not so a ready-made run, or one in an index of format 1

    messages: list[Message] = field(default_factory=list)
    messages_left_out: bool = False  # its log had some, and the plane keeps none

    def say(
        self,
        role: Role,
        text: str | None,
        *,
        id: str = "",
        is_reasoning: bool = False,
        injected: Injection | None = None,
        time_ns: int | None = None,
        subagent_id: str | None = None,
    ) -> None:
        """Add a message after the calls so far, unless it is blank. What a harness injects is never a person's."""
        if text := text and text.strip():
            role = "system" if injected else role
            self.messages.append(Message(role, text, id, is_reasoning, injected, time_ns, subagent_id, len(self.calls)))

    def ended(self, outcome: str | None, reason: str | None = None) -> None:
        """Record how the run stands so far, with the harness's own word for why it stopped short."""
        self.outcome = outcome
        if reason:
            self.columns["outcome_class"] = reason
        else:
            self.columns.pop("outcome_class", None)

    def lacks(self, kind: GapKind, detail: str) -> None:
        if (gap := Gap(kind, detail)) not in self.gaps[-100:]:
            self.gaps.append(gap)

    def saw(self, time_ns: int | None) -> None:
        """Stretch the run to take in a moment."""
        if time_ns is not None:
            if self.start_ns is None or time_ns < self.start_ns:
                self.start_ns = time_ns
            if self.end_ns is None or time_ns > self.end_ns:
                self.end_ns = time_ns
