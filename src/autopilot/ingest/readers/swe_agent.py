"""SWE-agent's `.traj` files.

As `swe-agent`. It has no times or exit codes. The verdict comes from a SWE-bench report nearby.
"""

from collections.abc import Iterator

from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.readers import content
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.readers.swe_actions import action_call
from autopilot.ingest.readers.swe_reports import instance_named, judge
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.sealing.tools import patched_by_diff
from autopilot.ingest.values import Record, count, decoded, number, obj, objects, text, word

# There are no exit codes, so a call is known to have failed only when one of SWE-agent's own tools says so.
_FAILURES = (
    "Your proposed edit has introduced new syntax error",
    "No replacement was performed",
    "Your edit was not applied",
    "Invalid `",
    "The path ",
    "No file open",
)

_STEP = Layout(fields="action observation response thought state execution_time extra_info messages query tool_calls")
LAYOUT = Layout(
    lambda record: "trajectory" if recognises(record) else record.get("type"),
    read="trajectory",
    fields="info history environment replay_config",
    inside={"trajectory": _STEP},
)
# The history repeats the trajectory, and is read only in its place.
_HISTORY = Layout(
    fields=ANY,
    inside={"history": Layout("role", read="assistant user tool", ignored="system", fields=ANY, acts_in_text=True)},
)


def recognises(record: Record) -> bool:
    if isinstance(record.get("trajectory"), list) and record.keys() & {"info", "history", "environment"}:
        return True
    own = {"agent", "action", "thought", "message_type", "is_demo"}
    return any("role" in message and message.keys() & own for message in objects(record.get("history")))


def read(log: Log) -> Iterator[Run]:
    for record in filter(recognises, log.records()):
        info, config = obj(record, "info"), obj(decoded(record.get("replay_config")))
        run = Run(
            instance_named(log), "swe-agent", harness="swe-agent", harness_version=word(info.get("swe_agent_version"))
        )
        run.model_id, run.outcome = word(obj(config, "agent", "model").get("name")), word(info.get("exit_status"))
        steps = objects(record.get("trajectory")) or _steps_in(objects(record.get("history")))
        if not record.get("trajectory"):
            log.account(record, _HISTORY)
        _say_prompts(run, objects(record.get("history")))
        _add_steps(run, steps)
        stats = obj(info, "model_stats")
        tokens = count(stats.get("tokens_sent")), count(stats.get("tokens_received"))
        run.usage = [Usage("", None, *tokens, cost=number(stats.get("instance_cost")), is_total=True)]
        run.columns["diff_files"] = patched_by_diff(info.get("submission"))
        asks = any(said.get("tool_calls") and not said.get("is_demo") for said in objects(record.get("history")))
        run.unrecorded_work = not run.calls and (asks or bool(run.columns["diff_files"]))
        judge(log, run, run.run_id)
        run.columns["repo"] = run.columns.get("repo") or word(obj(config, "env", "repo").get("github_url"))
        prompt = [message.get("content") for message in objects(record.get("history"))[:2]]
        said = [[step.get(key) for key in ("action", "response", "observation", "execution_time")] for step in steps]
        ending = run.outcome and [run.outcome, stats]
        identify(run, [[prompt, run.model_id], *said], 1 if steps else None, ending)
        yield run


def _say_prompts(run: Run, history: list[Record]) -> None:
    """All that comes before the first reply. After it, the user's turn holds only what the tools gave back."""
    for message in history:
        if message.get("is_demo"):
            run.say("user", text(message.get("content")), injected="context")
        elif message.get("role") == "assistant":
            return
        else:
            content.say(run, "system" if message.get("role") == "system" else "user", message.get("content"))


def _steps_in(history: list[Record]) -> list[Record]:
    steps: list[Record] = []
    for message in history:
        if message.get("is_demo"):
            continue
        if message.get("role") == "assistant":
            steps.append({"action": message.get("action"), "thought": message.get("thought")})
        elif steps:
            steps[-1].setdefault("observation", message.get("content"))
    return steps


def _add_steps(run: Run, steps: list[Record]) -> None:
    open_file = folder = None
    for at, step in enumerate(steps):
        state = obj(decoded(step.get("state")))
        thought = text(step.get("thought"))
        # When the harness stops a run, it writes its reason as a last thought.
        content.say(run, "assistant", thought, injected="notice" if thought.startswith("Exit due to ") else None)
        if action := text(step.get("action")).strip():
            call = action_call(action, open_file)
            call.id, call.cwd = str(at), folder or word(state.get("working_dir"))
            _answer(call, step.get("observation"))
            run.calls.append(call)
            if call.name in ("open", "create"):
                open_file = call.args.get("path")
        if state.get("open_file") not in (None, "n/a") and not action.startswith(("open ", "create ")):
            open_file = word(state["open_file"])
        folder = word(state.get("working_dir")) or folder
        run.cwd = run.cwd or folder


def _answer(call: Call, observation: object) -> None:
    if observation is not None:
        call.output = text(observation)
        if call.name != "bash":
            call.ok = not call.output.lstrip().startswith(_FAILURES)
