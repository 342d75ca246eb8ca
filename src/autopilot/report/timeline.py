"""Reads runs with their steps and findings from the marts. Its queries cover the runs in the table `chosen`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from autopilot.errors import InputError
from autopilot.plane.marks import Key
from autopilot.report.plans import Item, Plans
from autopilot.text import duration, one_line, printable

MARTS = """run_details process_metrics step_labels step_details run_findings run_messages file_edits subagent_starts
    suspicion_signs model_requests"""
UNCLIPPED = 2**30
HANDOVER = "handover"  # the role of what goes to a subagent, and of what comes back
_MATCHES_LISTED = 5
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")

# Each activity's letter, in the order of a legend.
ACTIVITIES = {
    "explore": "x",
    "reference": "r",
    "plan": "p",
    "edit": "E",
    "test": "T",
    "verify": "V",
    "build": "b",
    "lint": "l",
    "setup": "s",
    "vcs": "g",
    "other": "o",
}

STEPS = """
    select steps.*, chosen.place, exists (
        from run_findings as found
        where found.run_id = steps.run_id and found.source = steps.source and found.idx = steps.idx
    ) as has_finding
    from step_labels as steps
    join chosen using (run_id, source)
    where steps.idx < chosen.steps"""

# The known part of a cost that is unknown as a whole.
KNOWN_COST = """
    select run_id, source, sum(cost_usd) filter (isfinite(cost_usd)) as known_cost
    from model_requests semi join chosen using (run_id, source) group by all"""

# What a run says to its subagents and hears from them. A tool's input may be only the title of its brief.
HANDOVERS = r"""
    select run_id, source, seq, unnest([0, 1]) as part,
        unnest([
            case when tool_name ilike '%wait%' then 'Waited for subagents'
                when tool_name ilike '%close%' then 'Closed a subagent' else 'Asked a subagent' end,
            'Came back'
        ]) as title,
        unnest([
            coalesce(nullif(concat_ws(
                chr(10) || chr(10), tool_input, nullif(try(json_extract_string(tool_args, 'prompt')), tool_input)
            ), ''), tool_args, ''),
            if(json_valid(tool_output), replace(tool_output, '\n', chr(10)), tool_output)
        ]) as text
    from subagent_starts"""


class Edit(NamedTuple):
    path: str
    action: str
    removed: str | None  # None where the trace does not show the text
    added: str | None
    diff: str | None  # both, in order and with the lines around them


class Step(NamedTuple):
    activity: str
    is_failure: bool
    status: str  # empty for a call that simply worked
    tool: str
    input: str
    output: str
    subagent_id: str | None = None
    is_poll: bool = False
    arguments: str = ""  # of an edit tool, for when its change cannot be read from them


class Message(NamedTuple):
    idx: int  # of the step after it
    role: str
    is_reasoning: bool
    injected: str | None  # what the harness put in, or the title of a handover
    subagent_id: str | None
    text: str


class Finding(NamedTuple):
    name: str
    severity: str
    idx: int | None
    evidence: str


@dataclass
class Timeline:
    run_id: str
    source: str
    experiment: str | None
    task: str | None
    variant: str | None
    trial: int | None
    harness: str | None
    model: str | None
    started: str | None
    outcome: str | None
    passed: bool | None
    exclusion: str | None
    incomplete_reason: str | None
    incomplete_remedy: str | None
    tokens: int | None
    cost_usd: float | None
    wall_s: float | None
    final_text: str
    ending: str | None = None
    ending_evidence: str | None = None
    suspicion: float | None = None
    signs: list[str] | None = None  # those that are no finding
    known_cost: float | None = None
    tags: dict[str, str] = field(default_factory=dict)
    log: str | None = None
    steps: list[Step] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    edits: dict[int, list[Edit]] = field(default_factory=dict)  # by step
    plans: dict[int, list[Item]] = field(default_factory=dict)  # by step

    @property
    def verdict(self) -> str:
        return {True: "passed", False: "failed", None: "no verdict"}[self.passed]

    def facts(self) -> Iterator[tuple[str, str]]:
        """What is known of the run, by name."""
        ending = self.ending and self.ending.replace("_", " ")
        cost = f"${self.known_cost:,.4f} + unknown" if self.known_cost else None
        facts = {
            "result": self.verdict,
            "ended": ": ".join(filter(None, [ending, self.ending_evidence])) or "not recorded",
            "suspicion": f"{self.suspicion:.2f}" if self.suspicion else None,
            "weaker signs": self.signs and "; ".join(self.signs),
            "harness status": self.outcome,
            "experiment": self.experiment,
            "task": self.task,
            "variant": self.variant,
            "trial": self.trial,
            "harness": self.harness,
            "model": self.model,
            "started": self.started,
            "tokens": None if self.tokens is None else f"{self.tokens:,}",
            "cost": cost if self.cost_usd is None else f"${self.cost_usd:,.4f}",
            "time": None if self.wall_s is None else duration(self.wall_s),
            "tags": ", ".join(f"{key}={value}" for key, value in self.tags.items()) or None,
            "log": self.log,
            "left out of comparisons": self.exclusion,
            "trace": self.incomplete_reason and f"incomplete, so counts are lower bounds: {self.incomplete_reason}",
            "remedy": self.incomplete_remedy,
        }
        return ((name, printable(str(value))) for name, value in facts.items() if value is not None)


def find_run(connection: DuckDBPyConnection, run_id: str, source: str | None) -> Key:
    """The run with this id, else the only one whose id starts so."""
    matches: list[Key] = connection.execute(
        """
        select run_id, source from run_details
        where starts_with(run_id, $id) and $id <> '' and ($source is null or source = $source)
        qualify run_id = $id or not bool_or(run_id = $id) over ()
        order by all""",
        {"id": run_id, "source": source},
    ).fetchall()
    if not matches:
        raise InputError(
            f"the plane has no run '{one_line(run_id)}'{f' from source {one_line(source)}' if source else ''}. "
            '`autopilot query "select run_id, source, task_id from run_details"` lists the runs.'
        )
    if len(matches) > 1:
        listed = ", ".join(f"{one_line(name)} ({origin})" for name, origin in matches[:_MATCHES_LISTED])
        remedy = "Choose one with --source." if matches[0][0] == matches[-1][0] else "Give more of the id."
        more = ", …" * (len(matches) > _MATCHES_LISTED)
        raise InputError(f"'{one_line(run_id)}' fits {len(matches):,} runs: {listed}{more}. {remedy}")
    return matches[0]


def read_whole(connection: DuckDBPyConnection, runs: Sequence[Key]) -> list[Timeline]:
    """All that is stored of some runs, less those that the plane lacks."""
    with connection.cursor() as own:
        own.execute(
            f"""
            create temp table chosen as
            select run_id, source, row_number() over () - 1 as place, {UNCLIPPED} as steps
            from (select unnest(?::varchar[]) as run_id, unnest(?::varchar[]) as source)
            semi join run_details using (run_id, source)""",
            [[run_id for run_id, _ in runs], [source for _, source in runs]],
        )
        return read_timelines(own)


def read_timelines(
    connection: DuckDBPyConnection, width: int = UNCLIPPED, finding_width: int = UNCLIPPED
) -> list[Timeline]:
    """Texts are cut to `width` characters; those of a step with a finding, and last messages, to `finding_width`."""
    runs = f"""
        select run_id, source, run_details.experiment_id, run_details.task_id, run_details.variant, run_details.trial,
               run_details.harness, run_details.model_id,
               strftime(make_timestamp(epoch_us(started_at)), '%Y-%m-%d %H:%M UTC'),
               outcome, run_details.passed, exclusion,
               incomplete_reason, incomplete_remedy, input_tokens::hugeint + output_tokens, cost_usd, wall_s,
               {_clipped("final_text", str(finding_width))}, ending, ending_evidence, suspicion, signs, known_cost,
               tags, origin
        from chosen
        left join (
            select run_id, source, list(reason order by weight desc, sign) as signs
            from suspicion_signs semi join chosen using (run_id, source)
            where sign not in (select finding from run_findings) group by all
        ) using (run_id, source)
        left join ({KNOWN_COST}) using (run_id, source)
        join run_details using (run_id, source)
        left join process_metrics using (run_id, source)
        order by place"""
    timelines = [Timeline(*row) for row in connection.sql(runs).fetchall()]
    for timeline in timelines:
        timeline.final_text = _readable(timeline.final_text)

    room = f"if(has_finding, {finding_width}, {width})"
    steps = f"""
        select place, activity, coalesce(not tool_ok or test_failed, false),
               case when refused_by is not null then 'refused by ' || refused_by
                    when test_outcome in ('passed', 'failed') then 'tests ' || test_outcome
                    when not tool_ok then coalesce('exit ' || nullif(exit_code, 0), 'failed')
                    when tool_ok is null and tool_output is null then 'no result'
                    when tool_ok is null and tool_kind = 'shell' then 'no exit code' else '' end,
               coalesce(tool_name, tool_kind, ''),
               {_clipped("coalesce(nullif(tool_input, ''), tool_args)", room)}, {_clipped("tool_output", room)},
               subagent_id, coalesce(is_poll, false),
               {_clipped("if(tool_kind = 'edit' and tool_input <> '', tool_args, null)", room)},
               if(tool_kind = 'plan', tool_args, null)
        from ({STEPS}) left join step_details using (run_id, source, idx)
        order by place, idx"""
    plans: defaultdict[int, Plans] = defaultdict(Plans)
    for place, activity, is_failure, *texts, subagent, is_poll, arguments, plan in connection.sql(steps).fetchall():
        known = activity if activity in ACTIVITIES else "other"
        status, tool, call, output = map(_readable, texts)
        run = timelines[place]
        if plan and (items := plans[place].read(plan, output)):
            run.plans[len(run.steps)] = items
        run.steps.append(Step(known, is_failure, status, tool, call, output, subagent, is_poll, _readable(arguments)))

    edits = f"""
        select place, idx, path, action,
               if(removed is null, null, {_clipped("removed", room)}),
               if(added is null, null, {_clipped("added", room)}),
               if(diff is null, null, {_clipped("diff", room)})
        from file_edits join ({STEPS}) using (run_id, source, idx)
        order by place, idx, position, path"""
    for place, idx, path, action, *sides in connection.sql(edits).fetchall():
        removed, added, diff = (side and _readable(side) for side in sides)
        timelines[place].edits.setdefault(idx, []).append(Edit(printable(path), action, removed, added, diff))

    findings = """
        select place, finding, severity, idx, coalesce(evidence, '')
        from run_findings join chosen using (run_id, source)
        where coalesce(idx < steps, true)
        order by place, idx, finding, evidence"""
    for place, name, severity, idx, evidence in connection.sql(findings).fetchall():
        timelines[place].findings.append(Finding(name, severity, idx, _readable(evidence)))

    messages = f"""
        with said as (
            select run_id, source, idx, role, is_reasoning, injected, subagent_id, text, seq,
                   coalesce(next_span_seq, {UNCLIPPED}) as next_call, -1 as part
            from run_messages
            union all
            select run_id, source, coalesce(earlier.idx + 1, 0), '{HANDOVER}', false, title, null, text,
                   null, starts.seq, part
            from (from ({HANDOVERS}) semi join chosen using (run_id, source)) as starts
            asof left join (from step_labels semi join chosen using (run_id, source)) as earlier
                using (run_id, source, seq)
            where text is not null
        )
        select place, idx, role, is_reasoning, injected, subagent_id, {_clipped("text", str(width))}
        from said join chosen using (run_id, source)
        where idx <= steps
        order by place, next_call, part, seq"""
    for place, idx, role, is_reasoning, injected, subagent, text in connection.sql(messages).fetchall():
        timelines[place].messages.append(Message(idx, role, is_reasoning, injected, subagent, _readable(text)))
    return timelines


def _clipped(text: str, width: str) -> str:
    """Keeps both ends: a command is known by its start, and a test run by its end."""
    note = f"chr(10) || format('[… {{:,}} characters cut …]', length({text}) - {width}) || chr(10)"
    ends = f"left({text}, {width} // 2) || {note} || right({text}, {width} // 2)"
    return f"coalesce(if(length({text}) > {width} + 32, {ends}, {text}), '')"


def _readable(text: str) -> str:
    return printable(_COLOUR_CODE.sub("", text).replace("\r\n", "\n"))
