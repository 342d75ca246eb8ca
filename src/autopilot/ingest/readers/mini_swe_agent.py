"""mini-swe-agent's trajectories, versions 1 and 2.

As `mini-swe-agent`. The verdict comes from a SWE-bench report nearby.
"""

import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Run
from autopilot.ingest.readers import content
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.readers.message_list import usage_of
from autopilot.ingest.readers.results import REJECTED_REPLY, read_ending
from autopilot.ingest.readers.swe_reports import instance_named, judge
from autopilot.ingest.readers.turns import say_turn
from autopilot.ingest.reading.layout import ANY, Layout
from autopilot.ingest.reading.log import Log
from autopilot.ingest.sealing.tools import patched_by_diff
from autopilot.ingest.values import Record, decoded, integer, moment, number, obj, objects, text, word

_BLOCK = re.compile(r"```(?:bash|mswea_bash_command)[^\S\n]*\n(.*?)\n```", re.DOTALL)
_SIGNS = ("```mswea_bash_command", "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "MINI_SWE_AGENT_FINAL_OUTPUT")
# How the interactive agent passes on what a person typed.
_TYPED = re.compile(
    r"The user added a new task: |Interrupted by user: "
    r"|Commands? not executed\. The user rejected your commands? with the following message: "
)

PARTS = Layout(
    "type",
    read="text input_text output_text",
    ignored="thinking redacted_thinking reasoning image image_url refusal",
    fields=ANY,
    acts_in_text=True,
)
_OUTPUT = Layout("type", read="function_call", ignored="message reasoning", fields=ANY)
_MESSAGE = Layout(
    lambda message: (
        "assistant" if isinstance(message.get("output"), list) else message.get("role") or message.get("type")
    ),
    read="assistant tool user function_call_output",
    ignored="system developer exit",
    fields="role tool_calls tool_call_id reasoning_content provider_specific_fields usage tools",
    inside={"content": PARTS, "output": _OUTPUT, "extra": Layout(fields="actions response model_response")},
    acts_in_text=True,
)
LAYOUT = Layout(
    lambda record: "trajectory" if "messages" in record else record.get("type"),
    read="trajectory",
    fields="info instance_id trajectory_format",
    inside={"messages": _MESSAGE},
)


def recognises(record: Record) -> bool:
    if "messages" in record:
        return str(record.get("trajectory_format")).startswith("mini-swe-agent") or "model_stats" in obj(record, "info")
    return False


def is_bare(messages: list[Record]) -> bool:
    """Whether an array of chat messages is this agent's, with nothing around it."""
    if any(obj(message, "extra").keys() & {"actions", "response"} for message in messages):
        return True
    said = [text(message.get("content")) for message in messages]
    has_signs = any(words.startswith("<returncode>") or any(sign in words for sign in _SIGNS) for words in said)
    return has_signs and not any(message.get("tool_calls") for message in messages)


def read(log: Log) -> Iterator[Run]:
    for record in log.records():
        if "messages" in record:
            yield trajectory(log, record)


def trajectory(log: Log, record: Record) -> Run:
    info, messages = obj(record, "info"), objects(record.get("messages"))
    run = Run("", "mini-swe-agent", harness="mini-swe-agent", harness_version=word(info.get("mini_version")))
    run.model_id = word(obj(info, "config", "model").get("model_name"))
    run.cwd, run.outcome = word(obj(info, "config", "environment").get("cwd")), word(info.get("exit_status"))
    run.columns["max_steps"] = integer(obj(info, "config", "agent").get("step_limit")) or None
    run.columns["replies"] = integer(obj(info, "model_stats").get("api_calls"))
    waiting: dict[str | None, list[Call]] = {}
    first_reply = None
    for at, message in enumerate(messages):
        extra = obj(message, "extra")
        # A Responses API reply is stored as it came, in place of a message.
        response = obj(extra, "response") or (message if "output" in message and "usage" in message else {})
        when = moment(extra.get("timestamp") or message.get("timestamp") or response.get("created"))
        run.saw(when)
        _count(run, response, when)
        if message.get("role") == "assistant" or isinstance(message.get("output"), list):
            first_reply = at if first_reply is None else first_reply
            waiting = {}
            _say_reply(run, message, when)
            for call_id, command in _actions(message, messages[at + 1 : at + 2]):
                call = Call("bash", {"command": command}, str(at), start_ns=when, cwd=run.cwd)
                waiting.setdefault(call_id, []).append(call)
                run.calls.append(call)
        elif message.get("role") != "exit" and (calls := waiting.get(_answered(message))):
            _answer(calls.pop(0), message, when)
        elif first_reply is not None and text(message.get("content")).startswith("<returncode>"):
            run.lacks("unrecorded_calls", f"a result with no command, in message {at + 1}")
        elif first_reply is None or message.get("content") != info.get("submission"):
            _say_other(run, message, messages[at - 1] if first_reply is not None else None, when)
        if message.get("role") == "user" and (typed := _TYPED.match(words := text(message.get("content")))):
            run.say("user", words[typed.end() :], time_ns=when)
    _state_cost(run, number(obj(info, "model_stats").get("instance_cost")))
    run.columns["diff_files"] = patched_by_diff(info.get("submission"))
    run.unrecorded_work = not run.calls and bool(run.columns["diff_files"])
    judge(log, run, word(record.get("instance_id")) or instance_named(log))
    run.run_id = word(record.get("instance_id")) or ""
    said = [
        [
            item.get("content"),
            item.get("id"),
            obj(item, "extra", "response").get("id"),
            obj(item, "extra").get("timestamp"),
        ]
        for item in messages
    ]
    identify(run, said, first_reply, run.outcome and [run.outcome, info.get("model_stats"), run.model_id])
    return run


def _say_reply(run: Run, reply: Record, when: int | None) -> None:
    run.say("assistant", text(reply.get("reasoning_content")), is_reasoning=True, time_ns=when)
    content.say(run, "assistant", reply.get("content"), time_ns=when)
    for item in objects(reply.get("output")):
        content.say(run, "assistant", item.get("content") if item.get("type") == "message" else item, time_ns=when)


def _say_other(run: Run, message: Record, previous: Record | None, when: int | None) -> None:
    """A message that is neither a reply nor a result. Once the agent has replied, the user's turn is the harness's."""
    role, said = message.get("role"), message.get("content")
    if role in ("system", "developer"):
        content.say(run, "system", said, time_ns=when)
    elif role == "exit" and obj(message, "extra").get("exit_status") != "Submitted":
        run.say("user", text(said), injected="notice", time_ns=when)
    elif role == "user" and not _TYPED.match(text(said)):
        is_stated = obj(message, "extra").get("interrupt_type") == "FormatError"
        if is_stated or (previous and previous.get("role") == "assistant"):
            say_turn(run, said, "format_error", time_ns=when)
        else:
            say_turn(run, said, "notice" if previous else None, time_ns=when)


def _actions(reply: Record, following: list[Record]) -> list[tuple[str | None, str]]:
    """Each command that was executed, with the id that its result will name."""
    if "actions" in (extra := obj(reply, "extra")):
        return [(word(action.get("tool_call_id")), text(action.get("command"))) for action in objects(extra["actions"])]
    asked = [obj(call, "function") | {"call_id": call.get("id")} for call in objects(reply.get("tool_calls"))]
    asked += [item for item in objects(reply.get("output")) if item.get("type") == "function_call"]
    if asked:
        return [(word(call.get("call_id")), text(obj(decoded(call.get("arguments"))).get("command"))) for call in asked]
    said = text(reply.get("content"))
    blocks = _BLOCK.findall(said[: said.rfind("\n```") + 4])
    is_rejected = any(REJECTED_REPLY.match(text(message.get("content"))) for message in following)
    return [(None, blocks[0].strip())] if len(blocks) == 1 and not is_rejected else []


def _answered(message: Record) -> str | None:
    return word(message.get("tool_call_id") or message.get("call_id"))


def _answer(call: Call, message: Record, when: int | None) -> None:
    extra = obj(message, "extra")
    call.end_ns = when
    if "raw_output" in extra:
        call.output = text([extra["raw_output"], extra.get("exception_info")])
    else:
        call.output = text(message.get("content", message.get("output")))
        read_ending(call)
    call.exited(integer(extra.get("returncode")))


def _count(run: Run, response: Record, when: int | None) -> None:
    if item := usage_of(response, str(response.get("id")), run.model_id or word(response.get("model")), when):
        run.usage.append(item)
        run.model_id = item.model


def _state_cost(run: Run, total: float | None) -> None:
    """`instance_cost` long left out malformed replies, so the replies' own costs prevail if they come to more."""
    if total and not (all(item.cost for item in run.usage) and sum(item.cost or 0 for item in run.usage) > total):
        run.columns |= {"cost_usd": total, "cost_source": "harness"}
